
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
    this.bins = Uint8Array.from(atob(bins ?? ""), character => character.charCodeAt(0));
    this.width = width;
  }

  each(from, to, visit) {
    const { bins, width } = this, { levels } = BinnedRow, last = Math.min(Math.floor(to / width), bins.length - 1);
    for (let i = Math.max(Math.floor(from / width), 0); i <= last; i++) {
      const operation = (bins[i] - 1) / levels | 0;
      if (bins[i]) visit(i * width, (i + 1) * width, operation, bins[i] / levels - operation);
    }
  }

  describe(run, time) {
    let found = null;
    this.each(time, time, (begin, end, operation, fullness) => {
      const share = (fullness > 1.5 / BinnedRow.levels ? "about " : "at most ") + Math.round(100 * Math.max(fullness, 0.03));
      found = { words: `${share}% of this bin, mostly ${run.timeline.operations[operation]}` };
    });
    return found;
  }
}

// Shader makes lines of pixels. A pixel has the colour of its main operation, and is
// as strong as calls fill it, so that short ones are not inflated.
class Shader {
  constructor(from, to, pixels, colours) {
    Object.assign(this, { from, to, colours: new Uint8Array(colours.flat()), line: new Uint8ClampedArray(4 * pixels) });
    const scale = pixels / (to - from), operations = colours.length;
    const byOperation = this.byOperation = new Float32Array(pixels * operations), total = this.total = new Float32Array(pixels);
    const main = this.main = new Uint8Array(pixels);
    this.add = (begin, end, operation, fullness) => {
      const left = begin > from ? (begin - from) * scale : 0, right = (end - from) * scale;
      for (let x = left < pixels ? left | 0 : pixels - 1; x <= right && x < pixels; x++) {
        const part = ((right < x + 1 ? right : x + 1) - (left > x ? left : x)) * fullness + 1e-6, at = x * operations;
        total[x] += part;
        if ((byOperation[at + operation] += part) > byOperation[at + main[x]]) main[x] = operation;
      }
    };
  }

  // shade returns the line for some rows. It is valid until the next call.
  shade(rows) {
    const { line, total, main, colours } = this;
    for (const array of [line, total, this.byOperation]) array.fill(0);
    for (const row of rows) row.each(this.from, this.to, this.add);
    for (let x = 0; x < total.length; x++) {
      if (!total[x]) continue;
      for (let channel = 0; channel < 3; channel++) line[4 * x + channel] = colours[3 * main[x] + channel];
      const lone = rows.length === 1 && !total[x - 1] && !total[x + 1]; // it would be too faint to find
      line[4 * x + 3] = Math.max(lone ? 190 : 0, 56 + 199 * total[x] / rows.length);
    }
    return line;
  }
}
