function render({ model, el }) {
  el.classList.add("pl-slider");
  const input = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "Move" });
  const place = document.createElement("span");
  el.append(input, place);
  let dragging = false;
  let waiting = false;
  let wanted = null;

  function draw() {
    place.textContent = `Move ${model.get("step")} of ${model.get("last")}`;
    if (dragging || waiting) return;
    input.max = model.get("last");
    input.value = model.get("step");
  }

  // One position at a time is asked for, so a quick drag does not queue up every step on its way.
  function ask() {
    if (waiting || wanted === null) return;
    waiting = true;
    model.send({ event: "slide", step: wanted });
    wanted = null;
  }

  input.addEventListener("input", () => {
    wanted = input.valueAsNumber;
    ask();
  });
  input.addEventListener("pointerdown", () => (dragging = true));
  for (const end of ["pointerup", "pointercancel"]) {
    input.addEventListener(end, () => {
      dragging = false;
      input.blur(); // gives the keys back to the viewer
      setTimeout(draw);
    });
  }
  model.on("msg:custom", () => {
    waiting = false;
    ask();
    draw();
  });
  for (const change of ["change:last", "change:step"]) model.on(change, draw);
  draw();
}

export default { render };
