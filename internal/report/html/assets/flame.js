
// Flame is the chart of intervals as nested bars.
class Flame {
  static rowHeight = 24;
  static mostLevels = 16;
  static narrowest = 0.0004;

  constructor(run, choose) {
    this.choose = choose;
    byID("flame-in").onclick = () => this.zoom(this.chosen);
    byID("flame-out").onclick = () => this.zoom(run.root);
    this.zoom(run.root);
  }

  zoom(top) {
    this.top = top;
    this.cells = new Map();
    let levels = 1;
    for (const queue = [{ iv: top, left: 0, width: 1 }]; queue.length;) {
      const { iv, left, width } = queue.shift(), level = iv.level - top.level;
      this.cells.set(iv, this.cell(iv, left, width, level));
      levels = level + 1;
      let at = left;
      for (const child of levels < Flame.mostLevels ? [...iv.children].sort((a, b) => a.id - b.id) : []) {
        const part = clamp(child.spent / top.spent || 0, 0, left + width - at);
        if (part >= Flame.narrowest) queue.push({ iv: child, left: at, width: part });
        at += part;
      }
    }
    byID("flame").style.height = levels * Flame.rowHeight + "px";
    byID("flame").replaceChildren(...this.cells.values());
    this.show(this.chosen);
  }

  cell(iv, left, width, level) {
    return el("div", {
      class: width < 0.003 ? "sliver" : undefined, "data-id": iv.id,
      style: `left: ${100 * left}%; width: ${100 * width}%; top: ${level * Flame.rowHeight}px; background: ${ramp(1 - (iv.efficiency ?? NaN))}`,
      title: `${iv.label}\n${seconds(iv.spent)} over all ranks, at ${percent(iv.efficiency)} efficiency\nDouble-click to zoom.`,
      click: () => this.choose(iv), dblclick: () => this.zoom(iv === this.top ? iv.up ?? iv : iv),
    }, width > 0.025 ? `${iv.short} · ${seconds(iv.spent)}` : "");
  }

  show(iv) {
    this.cells.get(this.chosen)?.classList.remove("chosen");
    this.cells.get(iv)?.classList.add("chosen");
    this.chosen = iv;
  }
}
