// The one state from which every view is drawn. The address holds it. Any key may be absent:
//
//   run, interval, advice   what is chosen; an item of advice implies the next three
//   figure, rank, op        what the ranks show, and whose calls stand out
//   flame                   the interval that fills the flame chart
//   from, span, first, last the timeline's nanoseconds and ranks

let state = {};

function parseAddress(hash) {
  const entries = [...new URLSearchParams(hash.slice(1))].map(([key, value]) => [key, key === "figure" ? value : /^\d+$/.test(value) ? Number(value) : undefined]);
  return Object.fromEntries(entries);
}

const addressOf = wanted => "#" + new URLSearchParams(Object.entries(wanted).filter(([, value]) => value !== undefined));

// chosen is what the state means, with anything that makes no sense left out.
let chosen;

function interpret() {
  const run = runAt(state.run < data.runs.length ? state.run : data.first), advice = run.advice?.[state.advice];
  const iv = run.byID.get(state.interval ?? advice?.interval) ?? run.root, figures = ranksOf(iv)?.figures;
  const lead = advice ?? run.advice?.[iv.advice];
  return {
    run, iv, advice, named: new Set(lead?.ranks), theme: document.documentElement.dataset.theme,
    figure: [state.figure, lead?.figure, "work"].find(name => figures?.has(name)),
    rank: state.rank < run.processes ? state.rank : undefined,
    op: state.op < data.operations.length ? state.op : advice?.op,
  };
}

const views = [];

// view has draw called whenever one of these keys of chosen, or else of the state, has changed.
const view = (keys, draw) => views.push({ keys: keys.split(" "), draw });

// The part of the page that the user is working in stays put, whatever grows or shrinks above it.
let workingIn = null;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, event => { workingIn = event.target.closest?.(".steady, section"); }, true);

function drawViews(all = false) {
  const top = workingIn?.getBoundingClientRect().top;
  chosen = interpret();
  keepingFocus(() => {
    for (const v of views) {
      const values = v.keys.map(key => key in chosen ? chosen[key] : state[key]);
      if (all || !v.values || values.some((value, i) => value !== v.values[i])) v.draw(chosen);
      v.values = values;
    }
  });
  if (workingIn?.checkVisibility()) scrollBy(0, workingIn.getBoundingClientRect().top - top);
}

// The steps of one gesture make one entry in the history. Browsers refuse to have it rewritten too often.
const journey = { gesture: null, timer: null, unwritten: false };

function rewriteAddress() {
  if (journey.unwritten) history.replaceState(null, "", addressOf(state));
  clearTimeout(journey.timer);
  journey.timer = journey.unwritten ? setTimeout(rewriteAddress, 150) : null;
  journey.unwritten = false;
}

function visit(next, gesture = null) {
  const goesOn = gesture !== null && gesture === journey.gesture, same = addressOf(next) === addressOf(state);
  if (!goesOn) rewriteAddress();
  state = next;
  if (goesOn) {
    journey.unwritten = true;
    if (!journey.timer) rewriteAddress();
  } else if (!same) {
    history.pushState(null, "", addressOf(state));
    journey.gesture = gesture;
  }
  drawViews();
}

const change = (keys, gesture) => visit({ ...state, ...keys }, gesture);
const choose = (iv, gesture) => change({ interval: iv.id, advice: undefined }, gesture);

function followAddress() {
  Object.assign(journey, { gesture: null, unwritten: false });
  workingIn = null;
  state = parseAddress(location.hash);
  drawViews();
}

// reveal scrolls to a part of the page, and takes the keyboard along.
function reveal(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

// link leads to a state, and to the part of the page with that id.
const link = (address, show, words) => el("a", { href: address, "data-show": show }, words);

addEventListener("click", event => {
  const anchor = event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (anchor.dataset.show) visit(parseAddress(anchor.hash));
  else history.pushState(null, "", addressOf(state)); // Back returns from a term's definition
  reveal(byID(anchor.dataset.show ?? anchor.hash.slice(1)));
});
addEventListener("popstate", followAddress);
