// TimelineReader lets the pointer and the keyboard zoom a timeline, and read its calls.
class TimelineReader {
  static layers = ["starts", "calls", "flights"];

  constructor(timeline) {
    const { canvas } = (this.timeline = timeline);
    byID("zoom-in").onclick = () => this.zoom(0.5);
    byID("zoom-out").onclick = () => this.zoom(2);
    byID("zoom-reset").onclick = () => this.reset();
    byID("rank-range").onchange = event => this.setRanks(event.target);
    onKeys(canvas, event => this.actionFor(event));
    canvas.ondblclick = event => this.zoom(event.shiftKey ? 4 : 0.25, this.timeAt(event));
    canvas.onwheel = event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.timeAt(event), "wheel");
    };
    let grabbed = null;
    canvas.onpointerdown = event => {
      grabbed = { x: event.offsetX, from: timeline.from, moved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
      if (grabbed && Math.abs(grabbed.x - event.offsetX) > 3) grabbed.moved = true;
      if (!grabbed) this.point(event);
      else if (grabbed.moved) this.pan(grabbed.from + ((grabbed.x - event.offsetX) / timeline.width) * timeline.span);
    };
    canvas.onpointerup = event => {
      if (grabbed && !grabbed.moved) this.take(this.point(event));
      grabbed = null;
    };
    canvas.onpointerleave = () => this.describe();
    canvas.onpointercancel = () => {
      grabbed = null;
    };
  }

  timeAt(event) {
    return this.timeline.from + ((event.offsetX - Timeline.left) / this.timeline.width) * this.timeline.span;
  }
  reset() {
    change({ from: undefined, span: undefined, first: undefined, last: undefined });
  }

  pan(from, span = this.timeline.span, gesture = "pan") {
    change({ from: Math.round(clamp(from, 0, this.timeline.data.length - span)), span: Math.round(span) }, gesture);
  }

  zoom(factor, around, gesture = null) {
    const {
      from,
      span,
      shortest,
      data: { length },
    } = this.timeline;
    const next = clamp(span * factor, shortest, length);
    around ??= this.cursor?.begin > from && this.cursor.begin < from + span ? this.cursor.begin : from + span / 2;
    this.pan(around - ((around - from) * next) / span, next, gesture);
  }

  setRanks(input) {
    const end = chosen.run.processes - 1;
    const [, first, last = first] = (input.value.trim() || `0-${end}`).match(/^(\d+)(?:\s*[-–]\s*(\d+))?$/) ?? [];
    if (Number(first) <= Number(last) && Number(last) <= end) {
      change({ first: Number(first), last: Number(last) });
      this.showRanks();
    } else {
      input.setAttribute("aria-invalid", true);
      byID("range-error").textContent = `That is no rank or rising range within 0-${end}.`;
    }
  }

  showRanks() {
    byID("rank-range").value = this.timeline.ranks.join("-");
    byID("rank-range").removeAttribute("aria-invalid");
    byID("range-error").textContent = "";
  }

  // callsIn returns what some layers of a row hold between two times.
  callsIn(row, layers, from, to) {
    const calls = [];
    for (const layer of layers) {
      this.timeline.layers[layer][row].each(from, to, (begin, end, _, __, index) =>
        calls.push({ row, layer, index, begin, end }),
      );
    }
    return calls;
  }

  nameOf(firstRow, endRow) {
    const { ranksPerRow } = this.timeline.data;
    const first = firstRow * ranksPerRow;
    const last = Math.min(endRow * ranksPerRow, chosen.run.processes) - 1;
    return first === last ? rankName(chosen.run, first) : `ranks ${first}–${last}`;
  }

  say({ row, layer, index }, among = "") {
    byID("timeline-readout").textContent =
      `${among}${this.nameOf(row, row + 1)}: ${this.timeline.layers[layer][row].describe(chosen.run, layer, index)}.`;
  }

  // point reads the shortest call under the pointer, since that one is drawn on top.
  point(event) {
    const t = this.timeline;
    const line = Math.floor(event.offsetY / t.lineHeight);
    const time = this.timeAt(event);
    const slack = t.data.bins ? 0 : (2 * t.span) / t.width;
    if (!(line >= 0 && line < t.lines) || event.offsetX < Timeline.left) return undefined;
    const inFlight = t.flightHeight && event.offsetY % t.lineHeight > t.callHeight;
    const [first, end] = t.rowsOn(line);
    const who = this.nameOf(first, end);
    const calls = [];
    for (let row = first; row < end; row++) {
      calls.push(this.callsIn(row, inFlight ? ["flights"] : ["calls", "starts"], time - slack, time + slack));
    }
    const [call] = calls.flat().sort((a, b) => a.end - a.begin - (b.end - b.begin));
    const nothing =
      time > t.data.rows[first].stopped
        ? "not recorded"
        : inFlight
          ? "nothing in flight"
          : "no stamped call; computing, or the runtime's own work";
    const isChosen = call && this.peers?.has(call);
    byID("timeline-call").textContent = isChosen ? this.peers.lateness(chosen) : "";
    if (call) this.say(call, end - first > 1 ? `Of ${who}, ` : "");
    else byID("timeline-readout").textContent = `${who} at ${seconds(time / 1e9)}: ${nothing}.`;
    return call;
  }

  // followState puts the cursor on the call that the state names, or on a row that has none.
  followState() {
    const { row, call: index } = state;
    const layer = TimelineReader.layers[state.layer];
    const rows = this.timeline.layers[layer ?? "calls"];
    const key = [chosen.run.position, row, layer, index].join();
    if (key === this.key) return;
    const span = layer && rows[row]?.spanAt(index);
    const call = span?.end >= 0 ? { row, layer, ...span } : null;
    const peers = call && (this.peers?.timeline === this.timeline.data && this.peers.has(call) ? this.peers : null);
    Object.assign(this, {
      key,
      cursor: call ?? (rows[row] ? { row } : null),
      peers: call && (peers ?? new Peers(this.timeline, call)),
    });
  }

  // choose makes a call, or none, the chosen one, along with other changes of the state.
  choose(call, more = {}, gesture = null) {
    const layer = call?.layer && TimelineReader.layers.indexOf(call.layer);
    change({ row: call?.row, layer, call: call?.index, ...more }, gesture);
  }

  // take chooses a call with its interval. A click on nothing, or on the chosen call, releases it.
  take(call, mayRelease = true) {
    if (!call || (mayRelease && call.row === this.cursor?.row && this.peers?.has(call))) {
      this.choose(null);
      return;
    }
    const iv = chosen.run.byID.get(this.timeline.layers[call.layer][call.row].intervalAt(call.index));
    this.choose(call, iv && iv !== chosen.iv ? { interval: iv.id, advice: undefined } : {});
  }

  // step moves the cursor by calls along its row, or to another row: to the same call, or else the nearest.
  step(along, down) {
    if (down && this.peers?.byRow.size > 1) {
      this.stepToPeer(down);
      return;
    }
    const t = this.timeline;
    const { row: was = t.rowOf(chosen.rank ?? 0), begin = t.from, layer, index } = this.cursor ?? {};
    const row = clamp(was + (this.cursor ? down : 0), t.firstRow, t.endRow - 1);
    const calls = this.callsIn(row, ["starts", "calls"], 0, Infinity).sort((a, b) => a.begin - b.begin);
    const at = row === was ? calls.findIndex(call => call.layer === layer && call.index === index) : -1;
    const call =
      at >= 0
        ? (calls[at + along] ?? calls[at])
        : calls.reduce((a, b) => (Math.abs(b.begin - begin) < Math.abs(a.begin - begin) ? b : a), calls[0]);
    this.bringIntoView(call ?? { row });
    if (!call) byID("timeline-readout").textContent = `${this.nameOf(row, row + 1)}: no stamped call.`;
  }

  stepToPeer(down) {
    const { firstRow, endRow } = this.timeline;
    const rows = [...this.peers.byRow.keys()].filter(row => row >= firstRow && row < endRow);
    const row = rows[rows.indexOf(this.cursor.row) + down];
    this.bringIntoView(this.peers.byRow.get(row) ?? this.cursor);
  }

  bringIntoView(call) {
    const { from, span, data } = this.timeline;
    const isHidden = call.begin > from + span || call.end < from;
    const moved = { from: Math.round(clamp(call.begin - span / 2, 0, data.length - span)), span: Math.round(span) };
    this.choose(call, isHidden ? moved : {}, "call keys");
  }

  actionFor({ key, shiftKey }) {
    const { from, span } = this.timeline;
    const zoom = factor => () => this.zoom(factor, undefined, "zoom keys");
    const along = sign => (shiftKey ? () => this.pan(from + (sign * span) / 5) : () => this.step(sign, 0));
    return {
      "+": zoom(0.5),
      "=": zoom(0.5),
      "-": zoom(2),
      0: () => this.reset(),
      Enter: () => this.peers && this.take(this.cursor, false),
      Escape: () => this.choose(null),
      ArrowLeft: along(-1),
      ArrowRight: along(1),
      ArrowUp: () => this.step(0, -1),
      ArrowDown: () => this.step(0, 1),
    }[key];
  }

  // describe says which call is chosen, when the pointer is on no other.
  describe() {
    byID("timeline-readout").textContent = "Point at a call, or read them with the arrow keys.";
    byID("timeline-call").textContent = this.peers?.lateness(chosen) ?? "";
    if (this.peers) this.say(this.cursor);
  }

  // show adds the cursor to a picture that has just been drawn.
  show(context) {
    const t = this.timeline;
    this.showRanks();
    this.describe();
    if (!this.peers) return;
    const frame = ({ row, begin, end }, lineWidth) => {
      if (end < t.from || begin > t.from + t.span) return;
      Object.assign(context, { strokeStyle: cssValue("text"), lineWidth });
      context.strokeRect(t.xOf(begin) - 1, t.topOf(row), t.xOf(end) - t.xOf(begin) + 4, Math.max(t.lineHeight - 1, 1));
    };
    for (const peer of this.peers.byRow.values()) frame(peer, 1);
    frame(this.cursor, 2.5);
  }
}
