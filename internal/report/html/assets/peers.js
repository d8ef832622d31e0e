// Peers is one collective call on all its ranks: on each, the same in order among those of its kind in its interval.
class Peers {
  static reduction = 1; // its position among the operations

  constructor({ layers, data: timeline }, call) {
    const { bins, rows } = timeline;
    Object.assign(this, { timeline, call, byRow: new Map() });
    this.isStamped = call.layer === "calls";
    if (bins) return;
    this.isReduction = layers[call.layer][call.row].operationAt(call.index) === Peers.reduction;
    this.intervalID = layers[call.layer][call.row].intervalAt(call.index);
    // Some starts have no estimate, so they are counted by the flights that follow them.
    const layer = this.isStamped ? "calls" : "flights";
    const counted = layers[layer];
    const own = counted[call.row];
    const alike = own.alike(layers[call.layer][call.row], call.index);
    const order =
      call.layer === "starts" ? alike.findLastIndex(i => own.spanAt(i).begin === call.end) : alike.indexOf(call.index);
    for (let row = 0; row < counted.length && order >= 0; row++) {
      const theirs = counted[row].alike(own, alike[order]);
      const inStep =
        theirs.length === alike.length || rows[row].stopped !== undefined || rows[call.row].stopped !== undefined;
      if (!inStep || order >= theirs.length) continue;
      const peer = { row, layer, ...counted[row].spanAt(theirs[order]) };
      if (call.layer === "starts") Peers.takeStart(layers.starts[row], peer);
      this.byRow.set(row, peer);
    }
  }

  has({ row, layer, index }) {
    const own = this.byRow.get(row) ?? this.call;
    return own.row === row && own.layer === layer && own.index === index;
  }

  // takeStart turns a flight into the start before it, if that has an estimate.
  static takeStart(starts, flight) {
    const returned = flight.begin;
    starts.each(returned, returned, (begin, end, _, __, index) => {
      if (end === returned) Object.assign(flight, { layer: "starts", index, begin, end });
    });
  }

  // lateness says who entered last, as far as the stamps show it.
  lateness({ run }) {
    const calls = [...this.byRow.values()].sort((a, b) => a.begin - b.begin);
    const [first] = calls;
    const last = calls.at(-1);
    if (calls.length < 2) return "";
    const marked = `The chosen call is marked on ${count(calls.length, "rank")}.`;
    // Its stamps only show who left the start last, which is a rank that was waiting there.
    if (this.isReduction) {
      const unstamped = "Ranks wait for each other in the start of a reduction, and entering that is not stamped.";
      return `${marked} ${run.byID.get(this.intervalID)?.tables?.cameLast ?? unstamped}`;
    }
    if (!this.isStamped) return marked + " Entering a start is not stamped, so who came last is not known.";
    if (run.timeline.untrue) return marked + " A clock was wrong, so who came last is not known.";
    const clocks = hostOf(run, first.row) === hostOf(run, last.row) ? "" : ", by their hosts' clocks";
    const lag = seconds((last.begin - first.begin) / 1e9);
    return `${marked} Last to enter: ${rankName(run, last.row)}, ${lag} after rank ${first.row}${clocks}.`;
  }
}
