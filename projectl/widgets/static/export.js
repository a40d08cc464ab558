const byId = (id) => document.getElementById(id);
const { frames, elements, keys } = JSON.parse(byId("game").textContent);
const list = document.querySelector(".pl-moves");
const playButton = document.querySelector("[data-do=play]");
let here = "0";
let timer = null;

function lineThrough(address) {
  const line = [];
  for (let at = address; at; at = frames[at].back) line.unshift(at);
  for (let at = frames[address].next; at; at = frames[at].next) line.push(at);
  return line;
}
const mainLine = lineThrough("0");

function show(address) {
  here = Object.hasOwn(frames, address) ? address : "0";
  const { step, drawing, story } = frames[here];
  const last = lineThrough(here).length - 1;
  byId("board").innerHTML = drawing.map((element) => elements[element]).join("");
  byId("story").innerHTML = story;
  byId("place").textContent = `Move ${step} of ${last}`;
  Object.assign(byId("slider"), { max: last, value: step });
  byId("cursor").style.translate = `${((parseInt(here) + 0.5) / mainLine.length) * 300}px`;
  byId("cursor").style.opacity = mainLine.includes(here) ? 1 : 0.2;
  list.querySelector(".pl-current")?.classList.remove("pl-current");
  const row = list.querySelector(`[data-node="${here}"]`);
  row.classList.add("pl-current");
  const above = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (above < 0 || above + row.offsetHeight > list.clientHeight) list.scrollTop += above - 60;
  try {
    history.replaceState(null, "", `#${here}`);
  } catch {
    // A preview pane has no address of its own.
  }
}

function endsA(unit, address) {
  const { next, [unit]: part } = frames[address];
  return unit === "action" || !next || part !== frames[next][unit];
}

function play(playing) {
  clearInterval(timer);
  timer = playing && setInterval(() => (frames[here].next ? show(frames[here].next) : play(false)), 1000);
  playButton.setAttribute("aria-pressed", playing);
}

function carryOut(command) {
  const [way, unit] = command.split(" ");
  play(command === "play" && !timer);
  if (command === "start" || (timer && !frames[here].next)) show("0");
  else if (command === "end") show(lineThrough(here).at(-1));
  else if (unit) {
    let at = frames[here][way] ?? here;
    while (!endsA(unit, at) && frames[at][way]) at = frames[at][way];
    show(at);
  }
}

document.addEventListener("click", ({ target }) => {
  const { do: command, node, steps } = target.closest("[data-do], [data-node], [data-steps]")?.dataset ?? {};
  if (steps) show(steps.split(" ").find((step) => step > frames[here].step) ?? steps.split(" ")[0]);
  if (command) carryOut(command);
  if (node) show(node);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-node], [data-steps]")) event.target.click();
  if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  carryOut(keys[event.key]);
});
byId("chart").addEventListener("click", ({ clientX }) => {
  const { left, width } = byId("chart").getBoundingClientRect();
  show(mainLine.at(Math.min(Math.floor(((clientX - left) / width) * mainLine.length), mainLine.length - 1)));
});
byId("slider").addEventListener("input", ({ target }) => show(lineThrough(here)[target.value]));
window.addEventListener("hashchange", () => show(location.hash.slice(1)));
show(location.hash.slice(1));
