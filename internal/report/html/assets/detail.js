// The chosen interval in full, apart from its ranks.

// whichRun names the run of the panel. In a comparison, it is the switch between the sides.
function whichRun(run) {
  if (data.runs.length === 1) return null;
  const side = position => {
    const other = counterpart(runAt(position));
    const letter = runName(position).split(":")[0];
    const words = `${letter}: ${other?.match === chosen.iv.match ? seconds(other.time) : "absent"}`;
    const look = { "aria-pressed": position === run.position, title: runName(position) };
    return button("side" + position, () => chooseRun(position), words, look);
  };
  return el(
    "p",
    { id: "which-run", class: "toolbar" },
    data.sides?.map(side) ?? [],
    el("span", {}, "In " + runName(run.position)),
    data.sides ? el("span", { class: "note" }, "These are single runs. The tables above have the medians.") : null,
  );
}

function missingNotice({ run, missing }) {
  if (missing === undefined) return null;
  const why =
    missing >= 0 && missing < run.intervals.length + run.leftOut ? "did not fit this page" : "is not in this run";
  return el("p", { class: "warning", role: "alert" }, `Interval ${missing} ${why}, so this is the whole program.`);
}

view("iv advice missing", ({ run, iv, advice }) => {
  const path = ancestry(iv.up)
    .slice(0, 8)
    .map(up => up.short)
    .reverse();
  const figure = (name, value) => el("div", {}, el("dt", {}, term(name)), el("dd", {}, value));
  fill(
    byID("detail-head"),
    missingNotice(chosen),
    el("h2", {}, iv.label),
    whichRun(run),
    note(
      `Interval ${iv.id}, ${onSome(run, iv) ? onSome(run, iv) + " processes" : "on " + count(iv.members, "process")}`,
      iv.up ? `, within ${iv.level > path.length ? "… › " : ""}${path.join(" › ")}` : "",
    ),
    advice?.note && advice.interval === iv.id ? note(advice.note) : null,
    excerpt(),
    el(
      "dl",
      { class: "headline" },
      figure("wall time", seconds(iv.time)),
      figure("efficiency", percent(iv.efficiency)),
      figure("load balance", percent(iv.balance)),
      figure("communication efficiency", percent(iv.transfer)),
      figure("entered", count(iv.count, "time")),
    ),
    iv.shared ? null : note("Its processes did not run it together, so idle time and imbalance are not defined."),
  );
});

const unfolded = new Set();

function folding(name, title, content) {
  const toggle = event => paper.printing || unfolded[event.target.open ? "add" : "delete"](name);
  return el(
    "details",
    { open: paper.printing || unfolded.has(name) ? "" : undefined, toggle },
    el("summary", {}, title),
    content,
  );
}

view("iv op", ({ run, iv, op }) => {
  const { times, operations, cameLast, threads, deviceLosses, devices = [], moreDevices } = iv.tables ?? {};
  const parts = [];
  const opOf = row => data.operations.indexOf(row.cells[0]);
  const pick = (row, words) =>
    button("operation" + words, () => chooseOperation(opOf(row)), words, {
      class: "link",
      "aria-pressed": opOf(row) === op,
    });
  if (iv.tables) {
    parts.push(
      el("h3", {}, "Collective operations, summed over ranks"),
      operations.rows.length
        ? laidOut("operations", operations, pick, row => (opOf(row) === op ? "chosen" : undefined))
        : note("None in this interval."),
      cameLast ? el("p", { id: "came-last" }, cameLast) : null,
      operations.rows.length && run.stampMarks ? note(run.stampMarks) : null,
      threads.rows.length ? folding("threads", "Threads", laidOut("threads", threads)) : null,
      deviceLosses.rows.length ? laidOut("device-losses", deviceLosses) : null,
      ...devices.map((device, i) =>
        folding("device" + i, device.title, laidOut("device" + i, { ...device, title: "" })),
      ),
      folding("times", "Every time figure", laidOut("times", times)),
    );
  }
  if (!iv.packedRanks || !iv.tables || moreDevices) {
    parts.push(note(`Some details did not fit this page; statdump --interval ${iv.id} ${run.name} shows them all.`));
  }
  fill(byID("detail-tables"), parts);
});

// Choosing the chosen operation again lets go of it, and of any advice that implied it.
function chooseOperation(op) {
  change(op === chosen.op ? { op: undefined, interval: chosen.iv.id, advice: undefined } : { op });
}
