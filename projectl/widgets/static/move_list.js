function render({ model, el }) {
  el.classList.add("pl-list");

  function point() {
    const list = el.firstElementChild;
    list?.querySelector(".pl-current")?.classList.remove("pl-current");
    const row = list?.querySelector(`[data-node="${model.get("current")}"]`);
    row?.classList.add("pl-current");
    if (row) requestAnimationFrame(() => keepInView(list, row));
  }

  // Unlike scrollIntoView, this never moves the page itself.
  function keepInView(list, row) {
    const above = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
    const room = list.clientHeight - row.offsetHeight;
    if (above < 0 || above > room) list.scrollTop += above - Math.max(room, 0) / 3;
  }

  function draw() {
    const scrolled = el.firstElementChild?.scrollTop ?? 0;
    el.innerHTML = model.get("html");
    el.firstElementChild?.setAttribute("tabindex", "0"); // so that it scrolls from the keyboard
    el.firstElementChild?.scrollTo(0, scrolled);
    point();
  }

  el.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    const row = event.target.closest("[data-node]");
    if (link) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    else if (row) model.send({ event: "pick", address: row.dataset.node });
  });
  el.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.dataset.node) target.click();
  });
  const resizes = new ResizeObserver(point);
  resizes.observe(el);
  model.on("change:html", draw);
  model.on("change:current", point);
  draw();
  return () => resizes.disconnect();
}

export default { render };
