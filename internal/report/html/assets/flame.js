// Flame is the chart of intervals as nested bars. Its zoom gives way, so that it always shows the chosen one.
class Flame {
  static rowHeight = 24;
  static mostLevels = 16;
  static narrowest = 0.0008;

  constructor() {
    byID("flame-in").onclick = () => change({ flame: chosen.iv.id });
    byID("flame-out").onclick = () =>
      change({ flame: undefined, ...(this.fits(chosen.run.root) ? {} : { interval: undefined, advice: undefined }) });
    view("iv flame", () => this.draw());
  }

  fits(top) {
    return chosen.iv.level - top.level < Flame.mostLevels && !(chosen.iv.spent / top.spent < Flame.narrowest);
  }

  draw() {
    const { run, iv } = chosen;
    const zoomed = new Set(ancestry(run.byID.get(state.flame) ?? run.root));
    const path = ancestry(iv);
    const top = path.slice(0, path.findIndex(up => zoomed.has(up)) + 1).findLast(up => this.fits(up));
    const cells = [];
    let levels = 1;
    for (const queue = [{ each: top, left: 0, width: 1 }]; queue.length;) {
      const { each, left, width } = queue.shift();
      levels = each.level - top.level + 1;
      cells.push(
        this.cell(
          each,
          top,
          `left: ${100 * left}%; width: ${100 * width}%; top: ${(levels - 1) * Flame.rowHeight}px`,
          width,
        ),
      );
      let at = left;
      for (const child of levels < Flame.mostLevels ? each.children.toSorted((a, b) => a.id - b.id) : []) {
        const part = clamp(child.spent / top.spent || 0, 0, left + width - at);
        if (part >= Flame.narrowest) queue.push({ each: child, left: at, width: part });
        at += part;
      }
    }
    fill(byID("flame"), cells).style.height = levels * Flame.rowHeight + "px";
    byID("flame-zoom").textContent = top.up
      ? `Zoomed to ${top.short}, ${percent(top.share)} of the run.`
      : "The whole run.";
    byID("flame-zoom").classList.toggle("zoomed", Boolean(top.up));
  }

  cell(iv, top, place, width) {
    const { fill: colour, ink } = ramp(lossRamp, 1 - (iv.efficiency ?? NaN));
    const time = `${seconds(iv.time)} ${onSome(chosen.run, iv)}`.trim();
    return el(
      "div",
      {
        class: iv === chosen.iv ? "chosen" : width < 0.003 ? "sliver" : undefined,
        "data-id": iv.id,
        style: `${place}; background: ${colour}; color: ${ink}`,
        title: `${iv.label}\nWall time ${time}, at ${percent(iv.efficiency)} efficiency\nDouble-click to zoom.`,
        click: event => (event.detail === 2 ? change({ flame: iv === top ? iv.up?.id : iv.id }) : choose(iv)),
      },
      width > 0.025 ? `${iv.short} · ${time}` : "",
    );
  }
}
