
// link turns a run's list of intervals, in which parents come first, into a tree.
function link(run) {
  run.root = run.intervals[0];
  run.byID = new Map();
  run.intervals.forEach((iv, i) => {
    const up = run.byID.get(iv.parent);
    Object.assign(iv, {
      up, level: up ? up.level + 1 : 0, children: [], share: (iv.time ?? NaN) / run.root.time, lost: lostOf(iv),
      short: iv.label.length > 60 ? "…" + [...iv.label].slice(-44).join("") : iv.label, // a path's end says the most
      ranks: run.ranks?.[i], tables: run.tables?.[i],
    });
    up?.children.push(iv);
    run.byID.set(iv.id, iv);
  });
  return run;
}

const runs = JSON.parse(byID("data").textContent).map(link);
let redraw = () => {};

function showRun(position) {
  const run = runs[position], overviews = document.querySelectorAll(".overview");
  const choose = iv => {
    tree.show(iv);
    flame.show(iv);
    showDetail(run, iv);
  };
  const tree = new Tree(run, choose), flame = new Flame(run, choose), timeline = new Timeline(run, choose);
  overviews.forEach((overview, i) => { overview.hidden = i !== position; });
  for (const button of overviews[position].querySelectorAll("[data-interval]")) {
    const iv = run.byID.get(Number(button.dataset.interval));
    button.disabled = !iv;
    button.onclick = () => {
      choose(iv);
      byID("detail").scrollIntoView();
      tree.mark(true);
    };
  }
  redraw = () => {
    showDetail(run, tree.chosen);
    timeline.draw();
  };
  choose(run.root);
}

function setDark(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  redraw();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setDark(prefersDark.matches);
byID("theme").onclick = () => setDark(document.documentElement.dataset.theme !== "dark");
setDark(prefersDark.matches);

let pageWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== pageWidth) redraw();
  pageWidth = innerWidth;
});
byID("run")?.addEventListener("change", event => showRun(event.target.selectedIndex));
showRun(byID("run")?.selectedIndex ?? 0);
