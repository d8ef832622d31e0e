// Shader turns rows into lines of pixels. Where calls are few, each gets two pixels or more, and
// short ones lie on top. Where they are many, a pixel has the colour of its main operation, and is
// as strong as calls fill it, so that they are not inflated. What is not picked has the last colour.
class Shader {
  constructor(from, span, width, height, colours) {
    Object.assign(this, {
      from,
      span,
      width,
      colours,
      image: new ImageData(width, height),
      weights: new Float32Array(width * colours.length),
      fullness: new Float32Array(width),
      main: new Uint8Array(width),
    });
  }

  // measure takes rows, and isPicked(row's position, operation, index).
  measure(rows, isPicked) {
    const { from, span, width, weights, fullness, main } = this;
    const scale = width / span;
    const kinds = this.colours.length;
    const share = 1 / rows.length;
    let calls = 0;
    for (const row of rows) if (row instanceof ExactRow) row.each(from, from + span, () => calls++);
    const few = rows[0] instanceof ExactRow && calls <= (rows.length * width) / 3;
    for (const array of [weights, fullness]) array.fill(0);
    rows.forEach((row, position) =>
      row.each(from, from + span, (begin, end, operation, level, index) => {
        const left = Math.min(begin > from ? (begin - from) * scale : 0, width - (few ? 2 : 1e-3));
        const length = (end - from) * scale - left;
        const picked = isPicked(position, operation, index);
        const colour = picked ? operation : kinds - 1;
        const right = left + Math.max(length, few ? 2 : 1e-4);
        const weight = (picked ? 1 : 1e-6) * (few ? 1 + 1 / (Math.max(length, 0) + 0.1) : 1);
        for (let x = left | 0; x < right && x < width; x++) {
          const part = few ? 1 : ((right < x + 1 ? right : x + 1) - (left > x ? left : x)) * level;
          const at = x * kinds;
          fullness[x] += part * share;
          if ((weights[at + colour] += part * weight) > weights[at + main[x]]) main[x] = colour;
        }
      }),
    );
  }

  // paint draws what was measured. Bars show how full a pixel is by their height, and not by their strength.
  paint(top, height, { hatched, asBars }) {
    const { width, fullness, main, colours } = this;
    const pixels = this.image.data;
    for (let x = 0; x < width; x++) {
      if (!fullness[x]) continue;
      const level = Math.min(fullness[x], 1);
      const colour = colours[main[x]];
      const strength = asBars ? 255 : 90 + 165 * level;
      for (let y = asBars ? height - Math.ceil(level * height) : 0; y < height; y++) {
        const at = 4 * ((top + y) * width + x);
        pixels[at] = colour[0];
        pixels[at + 1] = colour[1];
        pixels[at + 2] = colour[2];
        pixels[at + 3] = hatched && (x + top + y) % 6 > 1 ? strength / 4 : strength;
      }
    }
  }
}
