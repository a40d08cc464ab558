function initialize({ model }) {
  model.on("msg:custom", ({ message, tone, undo }) => {
    let tray = document.querySelector(".pl-toasts");
    if (!tray) {
      tray = document.body.appendChild(document.createElement("div"));
      tray.className = "pl-toasts";
    }
    for (const shown of [...tray.children]) if (shown.textContent === message) shown.remove();
    while (tray.children.length > 2) tray.firstChild.remove();
    const toast = tray.appendChild(document.createElement("div"));
    toast.className = `pl-toast pl-notice pl-${tone}`;
    toast.role = tone === "error" ? "alert" : "status";
    toast.textContent = message;
    toast.onclick = () => toast.remove();
    if (undo !== null) {
      const button = toast.appendChild(document.createElement("button"));
      Object.assign(button, { className: "pl-button", textContent: "Undo" });
      button.onclick = () => model.send({ undo });
    }
    const least = undo !== null ? 15000 : tone === "error" ? 6000 : 2500;
    const leave = () => (toast.matches(":hover, :focus-within") ? setTimeout(leave, 1000) : toast.remove());
    setTimeout(leave, least + 40 * message.length);
  });
}

export default { initialize };
