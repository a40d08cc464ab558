// The browser's storage holds each draft. Where that is full or forbidden, this page's memory does.
const PREFIX = `projectl-draft:${"voila" in document.body.dataset ? location.pathname : ""}:`;
const unstored = new Map();

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

function draftOf(subject) {
  return unstored.get(subject) ?? attempt(() => localStorage.getItem(PREFIX + subject));
}

function keep(subject, text) {
  unstored.delete(subject);
  attempt(() => localStorage.removeItem(PREFIX + subject));
  if (text === null) return;
  if (attempt(() => localStorage.setItem(PREFIX + subject, text)) === null) unstored.set(subject, text);
}

function tell(model, told, subject, text) {
  told.set(subject, text);
  model.send({ event: "type", subject, text });
}

// Drafts are looked after even while their box is off the page.
function keepDrafts(model, told) {
  function recall() {
    const start = PREFIX + model.get("recalled");
    for (const key of (start !== PREFIX && attempt(() => Object.keys(localStorage))) || []) {
      const subject = key.slice(PREFIX.length);
      const draft = key.startsWith(start) ? draftOf(subject) : null;
      if (draft !== null && draft !== told.get(subject)) tell(model, told, subject, draft);
    }
  }

  model.on("msg:custom", ({ subject, used, saved, typed }) => {
    const draft = draftOf(subject);
    if (typed !== undefined) {
      keep(subject, typed);
      told.set(subject, typed);
    } else if (draft === null || draft === used) {
      keep(subject, null);
      told.delete(subject);
    } else if (used && !saved && draft.startsWith(used)) {
      keep(subject, draft.slice(used.length)); // the start of the next comment
    }
  });
  model.on("change:recalled", recall);
  recall();
}

function showDrafts(model, input, told) {
  let { subject, saved } = model.get("shown");

  function draw() {
    const text = draftOf(subject) ?? saved;
    // Saving may trim the space or new line that has only just been typed.
    const trimmed = input === document.activeElement && text && text === input.value.trim();
    if (input.value !== text && !trimmed) input.value = text;
    if (text !== (told.get(subject) ?? saved)) tell(model, told, subject, text);
  }

  model.on("change:shown", () => {
    if (model.get("shown").subject !== subject) input.value = "";
    ({ subject, saved } = model.get("shown"));
    if (draftOf(subject) === null && told.get(subject) === saved) told.delete(subject);
    draw();
  });
  model.on("msg:custom", (message) => {
    if (message.subject === subject) saved = message.saved ?? saved;
    draw();
  });
  input.oninput = () => {
    keep(subject, input.value === saved ? null : input.value);
    tell(model, told, subject, input.value);
    if (input.value === saved) told.delete(subject);
  };
  input.onfocus = () => model.send({ event: "focus" });
  draw();
  return () => model.send({ event: "enter", subject });
}

function showValue(model, input) {
  let agreed = ""; // the text that was last sent or received
  let unanswered = 0;

  // What has been typed since is never overwritten.
  function draw() {
    if (unanswered) return;
    const text = String(model.get("value"));
    if (input.value === agreed) input.value = text;
    else if (!text && input.value.startsWith(agreed)) input.value = input.value.slice(agreed.length);
    agreed = text;
  }

  function commit(entered) {
    if (input.value === agreed && !entered) return;
    agreed = input.value;
    unanswered++;
    model.send({ event: "commit", text: agreed, entered });
  }

  input.onchange = input.onblur = () => commit(false);
  input.oninput = () => model.get("live") && commit(false);
  model.on("change:value", draw);
  model.on("msg:custom", () => {
    unanswered = Math.max(unanswered - 1, 0);
    draw();
  });
  draw();
  return () => commit(true);
}

function build(model, el) {
  const rows = model.get("rows");
  el.classList.add("jupyter-widgets", "widget-inline-hbox", rows ? "widget-textarea" : "widget-text");
  const label = el.appendChild(document.createElement("label"));
  const input = el.appendChild(document.createElement(rows ? "textarea" : "input"));
  label.className = "widget-label";
  label.htmlFor = input.id = `pl-${Math.random().toString(36).slice(2)}`;
  input.className = "widget-input";
  if (rows) input.rows = rows;
  else input.type = model.get("step") ? "number" : "text";
  input.autocomplete = "off";

  function draw() {
    label.textContent = model.get("description");
    label.style.display = label.textContent ? "" : "none";
    input.placeholder = model.get("placeholder");
    input.disabled = model.get("disabled");
    input.ariaLabel = label.textContent ? null : model.get("tooltip") || input.placeholder;
    if (input.type !== "number") return;
    const [min, max, step] = ["min", "max", "step"].map((name) => model.get(name));
    // The arrows count their steps from the least value.
    Object.assign(input, { step, max: max ?? "", min: min === null || (step > 1 && min % step) ? "" : min });
  }

  for (const name of ["description", "placeholder", "disabled", "min", "max"]) model.on(`change:${name}`, draw);
  draw();
  return input;
}

export default () => {
  const told = new Map(); // the drafts that the kernel knows of
  return {
    initialize({ model }) {
      if (model.get("shown")) keepDrafts(model, told);
    },
    render({ model, el }) {
      const input = build(model, el);
      const enter = model.get("shown") ? showDrafts(model, input, told) : showValue(model, input);
      input.onkeydown = (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        if (model.get("rows") && !event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        event.stopPropagation(); // or a notebook would run the cell
        if (!event.repeat) enter();
      };
    },
  };
};
