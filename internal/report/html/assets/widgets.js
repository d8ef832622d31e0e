
// Building blocks. Names from a file enter the page only as text nodes and attribute values.

const byID = id => document.getElementById(id);

function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(child => child !== null));
  return element;
}

const note = words => el("p", { class: "note" }, words);

const definitions = new Map();
for (const entry of byID("terms").children) {
  for (const name of [entry.firstChild.textContent, ...entry.dataset.also.split("|")]) definitions.set(name, entry);
}
const definition = name => definitions.get(name)?.lastChild.textContent;
const term = name => definitions.has(name) ? el("a", { class: "term", href: "#" + definitions.get(name).id, title: definition(name) }, name) : name;

// table shows a table that the report laid out.
function table({ title, columns, rows, more }) {
  const row = ({ cells, part }) => el("tr", {}, cells.map((words, c) =>
    columns[c].left ? el("td", { class: part ? "left part" : "left" }, term(words)) : el("td", {}, words)));
  return el("div", { class: rows.length > 30 ? "scroll tall" : "scroll" },
    el("table", {},
      title ? el("caption", {}, title) : null,
      el("thead", {}, el("tr", {}, columns.map(({ name, left }) => el("th", { scope: "col", class: left ? "left" : undefined }, term(name))))),
      el("tbody", {}, rows.map(row))),
    more ? note(`… and ${count(more, "more row")}.`) : null);
}

const causes = ["productive", "serial", "communication", "idle"];
const lostOf = times => sum(times.serial, times.communication, times.idle);
const describeCauses = times => causes.map(cause => `${cause} ${seconds(times[cause])}`).join(", ");

function bar(times, whole) {
  const width = cause => clamp(100 * times[cause] / whole || 0, 0, 100);
  return el("div", { class: "bar", role: "img", title: describeCauses(times), "aria-label": describeCauses(times) },
    causes.filter(width).map(cause => el("span", { class: cause, style: `width: ${width(cause)}%` })));
}

const cssValue = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
const channels = name => [1, 3, 5].map(at => parseInt(cssValue(name).slice(at, at + 2), 16));
const rampEnds = [channels("ramp-low"), channels("ramp-high")];

// ramp returns the colour for a level from 0 to 1.
function ramp(level) {
  if (!Number.isFinite(level)) return "#b8bec6";
  const [low, high] = rampEnds;
  return `rgb(${low.map((v, i) => Math.round(v + (high[i] - v) * clamp(level, 0, 1)))})`;
}

// prepare sizes a canvas in CSS pixels, sharp on any screen, and returns its cleared context.
function prepare(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.height = height + "px";
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

const hostOf = (run, rank) => run.hosts?.names[run.hosts.byRank[rank]] ?? "";

function rankName(run, rank) {
  const host = hostOf(run, rank);
  return host ? `rank ${rank} (${host})` : `rank ${rank}`;
}
