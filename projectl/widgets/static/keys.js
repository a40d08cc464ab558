const TYPING = "textarea, select, [contenteditable=true], [role=slider], input:not([type=checkbox])";

function render({ model, el }) {
  let active = "voila" in document.body.dataset;
  let waiting = false;

  function press(event) {
    if (!active || !el.parentElement?.offsetParent || event.target.closest?.(TYPING)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Somebody who has reached a button with Tab means to press it.
    const onButton = "tabbing" in document.body.dataset && event.target.closest?.("button, a, summary, input, [tabindex='0']");
    if (onButton && [" ", "Enter"].includes(event.key)) return;
    const key = event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key;
    if (!model.get("watched").includes(key)) return;
    event.preventDefault();
    event.stopPropagation();
    // A held key must not queue up more steps than the kernel can answer.
    if (event.repeat && waiting) return;
    waiting = true;
    model.send({ event: "key", key });
  }

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  window.addEventListener("keydown", press, options);
  if (!active) {
    const follow = ({ target }) => (active = Boolean(el.parentElement?.contains(target)));
    window.addEventListener("pointerdown", follow, options);
  }
  model.on("msg:custom", () => (waiting = false));
  return () => listening.abort();
}

export default { render };
