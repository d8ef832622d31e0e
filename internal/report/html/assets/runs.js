// The tables of a sweep or a comparison, and the choice of the run to show in full.

const overviews = [...document.querySelectorAll(".overview")];
overviews.forEach((overview, position) => {
  for (const anchor of overview.querySelectorAll("a[data-show]")) anchor.hash = addressOf({ run: position, ...parseAddress(anchor.hash) });
});

const sharedTables = [...document.querySelectorAll("[data-table]")].map(place => {
  const content = data.tables[place.dataset.table], table = new Table("table-" + place.dataset.table, content);
  const leads = ({ link: to }, words) => to ? link(addressOf(to), to.interval ? "detail" : "run-part", words) : words;
  fill(place, table.element);
  return { place, draw: () => table.show(columnsOf(content, leads), content.rows) };
});

// A table is drawn only once it is unfolded.
function drawSharedTables(within) {
  for (const { place, draw } of sharedTables) if (within.contains(place) && !place.closest("details:not([open])")) draw();
}
addEventListener("toggle", event => drawSharedTables(event.target), true);
view("", () => drawSharedTables(document));

byID("run")?.addEventListener("change", event => {
  const run = runAt(event.target.selectedIndex), byMatch = new Map(run.intervals.map(iv => [iv.match, iv]));
  const same = ancestry(chosen.iv).map(iv => byMatch.get(iv.match)).find(Boolean);
  visit({ run: run.position, interval: same?.id, figure: state.figure });
});

view("run", ({ run }) => {
  overviews.forEach((overview, position) => { overview.hidden = position !== run.position; });
  if (byID("run")) byID("run").selectedIndex = run.position;
});

view("run advice", ({ run, advice }) => {
  overviews[run.position].querySelectorAll(".advice > li").forEach((item, i) => item.classList.toggle("chosen", advice === run.advice[i]));
});
