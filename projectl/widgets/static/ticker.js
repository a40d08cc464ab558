function render({ model }) {
  let timer;
  function tick() {
    try {
      model.send({ event: "tick" });
    } catch {
      // The page is closing or has lost its kernel, so there is nobody left to tell.
    }
  }
  // The next tick is set only when the last has been answered, so ticks never pile up.
  function wind() {
    clearTimeout(timer);
    if (model.get("running")) timer = setTimeout(tick, 1000 * model.get("seconds"));
  }
  for (const event of ["msg:custom", "change:running", "change:seconds"]) model.on(event, wind);
  wind();
  return () => clearTimeout(timer);
}

export default { render };
