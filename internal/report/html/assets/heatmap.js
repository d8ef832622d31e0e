// HeatMap shows one figure of many ranks, laid out as the processor grid.
class HeatMap {
  static fewestRanks = 8;

  constructor(say) {
    const canvas = (this.canvas = byID("heat-map"));
    const rankAt = ({ offsetX: x, offsetY: y }) => {
      const { columns, rows, cellWidth, cellHeight } = this;
      const across = Math.floor(x / cellWidth);
      const column = across % (columns + 1);
      const rank =
        (Math.floor(across / (columns + 1)) * rows + Math.min(Math.floor(y / cellHeight), rows - 1)) * columns + column;
      return column < columns && rank >= 0 && rank < chosen.run.processes ? rank : undefined;
    };
    canvas.onpointermove = event => say(rankAt(event) ?? chosen.rank);
    canvas.onpointerleave = () => say(chosen.rank);
    canvas.onclick = event => change({ rank: rankAt(event) === chosen.rank ? undefined : rankAt(event) });
    onKeys(canvas, ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns }[key];
      const next = (chosen.rank ?? -step) + step;
      if (key === "Escape") return () => change({ rank: undefined });
      return step && (() => next >= 0 && next < chosen.run.processes && change({ rank: next }, "heat map keys"));
    });
  }

  // arrange puts the grid's last dimension across, and cuts a tall grid into panels side by side.
  arrange({ grid, processes }) {
    const sizes = (grid ?? []).filter(size => size > 1);
    const isGrid = sizes.length > 1 && sizes.reduce((a, b) => a * b) === processes && sizes.at(-1) <= 128;
    const columns = isGrid ? sizes.at(-1) : processes <= 16 ? processes : 2 ** Math.ceil(Math.log2(processes) / 2);
    const all = Math.ceil(processes / columns);
    const plane = isGrid && sizes.length > 2 ? sizes.at(-2) : 1;
    const wanted = all <= 16 ? (plane > 1 ? plane : all) : Math.sqrt(all * (columns + 1) * 0.6);
    const rows = Math.min(wanted >= plane ? plane * Math.ceil(wanted / plane) : Math.ceil(wanted), all);
    const panels = all <= 2 * columns && plane === 1 ? 1 : Math.ceil(all / rows);
    const across = panels * (columns + 1) - 1;
    Object.assign(this, { columns, rows: panels === 1 ? all : rows, across });
    this.cellWidth = Math.min(widthFor(this.canvas) / across, 56);
    this.cellHeight = Math.min(384 / this.rows, 28);
    return (
      (isGrid ? `The ${grid.join("×")} grid, its last dimension across` : `Ranks in rows of ${columns}`) +
      (panels > 1 ? `, in ${panels} panels.` : ".")
    );
  }

  box(rank) {
    const row = Math.floor(rank / this.columns);
    const column = Math.floor(row / this.rows) * (this.columns + 1) + (rank % this.columns);
    return [column * this.cellWidth, (row % this.rows) * this.cellHeight, this.cellWidth, this.cellHeight];
  }

  // The scale starts at 0 and spans a fair part of the interval's time, so that a trifle looks like one.
  draw(numbers, values) {
    const { run, iv, figure, named, rank } = chosen;
    const top = values.reduce((most, v) => (Number.isFinite(v) ? Math.max(most, v) : most), iv.time / 4);
    const layout = this.arrange(run);
    const context = prepare(this.canvas, this.across * this.cellWidth, this.rows * this.cellHeight);
    const roomy = Math.min(this.cellWidth, this.cellHeight) >= 5;
    const gap = roomy ? 1 : 0;
    const parted = roomy && run.hosts?.names.length > 1 && run.hosts.names.length < run.processes;
    const timeRamp = stopsOf("time"); // the most time stands out the most in either theme
    context.textAlign = "center";
    numbers.forEach((each, i) => {
      const [x, y, width, height] = parted ? this.boxApart(each) : this.box(each);
      const { fill: colour, ink } = ramp(timeRamp, values[i] / top);
      context.fillStyle = colour;
      context.fillRect(x, y, width - gap, height - gap);
      context.fillStyle = ink;
      if (this.cellWidth >= 28 && this.cellHeight >= 14) {
        context.fillText(named.has(each) ? `•${each}` : each, x + width / 2, y + height / 2);
      } else if (named.has(each)) context.fillRect(x + width / 2 - 2, y + height / 2 - 2, 3, 3);
    });
    Object.assign(context, { strokeStyle: cssValue("serial"), lineWidth: 3 });
    if (rank !== undefined) context.strokeRect(...this.box(rank));
    fill(
      byID("heat-legend"),
      el("li", {}, term(figure), " 0 s ", el("i", { class: "ramp" }), " " + seconds(top)),
      el(
        "li",
        { class: "note" },
        layout,
        parted ? " Wide gaps part the hosts." : "",
        named.size ? ` • marks the ranks that item ${chosen.item + 1} of the advice names.` : "",
      ),
    );
  }

  // boxApart draws back from neighbours on other hosts. With gaps cleared afterwards, Chromium prints a blank.
  boxApart(rank) {
    const { byRank } = chosen.run.hosts;
    const [x, y, width, height] = this.box(rank);
    const inset = Math.min(width, height) >= 16 ? 3 : 1;
    const column = rank % this.columns;
    const row = Math.floor(rank / this.columns) % this.rows;
    const from = (step, isThere) => (isThere && (byRank[rank + step] ?? byRank[rank]) !== byRank[rank] ? inset : 0);
    const left = from(-1, column > 0);
    const right = from(1, column < this.columns - 1);
    const top = from(-this.columns, row > 0);
    const bottom = from(this.columns, row < this.rows - 1);
    return [x + left, y + top, width - left - right, height - top - bottom];
  }
}
