const NAME_KEY = "projectl-name";
const POLL_MS = 3000;
const SILENT_MS = 45000;

const MARKUP = `
  <a class="pl-brand" href="?page=overview" data-page="overview">
    <img alt="" width="28" height="28"><b>Project L</b><span>balance lab</span>
  </a>
  <nav aria-label="Pages"></nav>
  <a class="pl-badge pl-info pl-activity" href="?page=runs" data-page="runs"></a>
  <span class="pl-badge pl-warning pl-read-only">Read-only</span>
  <label class="pl-run">Run <select aria-label="Run"></select></label>
  <button class="pl-button pl-copy" title="Copy a link to exactly this view">Copy link</button>
  <input class="pl-name" placeholder="Your name" aria-label="Your name" maxlength="40"
         title="Shown with your comments and jobs">
  <div class="pl-busy"></div>
  <div class="pl-lost pl-notice pl-warning" role="alert" hidden>
    The dashboard is not answering. <a href="">Reload</a> to come back to this view.
  </div>`;

function addressOf(link) {
  return `${location.origin}${location.pathname}?${new URLSearchParams(link)}`;
}

function linkInAddressBar() {
  const query = new URLSearchParams(location.search);
  query.delete("token");
  return Object.fromEntries(query);
}

// The kernel may have yet to answer what was typed just before the click.
function settled() {
  return new Promise((resolve) => {
    window.addEventListener("projectl-shown", resolve, { once: true });
    setTimeout(resolve, 4000); // browsers allow copying only so long after a click
  });
}

async function copy(promised) {
  if (navigator.clipboard && window.ClipboardItem) {
    const blob = promised.then((text) => new Blob([text], { type: "text/plain" }));
    return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  }
  const text = await promised;
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Plain http on another machine has no clipboard API.
  const field = document.body.appendChild(document.createElement("textarea"));
  field.value = text;
  field.select();
  document.execCommand("copy");
  field.remove();
}

// After the computer has slept, or the server has restarted, the kernel is no longer there.
async function kernelIsGone() {
  const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").text);
  const response = await fetch(`${baseUrl}api/kernels/${kernelId}`).catch(() => null);
  return !response?.ok;
}

// The kernel answers in order, so the answer to a ping means that all before it is done.
function watchKernel(model, lost) {
  let asked = 0;
  let awaited = 0;
  let silentSince = null;

  function ping(first) {
    silentSince ??= Date.now();
    try {
      if (first) model.send(first);
      model.send({ event: "ping", number: ++asked });
    } catch {
      lost.hidden = false; // Jupyter has given the kernel up
    }
  }

  let pending;
  function showBusy() {
    document.body.dataset.busy = "";
    awaited = Infinity;
    clearTimeout(pending);
    pending = setTimeout(() => {
      ping();
      awaited = asked;
    }, 20);
  }

  model.on("msg:custom", ({ pong }) => {
    silentSince = null;
    lost.hidden = true;
    if (pong < awaited) return;
    delete document.body.dataset.busy;
    document.getElementById("pl-splash")?.remove();
    window.dispatchEvent(new Event("projectl-shown"));
  });
  for (const action of ["click", "change", "keyup", "popstate"]) {
    window.addEventListener(action, showBusy, true);
  }
  setInterval(async () => {
    if (document.hidden) return;
    if (silentSince === null) return ping({ event: "poll" });
    ping();
    if (!lost.hidden) return;
    if (Date.now() - silentSince > SILENT_MS || (await kernelIsGone())) lost.hidden = false;
  }, POLL_MS);
  // Leaving ended the kernel, so a page that Back brings out of the cache must start again.
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  showBusy();
}

function keepAddress(model) {
  let visit = null;
  let restoring = true; // on opening, and on Back and Forward, the entry already exists
  let pending, latest;
  model.on("change:place", () => {
    const place = model.get("place");
    if (place.visit !== visit && place.visit > 0) {
      const address = addressOf(place.link);
      if (latest) history.replaceState(history.state, "", latest); // the last of the view being left
      if (!restoring && address !== location.href) {
        const samePage = linkInAddressBar().page === place.link.page;
        history.replaceState({ scrollY }, "");
        history.pushState(null, "", address);
        if (!samePage) window.scrollTo(0, 0);
      }
      restoring = false;
    }
    visit = place.visit;
    // Browsers limit how often the address may change, and autoplay would pass that limit.
    clearTimeout(pending);
    document.body.dataset.oldAddress = "";
    latest = addressOf(place.link);
    pending = setTimeout(() => {
      history.replaceState(history.state, "", latest);
      latest = null;
      delete document.body.dataset.oldAddress;
    }, 120);
  });
  window.addEventListener("popstate", ({ state }) => {
    // The browser would scroll before the page is back.
    if (state) settled().then(() => requestAnimationFrame(() => window.scrollTo(0, state.scrollY)));
    clearTimeout(pending);
    latest = null;
    delete document.body.dataset.oldAddress;
    restoring = true;
    model.send({ event: "open", link: linkInAddressBar() });
  });
}

function render({ model, el }) {
  el.classList.add("pl-top");
  el.role = "banner";
  el.innerHTML = MARKUP;
  const part = (selector) => el.querySelector(selector);
  const [picker, name] = [part("select"), part(".pl-name")];
  part("img").src = document.querySelector("link[rel=icon]")?.href ?? "";
  part(".pl-read-only").hidden = !model.get("read_only");
  for (const [page, title] of model.get("pages")) {
    const tab = part("nav").appendChild(document.createElement("a"));
    tab.textContent = title;
    tab.dataset.page = page;
  }

  function draw() {
    const { page, run = "", run_id } = model.get("place").link ?? {};
    for (const tab of part("nav").children) {
      tab.href = addressOf({ page: tab.dataset.page, run, ...(run_id && { run_id }) });
      tab.ariaCurrent = tab.dataset.page === page ? "page" : null;
      tab.hidden = tab.dataset.page === "team" && !tab.ariaCurrent && !model.get("team_has_pages");
      if (tab.ariaCurrent) document.title = `${tab.textContent} · Project L balance lab`;
    }
    const runs = [...new Set([...model.get("runs"), run])].filter(Boolean);
    if (runs.join("\n") !== [...picker.options].map(({ value }) => value).join("\n")) {
      picker.replaceChildren(...runs.map((text) => new Option(text, text)));
    }
    if (picker.value !== run) picker.value = run;
    part(".pl-run").hidden = !run;
    part(".pl-activity").textContent = model.get("activity");
    part(".pl-activity").hidden = !model.get("activity");
  }

  el.addEventListener("click", (event) => {
    const page = event.target.closest("[data-page]")?.dataset.page;
    if (!page || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    model.send({ event: "tab", page });
  });
  picker.onchange = () => {
    model.send({ event: "run", run: picker.value });
    if (!("tabbing" in document.body.dataset)) picker.blur(); // gives the arrow keys back to Replay
  };
  name.onchange = () => model.send({ event: "name", name: name.value });
  part(".pl-copy").onclick = async ({ target }) => {
    await copy(settled().then(() => addressOf(model.get("place").link)));
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy link"), 1500);
  };
  model.on("change:viewer", () => {
    name.value = model.get("viewer");
    localStorage.setItem(NAME_KEY, name.value);
  });
  for (const trait of ["place", "runs", "activity", "team_has_pages"]) model.on(`change:${trait}`, draw);
  draw();
  keepAddress(model);
  model.send({ event: "name", name: localStorage.getItem(NAME_KEY) ?? "" });
  model.send({ event: "open", link: linkInAddressBar() });
  watchKernel(model, part(".pl-lost"));
}

export default { render };
