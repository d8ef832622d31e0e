// Building blocks. Names from a file enter the page only as text nodes and attribute values.

const byID = id => document.getElementById(id);

function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(child => child !== null));
  return element;
}

const note = (...words) => el("p", { class: "note" }, ...words);

// A button keeps the focus through a redraw by its key.
const button = (key, click, words, attributes) =>
  el("button", { type: "button", "data-key": key, click, ...attributes }, words);

function keepingFocus(redraw) {
  const { key } = document.activeElement?.dataset ?? {};
  redraw();
  if (key && document.activeElement === document.body) {
    document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  }
}

// markOverflows lets the style say where a table or a picture goes on beyond the edge.
function markOverflows() {
  const boxes = [...document.querySelectorAll(".scroll, .plot")];
  const overflows = boxes.map(box => box.scrollWidth > box.clientWidth + 1);
  boxes.forEach((box, i) => box.classList.toggle("overflows", overflows[i]));
}

// onKeys leaves the browser its own keys, such as Alt+Left.
function onKeys(element, actionFor) {
  element.addEventListener("keydown", event => {
    const action = !event.altKey && !event.ctrlKey && !event.metaKey && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

const definitions = new Map();
for (const entry of byID("terms").children) {
  for (const name of [entry.firstChild.textContent, ...entry.dataset.also.split("|")]) {
    if (name) definitions.set(name, entry);
  }
}
const definition = name =>
  definitions.get(name.replace(/^eff\. .*/, "eff.").replace(/, Σ of .*/, ""))?.lastChild.textContent;
const term = name =>
  definitions.has(name)
    ? el("a", { class: "term", href: "#" + definitions.get(name).id, title: definition(name) }, name)
    : name;

// The losses come first, where a short bar still shows them.
const causes = ["serial", "communication", "idle", "productive"];

function bar(timeOf, total) {
  const width = cause => clamp((100 * timeOf(cause)) / total || 0, 0, 100);
  const words = causes.map(cause => `${cause} ${percent(timeOf(cause) / total)}`).join(", ");
  return el(
    "div",
    { class: "bar", role: "img", title: words, "aria-label": words },
    causes.filter(width).map(cause => el("span", { class: cause, style: `width: ${width(cause)}%` })),
  );
}

const cssValue = name =>
  getComputedStyle(document.documentElement)
    .getPropertyValue("--" + name)
    .trim();
const channels = name => [1, 3, 5].map(at => parseInt(cssValue(name).slice(at, at + 2), 16));
const stopsOf = name => ["low", "middle", "high"].map(stop => channels(`${name}-${stop}`));
const lossRamp = stopsOf("loss");

// ramp returns the colour for a level from 0 to 1, and one for text on it.
function ramp(stops, level) {
  if (!Number.isFinite(level)) return { fill: "#b8bec6", ink: "#000" };
  const at = 2 * clamp(level, 0, 1) ** 1.5;
  const stop = Math.min(Math.floor(at), 1);
  const [low, high] = stops.slice(stop);
  const [red, green, blue] = low.map((v, i) => Math.round(v + (high[i] - v) * (at - stop)));
  return { fill: `rgb(${[red, green, blue]})`, ink: 0.3 * red + 0.6 * green + 0.1 * blue < 128 ? "#fff" : "#000" };
}

// prepare sizes a canvas in CSS pixels, sharp on any screen, and returns its cleared context.
function prepare(canvas, width, height) {
  const scale = paper.printing ? 2 : devicePixelRatio;
  Object.assign(canvas, { width: width * scale, height: height * scale });
  canvas.style.width = width + "px";
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  return Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
}

const paper = { printing: false, width: 680, rows: 1500 };
const widthFor = canvas => (paper.printing ? paper.width : canvas.parentElement.clientWidth);

function bytesOf(base64 = "") {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

for (const code of document.querySelectorAll("pre.copy")) {
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(code);
    const copied = await navigator.clipboard?.writeText(code.textContent + "\n").then(
      () => true,
      () => false,
    );
    target.textContent = copied ? "Copied" : "Selected";
    setTimeout(() => fill(target, "Copy"), 1500);
  };
  const box = el("div", { class: "to-copy" });
  code.replaceWith(box);
  fill(box, code, button(undefined, copy, "Copy", { class: "hint" }));
}
