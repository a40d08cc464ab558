function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  button.className = "pl-button";
  let waiting = false;

  function draw() {
    button.textContent = model.get("label");
    button.disabled = waiting || model.get("disabled");
  }

  button.onclick = () => {
    waiting = true;
    draw();
    model.send({ event: "download" });
  };
  model.on("msg:custom", ({ name }, buffers) => {
    if (waiting && name) {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" }));
      link.download = name;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    }
    waiting = false;
    draw();
  });
  model.on("change:label", draw);
  model.on("change:disabled", draw);
  draw();
}

export default { render };
