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

function listen(model, plot) {
  if (model.get("clickable")) {
    plot.on("plotly_click", ({ points }) => model.send({ event: "click", point: describe(points[0]) }));
    plot.on("plotly_hover", () => plot.classList.add("pl-pointing"));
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
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      modeBarButtons: [["toImage", "resetScale2d"]],
      ...model.get("options"),
    });
    if (!drawn) listen(model, plot);
    drawn = spec;
  }

  // Updates that arrive faster than the screen refreshes are drawn once.
  function schedule() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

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
