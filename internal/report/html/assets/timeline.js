// Timeline is the picture of collective calls.
class Timeline {
  static left = 72;
  static axis = 40;
  static tallest = 512;

  constructor() {
    this.canvas = byID("calls");
    this.reader = new TimelineReader(this);
    view("run", ({ run }) => this.start(run));
    view("iv advice rank op from span first last theme row layer call", () => this.draw());
  }

  start(run) {
    const { absent, bins, length, rows, notes } = (this.data = run.timeline);
    byID("timeline-parts").hidden = byID("timeline-controls").hidden = Boolean(absent);
    fill(
      byID("timeline-notes"),
      (absent ? [absent] : notes).map(words => note(words)),
    );
    const layer = name =>
      (rows ?? []).map(row => (bins ? new BinnedRow(row[name], length / bins) : new ExactRow(row[name])));
    this.layers = run.layers ??= { starts: layer("starts"), calls: layer("calls"), flights: layer("flights") };
  }

  // arrange reads the zoom from the state, and shares the height among its rows, several to a line if it must.
  arrange() {
    const { length, ranksPerRow, rows, bins } = this.data;
    const lastRank = chosen.run.processes - 1;
    this.shortest = Math.min(bins ? (32 * length) / bins : 2000, length);
    this.span = clamp(state.span ?? length, this.shortest, length);
    this.from = clamp(state.from ?? 0, 0, length - this.span);
    this.ranks = state.first <= state.last && state.last <= lastRank ? [state.first, state.last] : [0, lastRank];
    [this.firstRow, this.endRow] = this.ranks.map((rank, i) => Math.floor(rank / ranksPerRow) + i);
    this.perLine = Math.ceil((this.endRow - this.firstRow) / Timeline.tallest);
    this.lines = Math.ceil((this.endRow - this.firstRow) / this.perLine);
    this.lineHeight = Math.min(Math.floor(Timeline.tallest / this.lines), this.lines > 4 ? 26 : 40);
    this.flightHeight = rows.some(row => row.flights) && this.lineHeight >= 14 ? Math.round(this.lineHeight / 6) : 0;
    this.callHeight = this.lineHeight - (this.flightHeight ? this.flightHeight + 5 : this.lineHeight >= 4 ? 1 : 0);
    this.width = Math.max(widthFor(this.canvas) - Timeline.left - 1, 10);
  }

  rowsOn(line) {
    return [this.firstRow + line * this.perLine, Math.min(this.firstRow + (line + 1) * this.perLine, this.endRow)];
  }
  rowOf(rank) {
    return Math.floor(rank / this.data.ranksPerRow);
  }
  topOf(row) {
    return row >= this.firstRow && row < this.endRow
      ? Math.floor((row - this.firstRow) / this.perLine) * this.lineHeight
      : NaN;
  }
  xOf(time) {
    return Timeline.left + clamp((time - this.from) / this.span, 0, 1) * this.width;
  }

  draw() {
    if (this.data.absent) return;
    this.arrange();
    this.reader.followState();
    const height = this.lines * this.lineHeight;
    const context = prepare(this.canvas, Timeline.left + this.width + 1, height + Timeline.axis);
    this.drawRows(context);
    this.drawAxis(context, height);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.picture(height), Timeline.left, 0, this.width, height);
    this.reader.show(context);
    this.explain();
  }

  // Shading is the page's slowest step. So its picture is kept,
  // and for many lines of wide bins it is made narrow and stretched.
  picture(height) {
    const { run, iv, op, rank, theme } = chosen;
    const { bins, length } = this.data;
    const subject = [run.position, bins || iv.id, op, rank, this.from, this.span, this.ranks, this.width, theme].join();
    if (subject !== this.shaded?.subject) {
      const width = Math.ceil(
        bins && this.lineHeight < 4 ? clamp((bins * this.span) / length, this.width / 3, this.width) : this.width,
      );
      this.shaded = { subject, canvas: el("canvas", { width, height }) };
      this.shaded.canvas.getContext("2d").putImageData(this.shade(width, height), 0, 0);
    }
    return this.shaded.canvas;
  }

  shade(width, height) {
    const { run, iv, op, rank } = chosen;
    const within = new Set([iv.id]);
    const byInterval = iv.up && !this.data.bins;
    for (const each of byInterval ? run.intervals : []) if (within.has(each.parent)) within.add(each.id);
    const shader = new Shader(this.from, this.span, width, height, [
      ...data.operations.map((_, i) => channels("op" + i)),
      channels("faded"),
    ]);
    const asBars = this.data.bins && this.callHeight >= 8;
    for (let line = 0; line < this.lines; line++) {
      const [first, end] = this.rowsOn(line);
      const top = line * this.lineHeight;
      const paint = (layer, offset, thickness, style) => {
        const rows = this.layers[layer].slice(first, end);
        shader.measure(
          rows,
          (position, operation, index) =>
            (op ?? operation) === operation &&
            (rank === undefined || this.rowOf(rank) === first + position) &&
            (!byInterval || within.has(rows[position].intervalAt(index))),
        );
        shader.paint(top + offset, thickness, style);
      };
      paint("starts", 0, this.callHeight, { asBars, hatched: true });
      paint("calls", 0, this.callHeight, { asBars });
      if (this.flightHeight) paint("flights", this.callHeight + 1, this.flightHeight, {});
    }
    return shader.image;
  }

  drawRows(context) {
    const [ink, page, quiet, unknown, alarm] = ["text", "page", "quiet", "warning", "alarm"].map(cssValue);
    const every = 2 ** Math.ceil(Math.log2(Math.max(16 / this.lineHeight, 1)));
    const box = (colour, ...place) => Object.assign(context, { fillStyle: colour }).fillRect(...place);
    context.textAlign = "right";
    for (let line = 0; line < this.lines; line++) {
      const [first, end] = this.rowsOn(line);
      const top = line * this.lineHeight;
      const stopped = Math.min(...this.data.rows.slice(first, end).map(row => row.stopped ?? Infinity));
      const x = this.xOf(stopped);
      const rest = Timeline.left + this.width - x;
      box(page, Timeline.left, top, this.width, this.callHeight);
      if (rest > 0) {
        box(unknown, x, top, rest, this.callHeight);
        box(alarm, x + 4, top, 2, this.callHeight);
      }
      context.fillStyle = quiet;
      if (rest > 90 && this.callHeight >= 12) context.fillText("not recorded", x + rest - 6, top + this.callHeight / 2);
      if (line % every === 0) {
        context.fillText(
          "rank " + first * this.data.ranksPerRow,
          Timeline.left - 8,
          top + Math.max(this.callHeight / 2, 7),
        );
      }
    }
    for (const rank of chosen.rank === undefined ? chosen.named : [chosen.rank]) {
      box(ink, Timeline.left - 6, this.topOf(this.rowOf(rank)) + this.callHeight / 2 - 2, 4, 4);
    }
  }

  drawAxis(context, height) {
    const rough = this.span / Math.max(this.width / 110, 1);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].find(factor => factor * power >= rough) * power;
    const unit = unitFor(Math.min((this.from + this.span) / 1e9, 1));
    Object.assign(context, { textAlign: "center", fillStyle: cssValue("quiet") });
    for (
      let tick = Math.ceil(this.from / step), left = 40;
      left && tick * step <= this.from + this.span;
      tick++, left--
    ) {
      const x = Math.round(this.xOf(tick * step));
      context.fillRect(x, height, 1, 5);
      if (x < Timeline.left + this.width - 30) {
        context.fillText(moment((tick * step) / 1e9, step / 1e9, unit), x, height + 14);
      }
    }
    context.fillText("time since the first stamp", Timeline.left + this.width / 2, height + 32);
  }

  explain() {
    const { iv, op, rank } = chosen;
    const { bins, ranksPerRow, rows } = this.data;
    const together = this.perLine * ranksPerRow;
    const picks = [
      op !== undefined && "of " + data.operations[op],
      iv.up && !bins && "in " + iv.short,
      rank !== undefined && "on rank " + rank,
    ].filter(Boolean);
    fill(
      byID("timeline-legend"),
      data.operations.map((name, i) =>
        el(
          "li",
          {},
          button("op" + i, () => chooseOperation(i), [el("i", { style: `background: var(--op${i})` }), name], {
            class: "plain",
            "aria-pressed": i === op,
          }),
        ),
      ),
      rows.some(row => row.starts) ? el("li", {}, el("i", { class: "hatched" }), "in a start, by estimate") : null,
      this.flightHeight ? el("li", {}, "thin track: ", term("in flight")) : null,
    );
    fill(
      byID("timeline-view"),
      `Showing ${seconds(this.span / 1e9)} from ${seconds(this.from / 1e9)}`,
      together > 1 ? `, with ${together} ranks to a line. ` : ". ",
      iv.up && bins ? "Bins cannot be picked out by interval. " : "",
      picks.length ? `The calls ${picks.join(", ")} are in colour, and the others grey. ` : "",
      picks.length
        ? button(
            "unpick",
            () => change({ interval: undefined, advice: undefined, op: undefined, rank: undefined }),
            "Colour all",
          )
        : null,
      " ",
      this.reader.peers
        ? button("release", () => this.reader.choose(null), "Release the call", { class: "link" }) : null,
    );
  }
}
