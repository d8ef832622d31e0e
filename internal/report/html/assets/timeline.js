
// Timeline is the zoomable picture of collective calls.
class Timeline {
  static left = 76;
  static axis = 40;
  static tallest = 512;

  constructor(run, choose) {
    const data = run.timeline, section = byID("timeline");
    Object.assign(this, { run, data, choose, canvas: section.querySelector("canvas") });
    for (const part of section.querySelectorAll(".controls")) part.hidden = Boolean(data.absent);
    if (data.absent) {
      byID("timeline-note").textContent = data.absent[0].toUpperCase() + data.absent.slice(1) + ".";
      return;
    }
    const rows = list => (list ?? []).map(row => data.bins ? new BinnedRow(row, data.length / data.bins) : new ExactRow(row));
    this.calls = rows(data.calls);
    this.flights = rows(data.flights);
    section.querySelector(".legend").replaceChildren(
      ...data.operations.map((name, i) => el("li", {}, el("i", { style: `background: var(--op${i})` }), term(name))),
      el("li", { id: "flight-legend" }, "Thin track: ", term("in flight")));
    this.listen();
    this.reset();
  }

  listen() {
    const { canvas } = this;
    byID("zoom-in").onclick = () => this.zoom(0.5);
    byID("zoom-out").onclick = () => this.zoom(2);
    byID("zoom-reset").onclick = () => this.reset();
    byID("first-rank").oninput = byID("last-rank").oninput = () => this.draw();
    canvas.ondblclick = event => this.zoom(event.shiftKey ? 4 : 0.25, this.timeAt(event));
    canvas.onwheel = event => {
      if (!event.ctrlKey && !event.metaKey && document.activeElement !== canvas) return;
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.timeAt(event));
    };
    canvas.onkeydown = event => {
      const pan = share => () => this.setView(this.from + share * this.span, this.span), zoomIn = () => this.zoom(0.5);
      const action = { "+": zoomIn, "=": zoomIn, "-": () => this.zoom(2), 0: () => this.reset(), ArrowLeft: pan(-0.2), ArrowRight: pan(0.2) }[event.key];
      if (!action || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    };
    let grabbed = null;
    canvas.onpointerdown = event => {
      grabbed = { x: event.offsetX, from: this.from };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => grabbed ? this.setView(grabbed.from + (grabbed.x - event.offsetX) / this.width * this.span, this.span) : this.point(event);
    canvas.onpointerup = event => {
      const interval = grabbed && Math.abs(grabbed.x - event.offsetX) < 3 && this.point(event)?.interval;
      if (interval) this.choose(interval);
      grabbed = null;
    };
    canvas.onpointercancel = () => { grabbed = null; };
  }

  reset() {
    byID("first-rank").value = 0;
    byID("first-rank").max = byID("last-rank").max = byID("last-rank").value = this.run.processes - 1;
    this.setView(0, this.data.length);
  }

  zoom(factor, around = this.from + this.span / 2) {
    const { length, bins } = this.data, span = clamp(this.span * factor, Math.min(bins ? 16 * length / bins : 2000, length), length);
    this.setView(around - (around - this.from) * span / this.span, span);
  }

  setView(from, span) {
    this.span = span;
    this.from = clamp(from, 0, this.data.length - span);
    byID("timeline-readout").textContent = `Showing ${seconds(span / 1e9)} from ${seconds(this.from / 1e9)}.`;
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  timeAt(event) { return this.from + (event.offsetX - Timeline.left) / this.width * this.span; }

  // arrange shares the height among the chosen rows, several to a line if it must.
  arrange() {
    const rowOf = (id, otherwise) => Math.floor(clamp(parseInt(byID(id).value || otherwise), 0, this.run.processes - 1) / this.data.ranksPerRow);
    this.firstRow = rowOf("first-rank", 0);
    this.endRow = Math.max(rowOf("last-rank", this.run.processes), this.firstRow) + 1;
    this.perLine = Math.ceil((this.endRow - this.firstRow) / Timeline.tallest);
    this.lines = Math.ceil((this.endRow - this.firstRow) / this.perLine);
    this.lineHeight = Math.min(Math.floor(Timeline.tallest / this.lines), this.lines > 4 ? 26 : 40);
    this.flightHeight = this.flights.length && this.lineHeight >= 14 ? Math.round(this.lineHeight / 6) : 0;
    this.callHeight = this.lineHeight - (this.flightHeight ? this.flightHeight + 5 : this.lineHeight >= 4 ? 1 : 0);
    this.width = Math.max(Math.floor(this.canvas.clientWidth) - Timeline.left - 1, 10);
  }

  draw() {
    if (this.data.absent) return;
    this.arrange();
    const height = this.lines * this.lineHeight, image = new ImageData(this.width, height);
    const shader = new Shader(this.from, this.from + this.span, this.width, this.data.operations.map((_, i) => channels("op" + i)));
    const paint = (rows, line, top, thickness) => {
      const first = this.firstRow + line * this.perLine;
      const pixels = shader.shade(rows.slice(first, Math.min(first + this.perLine, this.endRow)));
      for (let y = 0; y < thickness; y++) image.data.set(pixels, (line * this.lineHeight + top + y) * pixels.length);
    };
    for (let line = 0; line < this.lines; line++) {
      paint(this.calls, line, 0, this.callHeight);
      if (this.flightHeight) paint(this.flights, line, this.callHeight + 1, this.flightHeight);
    }
    const picture = el("canvas", { width: this.width, height });
    picture.getContext("2d").putImageData(image, 0, 0);
    const context = prepare(this.canvas, this.canvas.clientWidth, height + Timeline.axis);
    this.drawAxes(context, height);
    context.imageSmoothingEnabled = false;
    context.drawImage(picture, Timeline.left, 0);
    this.explain();
  }

  drawAxes(context, height) {
    const page = cssValue("page"), quiet = cssValue("quiet");
    context.textAlign = "right";
    for (let line = 0, every = 2 ** Math.ceil(Math.log2(Math.max(16 / this.lineHeight, 1))); line < this.lines; line++) {
      context.fillStyle = page;
      context.fillRect(Timeline.left, line * this.lineHeight, this.width, this.callHeight);
      context.fillStyle = quiet;
      if (line % every === 0) context.fillText("rank " + this.ranksOn(line)[0], Timeline.left - 6, line * this.lineHeight + Math.max(this.callHeight / 2, 7));
    }
    const rough = this.span / Math.max(this.width / 110, 1), power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].find(factor => factor * power >= rough) * power, [scale, unit] = unitFor((this.from + this.span) / 1e9);
    const decimals = clamp(-Math.floor(Math.log10(step * scale / 1e9) + 1e-9), 0, 9);
    context.textAlign = "center";
    for (let tick = Math.ceil(this.from / step), left = 40; left && tick * step <= this.from + this.span; tick++, left--) {
      const x = Timeline.left + Math.round((tick * step - this.from) / this.span * this.width);
      context.fillRect(x, height, 1, 5);
      if (x < Timeline.left + this.width - 30) context.fillText((tick * step * scale / 1e9).toFixed(decimals) + unit, x, height + 14);
    }
    context.fillText("time since the first record", Timeline.left + this.width / 2, height + 32);
  }

  ranksOn(line) {
    const first = this.firstRow + line * this.perLine, end = Math.min(first + this.perLine, this.endRow);
    return [first * this.data.ranksPerRow, Math.min(end * this.data.ranksPerRow, this.run.processes) - 1];
  }

  explain() {
    const { bins, length, records, ranksPerRow } = this.data, together = this.perLine * ranksPerRow;
    byID("flight-legend").hidden = !this.flightHeight;
    byID("timeline-note").textContent = count(records, "record") +
      (bins ? `, binned into ${count(bins, "step")} of ${seconds(length / bins / 1e9)}; statconv --to trace keeps every call.` : "; every call is drawn.") +
      (together > 1 ? ` Ranks are binned, ${together} to a line.` : "");
  }

  point(event) {
    const line = Math.floor(event.offsetY / this.lineHeight), time = this.timeAt(event);
    if (!(line >= 0 && line < this.lines) || event.offsetX < Timeline.left) return null;
    const inFlight = this.flightHeight && event.offsetY % this.lineHeight > this.callHeight, row = this.firstRow + line * this.perLine;
    const found = (inFlight ? this.flights : this.calls)[row].describe(this.run, time, this.span / this.width);
    const first = this.ranksOn(line)[0], last = Math.min(first + this.data.ranksPerRow, this.run.processes) - 1;
    const who = first === last ? rankName(this.run, first) : `ranks ${first}–${last}`;
    byID("timeline-readout").textContent = `${who} at ${seconds(time / 1e9)}: ${found?.words ?? (inFlight ? "nothing in flight" : "no call")}`;
    return found;
  }
}
