function initialize({ model }) {
  model.on("msg:custom", ({ message, tone }) => {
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
    setTimeout(() => toast.remove(), (tone === "error" ? 6000 : 2500) + 40 * message.length);
  });
}

export default { initialize };
