// The one state from which every view is drawn. The address holds it. Any key may be absent:
//
//   run, interval, advice   what is chosen; an item of advice implies the next three
//   figure, rank, op        what the ranks show, and whose calls stand out
//   flame                   the interval that fills the flame chart
//   ledger, a, b            the configurations that are side by side
//   from, span, first, last the timeline's nanoseconds and ranks
//   row, layer, call        the call that is chosen there

let state = {};

function parseAddress(hash) {
  const valueOf = (key, words) =>
    /^\d+$/.test(words) ? Number(words) : key === "figure" || key === "interval" ? words : undefined;
  const entries = [...new URLSearchParams(hash.slice(1))].map(([key, words]) => [key, valueOf(key, words)]);
  return Object.fromEntries(entries);
}

const addressOf = wanted =>
  "#" + new URLSearchParams(Object.entries(wanted).filter(([, value]) => value !== undefined));

// chosen is what the state means, with anything that makes no sense left out.
let chosen;

function interpret() {
  if (!data.runs) return {};
  const run = runAt(state.run < data.runs.length ? state.run : data.first);
  const advice = run.advice?.[state.advice];
  const iv = run.byID.get(state.interval ?? advice?.interval) ?? run.root;
  const figures = ranksOf(iv)?.figures;
  const item = advice ? state.advice : iv.opening?.item;
  const ledFigure = advice?.figure ?? iv.opening?.figure;
  return {
    run,
    iv,
    advice,
    item,
    named: new Set(run.advice?.[item]?.ranks),
    theme: document.documentElement.dataset.theme,
    missing: state.interval === iv.id ? undefined : state.interval,
    figure: [state.figure, ledFigure, "work"].find(name => figures?.has(name)),
    rank: state.rank < run.processes ? state.rank : undefined,
    op: state.op < data.operations.length ? state.op : advice?.op,
  };
}

const views = [];

// view has draw called whenever one of these keys of chosen, or else of the state, has changed.
// A page without runs, such as that of stattune --verify, has only the views that depend on nothing.
const view = (keys, draw) => (data.runs || !keys) && views.push({ keys: keys.split(" "), draw });

// The part of the page that the user is working in stays put, whatever grows or shrinks above it.
let workingIn = null;
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(
    type,
    event => {
      workingIn = event.target.closest?.(".steady, section");
    },
    true,
  );
}

// While every view is drawn again, for paper or another width, nothing that the reader has chosen is lost.
let isRedrawing = false;

function drawViews(all = false) {
  isRedrawing = all;
  const top = workingIn?.getBoundingClientRect().top;
  chosen = interpret();
  keepingFocus(() => {
    for (const v of views) {
      const values = v.keys.map(key => (key in chosen ? chosen[key] : state[key]));
      if (all || !v.values || values.some((value, i) => value !== v.values[i])) v.draw(chosen);
      v.values = values;
    }
  });
  isRedrawing = false;
  markOverflows();
  if (workingIn?.checkVisibility()) scrollBy(0, workingIn.getBoundingClientRect().top - top);
}
