// The dashboard serves plotly.js as a cached file. In a notebook the kernel sends it, once.
function loadPlotly(model) {
  if (window.projectlPlotly) return window.projectlPlotly;
  return new Promise((resolve) => {
    window.addEventListener("projectl-plotly", () => resolve(window.projectlPlotly), { once: true });
    const ask = () => {
      if (window.projectlPlotly) return;
      // The chart that asked may have been closed unanswered, so another takes over in time.
      if (Date.now() - (window.projectlPlotlyAsked ?? 0) > 15000) {
        window.projectlPlotlyAsked = Date.now();
        model.send({ event: "need_plotly" });
      }
      setTimeout(ask, 1000);
    };
    ask();
  });
}

function initialize({ model }) {
  model.on("msg:custom", (message, buffers) => {
    if (message !== "plotly" || window.projectlPlotly) return;
    const url = URL.createObjectURL(new Blob(buffers, { type: "text/javascript" }));
    window.projectlPlotly = import(url).then(() => window.Plotly);
    window.dispatchEvent(new Event("projectl-plotly"));
  });
}

function describe(point) {
  const { x, y, curveNumber, pointNumber, customdata } = point;
  return {
    x: x ?? null,
    y: y ?? null,
    curve: curveNumber,
    index: pointNumber ?? null,
    customdata: ArrayBuffer.isView(customdata) ? [...customdata] : (customdata ?? null),
  };
}

function addTools(el, plot, Plotly) {
  const tools = el.appendChild(document.createElement("div"));
  tools.className = "pl-chart-tools";
  function add(textContent, title, onclick) {
    const look = { className: "pl-button", textContent, title, onclick };
    return tools.appendChild(Object.assign(document.createElement("button"), look));
  }

  const reset = add("Reset", "Zoom out again", () => plot.dispatchEvent(new Event("pl-reset")));
  reset.hidden = true;
  plot.on("plotly_relayout", (change) => (reset.hidden = !Object.keys(change).some((key) => key.includes(".range["))));
  plot.on("plotly_react", () => (reset.hidden = true));
  for (const format of ["png", "svg"]) {
    add(format.toUpperCase(), `Save this chart as ${format.toUpperCase()}`, () => {
      const title = plot.querySelector(".gtitle")?.textContent.toLowerCase() ?? "";
      const filename = title.match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 80) || "chart";
      const { width, height } = plot.layout;
      Plotly.downloadImage(plot, { format, filename, width, height, scale: format === "png" ? 3 : 1 });
    });
  }
}

function listen(model, plot) {
  let clicks = 0; // in the present gesture
  plot.addEventListener("mousedown", ({ detail }) => (clicks = detail), true);
  if (model.get("clickable")) {
    const leads = (point) => !model.get("only_keyed") || point.customdata != null;
    plot.on("plotly_click", ({ points: [point] }) => {
      if (leads(point) && clicks < 2) model.send({ event: "click", point: describe(point) });
    });
    plot.on("plotly_hover", ({ points: [point] }) => plot.classList.toggle("pl-pointing", leads(point)));
    plot.on("plotly_unhover", () => plot.classList.remove("pl-pointing"));
  }
  if (model.get("selectable")) {
    plot.on("plotly_selected", (brush) => {
      if (!brush?.range && !brush?.lassoPoints) return;
      const along = (axis) =>
        Object.entries(brush.range ?? {}).find(([name]) => name[0] === axis)?.[1] ?? null;
      const selection = { x: along("x"), y: along("y"), points: brush.points.map(describe) };
      model.send({ event: "select", selection });
    });
    plot.on("plotly_deselect", () => model.send({ event: "select", selection: null }));
  }
}

function render({ model, el }) {
  el.classList.add("pl-chart");
  const plot = el.appendChild(document.createElement("div"));
  let Plotly, drawn, width, frame;

  function draw() {
    const spec = model.get("spec");
    if (!spec) return;
    const { data, layout } = JSON.parse(spec);
    plot.style.height = `${layout.height ?? 320}px`;
    if (!Plotly || !el.clientWidth || (spec === drawn && el.clientWidth === width)) return;
    if (model.get("selectable")) layout.dragmode ??= "select";
    width = el.clientWidth;
    layout.width ??= width;
    layout.height ??= 320;
    Plotly.react(plot, data, layout, {
      displayModeBar: false,
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: model.get("selectable") ? false : "reset",
      ...model.get("options"),
    });
    if (!drawn) {
      listen(model, plot);
      addTools(el, plot, Plotly);
    }
    drawn = spec;
  }

  // Updates that arrive faster than the screen refreshes are drawn once.
  function schedule() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  plot.addEventListener("pl-reset", () => {
    width = null;
    draw();
  });
  const resizes = new ResizeObserver(schedule);
  resizes.observe(el);
  model.on("change:spec", schedule);
  draw();
  loadPlotly(model).then((loaded) => {
    Plotly = loaded;
    schedule();
  });
  return () => {
    resizes.disconnect();
    cancelAnimationFrame(frame);
    model.off("change:spec", schedule);
    if (drawn) Plotly.purge(plot);
  };
}

export default { initialize, render };
