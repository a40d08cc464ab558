const MARKUP = `
  <dialog class="pl-dialog pl-panel">
    <form>
      <label><span class="pl-heading"></span><input type="text" autocomplete="off"></label>
      <div class="pl-notice pl-error" role="alert"></div>
      <div><button type="button" class="pl-button">Cancel</button><button type="submit"></button></div>
    </form>
  </dialog>`;

function render({ model, el }) {
  el.innerHTML = MARKUP;
  const part = (selector) => el.querySelector(selector);
  const [dialog, input, confirm] = ["dialog", "input", "[type=submit]"].map(part);

  function ask() {
    const { question, verb, text } = model.get("question");
    if (!question) return dialog.close();
    part(".pl-heading").textContent = question;
    confirm.textContent = verb;
    input.hidden = text === null;
    input.value = text ?? "";
    confirm.className = `pl-button ${input.hidden ? "pl-danger" : "pl-primary"}`;
    dialog.showModal();
    input.select();
  }

  part("form").onsubmit = (event) => {
    event.preventDefault();
    model.send({ event: "answer", text: input.value });
  };
  part("[type=button]").onclick = dialog.oncancel = () => model.send({ event: "dismiss" });
  model.on("change:question", ask);
  model.on("change:error", () => (part(".pl-notice").textContent = model.get("error")));
}

export default { render };
