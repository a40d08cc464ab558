// One gesture acts once. The second click of a double click would land on whatever the first put
// there, such as a confirmation or the next player's button, and a held key would do the same.
const OURS = ".pl, .pl-area, .pl-toasts";
const MAY_REPEAT = ".pl-repeats, input, textarea, select, label, summary";

function drop(event) {
  if (!event.target.closest?.(OURS) || event.target.closest(MAY_REPEAT)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function initialize() {
  if (window.projectlGestures) return;
  window.projectlGestures = true;
  const listen = (name, listener) => window.addEventListener(name, listener, true);
  listen("click", (event) => event.detail > 1 && drop(event));
  listen("keydown", (event) => {
    if (event.key === "Tab") document.body.dataset.tabbing = "";
    if (event.repeat && event.key === "Enter") drop(event);
  });
  listen("pointerdown", () => delete document.body.dataset.tabbing);
}

export default { initialize };
