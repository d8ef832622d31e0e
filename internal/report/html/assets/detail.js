// The chosen interval in full, apart from its ranks.

view("iv", ({ run, iv }) => {
  const path = ancestry(iv.up).slice(0, 8).map(up => up.short).reverse();
  const figure = (name, value) => el("div", {}, el("dt", {}, term(name)), el("dd", {}, value));
  fill(byID("detail-head"), el("h2", {}, iv.label),
    note(`Interval ${iv.id}, ${onSome(run, iv) ? onSome(run, iv) + " processes" : "on " + count(iv.members, "process")}`,
      iv.up ? `, within ${iv.level > path.length ? "… › " : ""}${path.join(" › ")}` : ""),
    el("dl", { class: "headline" }, figure("wall time", seconds(iv.time)), figure("efficiency", percent(iv.efficiency)),
      figure("load balance", percent(iv.balance)), figure("communication efficiency", percent(iv.transfer)), figure("entered", count(iv.count, "time"))),
    iv.shared ? null : note("Its processes did not run it together, so idle time and imbalance are not defined."));
});

const unfolded = new Set();

function folding(name, title, content) {
  const toggle = event => paper.printing || unfolded[event.target.open ? "add" : "delete"](name);
  return el("details", { open: paper.printing || unfolded.has(name) ? "" : undefined, toggle }, el("summary", {}, title), content);
}

view("iv op", ({ run, iv, op }) => {
  const { times, operations, threads, devices = [], moreDevices } = iv.tables ?? {}, parts = [];
  const opOf = row => data.operations.indexOf(row.cells[0]);
  const pick = (row, words) => button("operation" + words, () => chooseOperation(opOf(row)), words, { class: "link", "aria-pressed": opOf(row) === op });
  if (iv.tables) {
    parts.push(el("h3", {}, "Collective operations, summed over ranks"),
      operations.rows.length ? laidOut("operations", operations, pick, row => opOf(row) === op ? "chosen" : undefined) : note("None in this interval."),
      operations.rows.length && run.stampMarks ? note(run.stampMarks) : null,
      threads.rows.length ? folding("threads", "Threads", laidOut("threads", threads)) : null,
      ...devices.map((device, i) => folding("device" + i, device.title, laidOut("device" + i, { ...device, title: "" }))),
      folding("times", "Every time figure", laidOut("times", times)));
  }
  if (!iv.packedRanks || !iv.tables || moreDevices) parts.push(note(`Some details did not fit this page; statdump --interval ${iv.id} shows them all.`));
  fill(byID("detail-tables"), parts);
});

// Choosing the chosen operation again lets go of it, and of any advice that implied it.
function chooseOperation(op) {
  change(op === chosen.op ? { op: undefined, interval: chosen.iv.id, advice: undefined } : { op });
}
