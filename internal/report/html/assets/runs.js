// The tables of a sweep or a comparison, and the choice of the run to show in full.

const overviews = [...document.querySelectorAll(".overview")];
overviews.forEach((overview, position) => {
  for (const anchor of overview.querySelectorAll("a[data-show]")) {
    anchor.hash = addressOf({ run: position, ...parseAddress(anchor.hash) });
  }
});

// A row leads to its run or, if the page does not have that in full, to its account by loop.
function leadFrom({ link: to, account }, words) {
  if (to) return link(addressOf(to), to.interval ? "detail" : "run-part", words);
  return account ? link(addressOf(account), "ledger-" + account.ledger, words) : words;
}

const sharedTables = [...document.querySelectorAll("[data-table]")].map(place => {
  const content = data.tables[place.dataset.table];
  const table = new Table("table-" + place.dataset.table, content);
  fill(place, table.element);
  return {
    place,
    draw: () => table.show(columnsOf(content, leadFrom), content.rows, row => (row.wins ? "wins" : undefined)),
  };
});

// A table is drawn only once it is unfolded.
function drawSharedTables(within) {
  for (const { place, draw } of sharedTables) {
    if (within.contains(place) && !place.closest("details:not([open])")) draw();
  }
}
addEventListener("toggle", event => drawSharedTables(event.target), true);
addEventListener("toggle", markOverflows, true);
view("", () => drawSharedTables(document));

// counterpart returns the interval of another run that is the chosen one, or else the nearest around it.
function counterpart(run) {
  const byMatch = new Map(run.intervals.map(iv => [iv.match, iv]));
  return ancestry(chosen.iv)
    .map(iv => byMatch.get(iv.match))
    .find(Boolean);
}

function chooseRun(position) {
  visit({ ...sideBySide(), run: position, interval: counterpart(runAt(position))?.id, figure: state.figure });
}

const runName = position => byID("run").options[position].text;

byID("run")?.addEventListener("change", event => chooseRun(event.target.selectedIndex));

view("run", ({ run }) => {
  overviews.forEach((overview, position) => {
    overview.hidden = position !== run.position;
  });
  if (byID("run")) byID("run").selectedIndex = run.position;
});

view("run advice", ({ run, advice }) => {
  overviews[run.position]
    .querySelectorAll(".advice > li")
    .forEach((item, i) => item.classList.toggle("chosen", advice === run.advice[i]));
});
