// The rows of a timeline, exact or binned, in nanoseconds. timeline.go describes their data.
// Their each calls see(begin, end, operation, fullness, index) for what lies between two times.

class ExactRow {
  constructor(packed) {
    const bytes = bytesOf(packed);
    const spans = (this.spans = []);
    for (let at = 0, begin = 0; at < bytes.length;) {
      let value = 0;
      for (let weight = 1, more = true; more && at < bytes.length; weight *= 128, at++) {
        value += (bytes[at] & 127) * weight;
        more = bytes[at] > 127;
      }
      spans.push(spans.length % 4 ? value : (begin += value));
    }
  }

  each(from, to, see) {
    for (let i = 0, s = this.spans; i < s.length && s[i] <= to; i += 4) {
      if (s[i] + s[i + 1] >= from) see(s[i], s[i] + s[i + 1], this.operationAt(i), 1, i);
    }
  }

  operationAt(index) {
    return ((this.spans[index + 2] % 64) - 1) >> 2;
  }

  intervalAt(index) {
    return this.spans[index + 3];
  }

  // alike returns the indexes of the spans that have the kind and the interval of one in some row.
  alike(row, index) {
    const { spans } = this;
    const [, , kind, id] = row.spans.slice(index, index + 4);
    const found = [];
    for (let i = 0; i < spans.length; i += 4) if (spans[i + 2] % 64 === kind % 64 && spans[i + 3] === id) found.push(i);
    return found;
  }

  spanAt(index) {
    if (index % 4) return undefined; // an address may name anything
    return { index, begin: this.spans[index], end: this.spans[index] + this.spans[index + 1] };
  }

  describe(run, layer, index) {
    const [begin, duration, kind, id] = this.spans.slice(index, index + 4);
    const name = data.kinds[kind % 64];
    const length = seconds(duration / 1e9);
    const at = time => moment(time / 1e9, 1e-6);
    const place = run.byID.get(id)?.label ?? "interval " + id;
    if (layer === "starts") {
      const returned = `the start of ${data.operations[(kind - 1) >> 2]} returned at ${at(begin + duration)}`;
      return `${returned}, in ${place}. Its entry is not stamped: ${length} is an estimate`;
    }
    return `${name} from ${at(begin)}, ${kind >= 64 ? "no return recorded" : "for " + length}, in ${place}`;
  }
}

class BinnedRow {
  static levels = 50;

  constructor(packed, width) {
    Object.assign(this, { bins: bytesOf(packed), width });
  }

  spanAt(index) {
    return this.bins[index] ? { index, begin: index * this.width, end: (index + 1) * this.width } : undefined;
  }

  each(from, to, see) {
    const { bins, width } = this;
    const { levels } = BinnedRow;
    const last = Math.min(Math.floor(to / width), bins.length - 1);
    for (let i = Math.max(Math.floor(from / width), 0); i <= last; i++) {
      const operation = ((bins[i] - 1) / levels) | 0;
      if (bins[i]) see(i * width, (i + 1) * width, operation, bins[i] / levels - operation, i);
    }
  }

  intervalAt() {
    return undefined;
  }

  describe(run, layer, index) {
    const { bins, width } = this;
    const { levels } = BinnedRow;
    const level = ((bins[index] - 1) % levels) + 1;
    const what = { calls: "in calls", starts: "in starts, by estimate", flights: "in flight" }[layer];
    const bin = `a bin of ${seconds(width / 1e9)} from ${moment((index * width) / 1e9, width / 1e10)}`;
    const share = level > 1 ? "about " + (100 * level) / levels : "at most 3";
    return `${bin}, not one call: ${share}% ${what}, mostly ${data.operations[((bins[index] - 1) / levels) | 0]}`;
  }
}
