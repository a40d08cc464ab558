const NATIVE = "button, a[href], summary, input, select, textarea"; // these answer keys themselves

function dataAt(target, area) {
  let data = {};
  for (let node = target; node && node !== area; node = node.parentElement) {
    data = { ...node.dataset, ...data };
  }
  return data;
}

// Unlike scrollIntoView, this never moves the page itself.
function keepInView(item) {
  let box = item?.parentElement;
  const scrolls = (node) =>
    node.scrollHeight > node.clientHeight && /auto|scroll/.test(getComputedStyle(node).overflowY);
  while (box?.closest(".pl, .pl-area") && !scrolls(box)) box = box.parentElement;
  if (!box?.closest(".pl, .pl-area")) return;
  const inner = item.getBoundingClientRect();
  const outer = box.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}

function reportHovers(model, el) {
  let latest = {};
  let sent = "{}";
  let waiting = false;
  function flush() {
    if (waiting || JSON.stringify(latest) === sent) return;
    sent = JSON.stringify(latest);
    waiting = true;
    model.send({ event: "hover", data: latest });
  }
  function move(data) {
    latest = data;
    flush();
  }
  el.addEventListener("pointermove", ({ target }) => move(dataAt(target, el)));
  el.addEventListener("pointerleave", () => move({}));
  model.on("msg:custom", () => {
    waiting = false;
    flush();
  });
}

function render({ model, el }) {
  el.classList.add("pl-area");
  let pressed = false;
  let stale = false;

  function draw() {
    // Replacing an element between press and release would swallow the click.
    stale = pressed;
    if (pressed) return;
    const focusable = () => [...el.querySelectorAll("[tabindex], button")];
    const focus = focusable().indexOf(document.activeElement);
    const scrolled = el.firstElementChild?.scrollTop;
    el.innerHTML = model.get("html");
    for (const link of el.querySelectorAll("a:not([href])")) {
      link.role ??= "link";
      link.tabIndex = 0;
    }
    if (scrolled && el.firstElementChild) el.firstElementChild.scrollTop = scrolled;
    focusable()[focus]?.focus({ preventScroll: true });
    requestAnimationFrame(() => {
      keepInView(el.querySelector(".pl-current"));
      el.querySelector(".pl-scroll-here")?.scrollIntoView({ behavior: "smooth" });
    });
  }

  function report({ target }) {
    const data = dataAt(target, el);
    if (Object.keys(data).length) model.send({ event: "click", data });
  }

  function release() {
    pressed = false;
    if (stale) setTimeout(draw);
  }

  const listening = new AbortController();
  el.addEventListener("pointerdown", ({ button }) => (pressed = button === 0));
  for (const end of ["pointerup", "pointercancel"]) {
    window.addEventListener(end, release, { signal: listening.signal });
  }
  el.addEventListener("click", report);
  el.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key) || event.target.matches(NATIVE)) return;
    event.preventDefault();
    if (!event.repeat) report(event);
  });
  if (model.get("hoverable")) reportHovers(model, el);
  model.on("change:html", draw);
  draw();
  return () => listening.abort();
}

export default { render };
