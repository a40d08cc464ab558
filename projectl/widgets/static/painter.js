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
  let painting = null; // during a stroke: whether it opens or closes cells
  let stroke = 0;

  function draw() {
    if (painting === null) cells.forEach((cell, index) => set(cell, Boolean((model.get("mask") >> index) & 1)));
  }

  function mark(cell) {
    if (painting === null || !cells.includes(cell)) return;
    set(cell, painting);
    stroke |= 1 << cells.indexOf(cell);
  }

  function begin(cell) {
    [painting, stroke] = [!isOpen(cell), 0];
    mark(cell);
  }

  // Only the stroke is sent, so one made before the last was answered undoes nothing.
  function end() {
    if (painting !== null) model.send({ event: "stroke", cells: stroke, opens: painting });
    painting = null;
  }

  el.onpointerdown = ({ button, target, pointerId }) => {
    if (button !== 0 || !cells.includes(target)) return;
    el.setPointerCapture(pointerId);
    begin(target);
  };
  el.onpointermove = ({ clientX, clientY }) => mark(document.elementFromPoint(clientX, clientY));
  el.onpointerup = el.onpointercancel = end;
  el.onclick = ({ detail, target }) => {
    if (detail || !cells.includes(target)) return; // only the keyboard's clicks are left
    begin(target);
    end();
  };
  model.on("change:mask", draw);
  model.on("msg:custom", draw);
  draw();
}

export default { render };
