const CHUNK = 2 ** 21;

async function upload(model, files) {
  for (const file of files) {
    const size = file.size > model.get("limit") ? 0 : file.size;
    for (let start = 0; start < size; start += CHUNK) {
      const chunk = await file.slice(start, start + CHUNK).arrayBuffer();
      model.send({ event: "chunk", start }, undefined, [chunk]);
    }
    model.send({ event: "file", name: file.name, size: file.size });
  }
  if (files.length) model.send({ event: "done" });
}

function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  button.className = "pl-button";
  const input = el.appendChild(document.createElement("input"));
  Object.assign(input, {
    type: "file",
    hidden: true,
    accept: model.get("accept"),
    multiple: model.get("multiple"),
  });

  function draw() {
    button.textContent = model.get("label");
    button.disabled = model.get("disabled");
  }

  button.onclick = () => input.click();
  input.onchange = async () => {
    await upload(model, [...input.files]);
    input.value = "";
  };
  button.ondragover = (event) => event.preventDefault();
  button.ondrop = (event) => {
    event.preventDefault();
    upload(model, [...event.dataTransfer.files].slice(0, input.multiple ? undefined : 1));
  };
  model.on("change:label", draw);
  model.on("change:disabled", draw);
  draw();
}

export default { render };
