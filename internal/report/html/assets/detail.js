
let timesOpen = false;

// showDetail shows the chosen interval in full.
function showDetail(run, iv) {
  const panel = byID("detail"), path = [];
  for (let up = iv.up; up && path.length < 8; up = up.up) path.unshift(up.label);
  const figure = (name, value) => el("div", {}, el("dt", {}, term(name)), el("dd", {}, value));
  const parts = [
    el("h2", {}, iv.label),
    note(`Interval ${iv.id}, on ${count(iv.members, "process")}` + (iv.up ? `, within ${iv.level > path.length ? "… › " : ""}${path.join(" › ")}` : "")),
    el("dl", { class: "headline" }, figure("time", seconds(iv.time)), figure("efficiency", percent(iv.efficiency)),
      figure("load balance", percent(iv.balance)), figure("communication efficiency", percent(iv.transfer)), figure("entered", count(iv.count, "time"))),
  ];
  const add = (title, ...content) => parts.push(el("h3", {}, title), ...content);
  if (!iv.shared) parts.push(note("Its processes did not run it together, so idle and imbalance are 0 by definition."));
  if (iv.ranks) add("Ranks", ranksView(run, iv, panel.clientWidth - 42));
  if (iv.tables) {
    const { times, operations, threads, devices, moreDevices } = iv.tables;
    add("Collective operations", operations.rows.length ? table(operations) : note("None in this interval."));
    if (threads.rows.length) add("Threads", table(threads));
    if (devices) add("Devices", ...devices.map((t, i) => el("details", { open: i ? undefined : "" }, el("summary", {}, t.title), table({ ...t, title: "" }))));
    if (moreDevices) parts.push(note(`… and ${count(moreDevices, "more device")}.`));
    parts.push(el("details", { open: timesOpen ? "" : undefined, toggle: event => { timesOpen = event.target.open; } },
      el("summary", {}, "Every time figure"), table(times)));
  }
  if (!iv.ranks || !iv.tables || iv.tables.moreDevices || iv.tables.threads.more) {
    parts.push(note(`Some details did not fit this page; statdump --interval ${iv.id} shows them all.`));
  }
  panel.replaceChildren(...parts);
}
