
// An interval's ranks: a bar each, and a heat map when they are many.

const mostBars = 32, fewestInHeatMap = 16;
let heatMetric = "lost";

function ranksView(run, iv, width) {
  const members = iv.ranks.rank.map((_, i) => {
    const member = Object.fromEntries(Object.entries(iv.ranks).map(([key, column]) => [key, column[i]]));
    return { ...member, lost: lostOf(member) };
  });
  if (members.length < fewestInHeatMap) return rankBars(run, iv, members);

  const view = el("div");
  const render = () => {
    const top = [...members].sort((a, b) => b[heatMetric] - a[heatMetric]).slice(0, 10);
    view.replaceChildren(...heatMap(run, members, width), ...members.length <= mostBars ? [rankBars(run, iv, members)] :
      [note(`The 10 of ${count(members.length, "rank")} with the largest figure:`), rankBars(run, iv, top)]);
  };
  const chooser = el("select", { change: () => { heatMetric = chooser.value; render(); } }, ["lost", "time", ...causes].map(name => el("option", {}, name)));
  chooser.value = heatMetric;
  render();
  return el("div", {}, el("p", {}, el("label", {}, "Heat map of ", chooser)), view);
}

function rankBars(run, iv, members) {
  const heading = (name, side) => el("th", { scope: "col", class: side }, term(name));
  const row = m => {
    const host = hostOf(run, m.rank);
    return el("tr", {}, el("td", {}, String(m.rank)), el("td", { class: "left host", title: host }, host),
      el("td", {}, seconds(m.time)), el("td", {}, seconds(m.lost)), el("td", { class: "wide" }, bar(m, iv.time)));
  };
  return el("div", { class: "scroll" }, el("table", { id: "ranks" },
    el("thead", {}, el("tr", {}, heading("rank"), heading("host", "left"), heading("time"), heading("lost"), heading("by cause", "left"))),
    el("tbody", {}, members.map(row))));
}

// gridShape lays the ranks out as the processor grid, its last dimension across.
function gridShape(run) {
  const grid = (run.grid ?? []).filter(size => size > 1);
  if (grid.length > 1 && grid.reduce((a, b) => a * b) === run.processes) {
    return { columns: grid[grid.length - 1], words: `The ${run.grid.join("×")} processor grid, its last dimension across; rank 0 is at the top left.` };
  }
  const columns = 2 ** Math.ceil(Math.log2(run.processes) / 2);
  return { columns, words: `The ranks in rows of ${columns}, from the top left.` };
}

function heatMap(run, members, room) {
  const { columns, words } = gridShape(run), rows = Math.ceil(run.processes / columns);
  const cellWidth = Math.min(room / columns, 56), cellHeight = Math.min(384 / rows, 32);
  const byRank = new Map(members.map(m => [m.rank, m])), values = members.map(m => m[heatMetric]).filter(Number.isFinite);
  const least = values.reduce((a, b) => Math.min(a, b), Infinity), most = values.reduce((a, b) => Math.max(a, b), -Infinity);
  const canvas = el("canvas", { id: "heat-map", tabindex: 0, role: "img", "aria-label": "Heat map of the ranks. The arrow keys move among them." });
  const readout = el("p", { class: "readout", role: "status" }, "Point at a rank, or use the arrow keys.");
  canvas.style.width = columns * cellWidth + "px";

  let cursor = -1;
  const draw = () => {
    const context = prepare(canvas, columns * cellWidth, rows * cellHeight), gap = Math.min(cellWidth, cellHeight) >= 5 ? 1 : 0;
    const box = rank => [rank % columns * cellWidth, Math.floor(rank / columns) * cellHeight, cellWidth - gap, cellHeight - gap];
    context.textAlign = "center";
    for (const m of members) {
      const [x, y, width, height] = box(m.rank);
      context.fillStyle = ramp(((m[heatMetric] ?? NaN) - least) / (most - least || 1));
      context.fillRect(x, y, width, height);
      context.fillStyle = "#1b1f24";
      if (width >= 30 && height >= 14) context.fillText(m.rank, x + width / 2, y + height / 2);
    }
    context.strokeStyle = cssValue("accent");
    context.lineWidth = 2;
    if (cursor >= 0) context.strokeRect(...box(cursor));
  };
  const point = rank => {
    if (rank === cursor) return;
    cursor = clamp(rank, 0, run.processes - 1);
    const m = byRank.get(cursor);
    readout.textContent = `${rankName(run, cursor)}: ${m ? `${heatMetric} ${seconds(m[heatMetric])}` : "not in this interval"}`;
    draw();
  };
  canvas.onpointermove = event => point(Math.floor(event.offsetY / cellHeight) * columns + Math.floor(event.offsetX / cellWidth));
  canvas.onkeydown = event => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step) return;
    event.preventDefault();
    point(cursor < 0 ? 0 : cursor + step);
  };
  draw();
  return [canvas, el("ul", { class: "legend" }, el("li", {}, term(heatMetric), ` ${seconds(least)} `, el("i", { class: "ramp" }), ` ${seconds(most)}`),
    el("li", { class: "note" }, words)), readout];
}
