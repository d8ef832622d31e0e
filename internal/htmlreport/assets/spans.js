
// The rows of a timeline, exact or binned, in nanoseconds. timeline.go describes their data.

const operationOf = kind => (kind - 1) >> 2;

class ExactRow {
  constructor({ spans }) { this.spans = spans ?? []; }

  // each calls visit(begin, end, operation, fullness) for what lies between two times.
  each(from, to, visit) {
    for (let i = 0, s = this.spans; i < s.length; i += 4) {
      const end = s[i] + Math.max(s[i + 1], 0);
      if (end >= from && s[i] <= to) visit(s[i], end, operationOf(s[i + 2]), 1);
    }
  }

  // describe says what is at a time, give or take slack.
  describe(run, time, slack) {
    let found = null;
    for (let i = 0, s = this.spans; i < s.length; i += 4) {
      if (s[i] <= time + slack && s[i] + Math.max(s[i + 1], 0) >= time - slack) found = s.slice(i, i + 4);
    }
    if (!found) return null;
    const [, duration, kind, id] = found, interval = run.byID.get(id);
    return { interval, words: `${run.timeline.kinds[kind]}, ${duration < 0 ? "no return recorded" : seconds(duration / 1e9)}, in ${interval?.label ?? "interval " + id}` };
  }
}

class BinnedRow {
  static levels = 50;

  constructor({ bins }, width) {
    this.bins = atob(bins ?? "");
    this.width = width;
  }

  each(from, to, visit) {
    const last = Math.min(Math.floor(to / this.width), this.bins.length - 1);
    for (let i = Math.max(Math.floor(from / this.width), 0); i <= last; i++) {
      const code = this.bins.charCodeAt(i) - 1;
      if (code >= 0) visit(i * this.width, (i + 1) * this.width, Math.floor(code / BinnedRow.levels), (code % BinnedRow.levels + 1) / BinnedRow.levels);
    }
  }

  describe(run, time) {
    let found = null;
    this.each(time, time, (begin, end, operation, fullness) => {
      const share = (fullness > 1 / BinnedRow.levels ? "about " : "at most ") + Math.round(100 * Math.max(fullness, 0.03));
      found = { words: `${share}% of this bin, mostly ${run.timeline.operations[operation]}` };
    });
    return found;
  }
}

// shade returns a line of pixels for some rows. A pixel has the colour of its main
// operation, and is as strong as calls fill it, so that short ones are not inflated.
function shade(rows, from, to, pixels, colours) {
  const filled = new Float32Array(pixels * colours.length), scale = pixels / (to - from);
  for (const row of rows) {
    row.each(from, to, (begin, end, operation, fullness) => {
      const left = Math.max((begin - from) * scale, 0), right = Math.min((end - from) * scale, pixels);
      for (let x = Math.min(Math.floor(left), pixels - 1); x <= right && x < pixels; x++) {
        filled[x * colours.length + operation] += Math.max(Math.min(right, x + 1) - Math.max(left, x), 1e-6) * fullness;
      }
    });
  }
  const line = new Uint8ClampedArray(4 * pixels);
  for (let x = 0; x < pixels; x++) {
    let main = 0, total = 0;
    for (let operation = 0, at = x * colours.length; operation < colours.length; operation++) {
      total += filled[at + operation];
      if (filled[at + operation] > filled[at + main]) main = operation;
    }
    if (!total) continue;
    line.set(colours[main], 4 * x);
    line[4 * x + 3] = 56 + 199 * total / rows.length;
  }
  // A lone short call would be too faint to find.
  for (let at = 3; at < line.length && rows.length === 1; at += 4) {
    if (line[at] && !line[at - 4] && !line[at + 4]) line[at] = Math.max(line[at], 190);
  }
  return line;
}
