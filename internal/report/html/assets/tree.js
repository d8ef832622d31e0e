
// Tree is the table of intervals that folds, sorts and filters.
class Tree {
  static page = 400;

  constructor(run, choose) {
    Object.assign(this, { run, choose, body: byID("tree").tBodies[0], sort: { key: "id", sign: 1 }, limit: Tree.page });
    const figure = (name, key, format) => ({ name, key, cell: iv => el("td", {}, format(iv[key])) });
    this.columns = [
      figure("id", "id", String),
      { name: "interval", key: "label", cell: iv => this.nameCell(iv) },
      figure("time", "time", seconds),
      figure("share", "share", percent),
      figure("eff.", "efficiency", percent),
      { name: "lost", key: "lost", cell: iv => el("td", {}, iv.shared || iv.lost ? seconds(iv.lost) : "-") },
      { name: "by cause", cell: iv => el("td", {}, bar(iv, iv.time * iv.members)) },
    ];
    this.unfoldLargest();
    byID("filter").value = "";
    byID("filter").oninput = () => this.render();
    byID("unfold").onclick = () => this.setAll(true);
    byID("fold").onclick = () => this.setAll(false);
    byID("more").onclick = () => { this.limit += Tree.page; this.render(); };
    this.body.onkeydown = event => this.press(event);
    this.renderHead();
  }

  unfoldLargest() {
    let rows = 1;
    for (const iv of this.run.intervals) {
      iv.open = !iv.up || iv.up.open && (rows + iv.children.length <= 40 || iv.share > 0.5 && iv.level < 12);
      if (iv.open) rows += iv.children.length;
    }
  }

  setAll(open) {
    for (const iv of this.run.intervals) iv.open = open || !iv.up;
    this.render();
  }

  renderHead() {
    const heading = ({ name, key }) => el("th", { scope: "col", "data-key": key, class: !key || key === "label" ? "left" : undefined },
      key ? el("button", { type: "button", title: `${definition(name) ?? "The order of first entry."} Click to sort.`, click: () => this.sortBy(key) }, name) : name);
    byID("tree").tHead.replaceChildren(el("tr", {}, this.columns.map(heading)));
  }

  sortBy(key) {
    const first = ["id", "label", "efficiency"].includes(key) ? 1 : -1;
    this.sort = { key, sign: this.sort.key === key ? -this.sort.sign : first };
    this.render();
  }

  // matching returns the intervals that pass the filter, and with false their ancestors.
  matching() {
    const words = byID("filter").value.toLowerCase().split(/\s+/).filter(Boolean), found = new Map();
    if (!words.length) return null;
    for (const iv of this.run.intervals) {
      if (!words.every(word => iv.label.toLowerCase().includes(word))) continue;
      found.set(iv, true);
      for (let up = iv.up; up && !found.has(up); up = up.up) found.set(up, false);
    }
    return found;
  }

  visible() {
    const { key, sign } = this.sort, collator = new Intl.Collator("en", { numeric: true });
    const compare = (a, b) => sign * (key === "label" ? collator.compare(a.label, b.label) : a[key] - b[key]) || a.id - b.id;
    const rows = [];
    for (const stack = [this.run.root]; stack.length;) {
      const iv = stack.pop();
      if (this.found && !this.found.has(iv)) continue;
      rows.push(iv);
      if (this.isOpen(iv)) stack.push(...iv.children.sort(compare).reverse());
    }
    return rows;
  }

  isOpen(iv) { return this.found !== null || iv.open; }

  render(reveal = false) {
    this.found = this.matching();
    const all = this.visible(), hadFocus = this.body.contains(document.activeElement);
    if (reveal) this.limit = Math.max(this.limit, all.indexOf(this.chosen) + 1);
    this.rows = all.slice(0, this.limit);
    this.body.replaceChildren(...this.rows.map(iv => this.row(iv)));
    for (const th of byID("tree").tHead.rows[0].cells) {
      th.setAttribute("aria-sort", th.dataset.key !== this.sort.key ? "none" : this.sort.sign > 0 ? "ascending" : "descending");
    }
    byID("more").hidden = all.length <= this.limit;
    byID("tree-note").textContent = `${this.rows.length.toLocaleString("en")} of ${count(this.run.intervals.length, "interval")} shown.` +
      (this.run.leftOut ? ` The smallest ${count(this.run.leftOut, "interval")} did not fit this page; statdump --all lists them.` : "");
    this.mark(hadFocus);
  }

  row(iv) {
    return el("tr", {
      "data-id": iv.id, "aria-level": iv.level + 1, "aria-expanded": iv.children.length ? this.isOpen(iv) : undefined,
      class: this.found?.get(iv) === false ? "context" : undefined, click: () => this.choose(iv),
    }, this.columns.map(column => column.cell(iv)));
  }

  nameCell(iv) {
    const toggle = event => { event.stopPropagation(); this.setOpen(iv, !iv.open); };
    const twisty = !iv.children.length ? el("span", { class: "twisty" }) : el("button",
      { type: "button", class: "twisty", tabindex: -1, "aria-label": "Fold or unfold", click: toggle }, this.isOpen(iv) ? "▾" : "▸");
    return el("td", { class: "left name", title: iv.label, style: `padding-left: ${1.4 + 0.7 * Math.min(iv.level, 10)}rem` }, twisty, iv.short);
  }

  setOpen(iv, open) {
    iv.open = open;
    this.render();
  }

  // mark shows the chosen row, and makes it or the first the one stop for Tab.
  mark(focus) {
    const stop = this.body.rows[Math.max(this.rows.indexOf(this.chosen), 0)];
    this.rows.forEach((iv, i) => {
      const row = this.body.rows[i];
      row.setAttribute("aria-selected", iv === this.chosen);
      row.tabIndex = row === stop ? 0 : -1;
    });
    if (focus) stop?.focus({ preventScroll: true });
    return stop;
  }

  show(iv) {
    this.chosen = iv;
    if (!this.rows?.includes(iv)) {
      for (let up = iv.up; up; up = up.up) up.open = true;
      if (this.found && !this.found.has(iv)) byID("filter").value = "";
      this.render(true);
    }
    const row = this.mark(this.body.contains(document.activeElement)), box = byID("tree").parentElement;
    box.scrollTop = clamp(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight, row.offsetTop - byID("tree").tHead.offsetHeight);
  }

  press(event) {
    const at = event.target.closest("tr").sectionRowIndex, iv = this.rows[at];
    const go = to => to && this.choose(to);
    const action = {
      ArrowDown: () => go(this.rows[at + 1]),
      ArrowUp: () => go(this.rows[at - 1]),
      Home: () => go(this.rows[0]),
      End: () => go(this.rows[this.rows.length - 1]),
      ArrowRight: () => this.isOpen(iv) ? go(iv.children.length && this.rows[at + 1]) : this.setOpen(iv, true),
      ArrowLeft: () => iv.open && iv.children.length && !this.found ? this.setOpen(iv, false) : go(iv.up),
      Enter: () => go(iv),
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }
}
