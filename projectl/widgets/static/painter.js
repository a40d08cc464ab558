// Cells change under the pointer at once; the kernel hears when the stroke ends.
function render({ model, el }) {
  el.classList.add("pl-painter");
  const cells = Array.from({ length: 25 }, (_, index) => {
    const cell = el.appendChild(document.createElement("button"));
    cell.setAttribute("aria-label", `Cell ${"abcde"[index % 5]}${Math.floor(index / 5) + 1}`);
    return cell;
  });
  const isOpen = (cell) => cell.getAttribute("aria-pressed") === "true";
  const set = (cell, open) => cell.setAttribute("aria-pressed", open);
  let painting = null;

  function draw() {
    if (painting === null) cells.forEach((cell, index) => set(cell, Boolean((model.get("mask") >> index) & 1)));
  }

  function report() {
    const mask = cells.reduce((sum, cell, index) => sum | (isOpen(cell) << index), 0);
    model.send({ event: "paint", mask });
  }

  function paint({ clientX, clientY }) {
    const cell = document.elementFromPoint(clientX, clientY);
    if (painting !== null && cells.includes(cell)) set(cell, painting);
  }

  el.onpointerdown = (event) => {
    if (event.button !== 0 || !cells.includes(event.target)) return;
    painting = !isOpen(event.target);
    el.setPointerCapture(event.pointerId);
    paint(event);
  };
  el.onpointermove = paint;
  el.onpointerup = el.onpointercancel = () => {
    if (painting === null) return;
    painting = null;
    report();
  };
  el.onclick = ({ detail, target }) => {
    if (detail || !cells.includes(target)) return; // only the keyboard's clicks are left
    set(target, !isOpen(target));
    report();
  };
  model.on("change:mask", draw);
  model.on("msg:custom", draw);
  draw();
}

export default { render };
