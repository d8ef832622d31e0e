// Tree is the table of intervals that folds, sorts and filters. The chosen one is always in it.
class Tree {
  constructor() {
    const redraw = () => this.draw();
    Object.assign(this, {
      body: byID("tree").tBodies[0],
      order: new Order("tree", () => this.draw(true)),
      pager: new Pager("tree", 100, redraw),
    });
    byID("tree-note").before(this.pager.element);
    byID("filter").oninput = () => this.draw(true);
    byID("unfold").onclick = () => this.setAll(true);
    byID("fold").onclick = () => this.setAll(false);
    onKeys(this.body, event => this.actionFor(event));
    view("run", ({ run }) => this.start(run));
    view("iv", () => this.draw(true));
  }

  start(run) {
    const figure = (name, key, format, rising) => ({
      name,
      rising,
      value: iv => iv[key],
      cell: iv => format(iv[key] === undefined ? 0 : iv[key]),
    });
    const ifAny = (name, key) => (run.intervals.some(iv => iv[key]) ? [figure(name, key, seconds)] : []);
    this.columns = [
      { ...figure("id", "id", String, true), role: "first" },
      { name: "interval", left: true, role: "name", value: iv => iv.label, cell: iv => this.name(iv) },
      figure("wall time", "time", seconds),
      figure("share", "share", percent),
      figure("eff.", "efficiency", percent, true),
      { name: "Σ lost", value: iv => iv.lost, cell: iv => (iv.shared || iv.lost ? seconds(iv.lost) : "-") },
      ...ifAny("Σ threads", "threads"),
      ...ifAny("Σ GPU", "gpu"),
      ...ifAny("Σ GPU lost", "gpuLost"),
      { name: "by cause", left: true, role: "drawn", cell: iv => bar(cause => iv[cause], iv.time * iv.members) },
    ];
    let rows = 1;
    for (const iv of run.intervals) {
      iv.open ??= !iv.up || (iv.up.open && (rows + iv.children.length <= 60 || (iv.share > 0.5 && iv.level < 12)));
      if (iv.open) rows += iv.children.length;
    }
  }

  setAll(open) {
    for (const iv of chosen.run.intervals) iv.open = open || !iv.up;
    this.draw(true);
  }

  // Folding the chosen interval away chooses the fold.
  setOpen(iv, open) {
    iv.open = open;
    if (!open && ancestry(chosen.iv.up).includes(iv)) choose(iv);
    else keepingFocus(() => this.draw());
  }

  // matches takes the filter as a phrase if that finds anything, and else word by word.
  // A number is never part of a longer one.
  matches(query) {
    const [, file = "", line] = query.match(/^(?:lines? ?|(\S*):)(\d+)$/i) ?? [];
    if (line) return this.atLine(file.toLowerCase(), Number(line));
    const pattern = words =>
      new RegExp(
        words
          .replace(/[^\w ]/g, "\\$&")
          .replace(/^\d/, "(?<!\\d)$&")
          .replace(/\d$/, "$&(?!\\d)"),
        "i",
      );
    const [, marked, id] = query.match(/^(#|id ?)?(\d+)$/i) ?? [];
    const phrase = pattern(query);
    const words = query.split(" ").map(pattern);
    const found = chosen.run.intervals.filter(iv => iv.id === Number(id) || (!marked && phrase.test(iv.label)));
    return found.length || /^user -?\d+$/i.test(query)
      ? found
      : chosen.run.intervals.filter(iv => words.every(word => word.test(iv.label)));
  }

  // atLine returns the intervals that begin on a line, or else the innermost that hold it.
  atLine(file, line) {
    const intervals = chosen.run.intervals.filter(iv => iv.label.toLowerCase().includes(file + ":"));
    const beginning = intervals.filter(iv => iv.line === line);
    const holds = iv => iv.line <= line && line <= iv.endLine;
    return beginning.length ? beginning : intervals.filter(iv => holds(iv) && !iv.children.some(holds));
  }

  // shown returns the rows, in order.
  shown() {
    const query = byID("filter").value.trim().replace(/\s+/g, " ");
    const kept = new Set();
    const rows = [];
    this.found = query ? new Set(this.matches(query)) : null;
    for (let iv of [chosen.iv, ...(this.found ?? [])]) for (; iv && !kept.has(iv); iv = iv.up) kept.add(iv);
    for (const iv of ancestry(chosen.iv.up)) iv.open = true;
    for (const stack = [chosen.run.root]; stack.length;) {
      const iv = stack.pop();
      if (this.found && !kept.has(iv)) continue;
      rows.push(iv);
      if (this.found || iv.open) {
        stack.push(
          ...this.order
            .sorted(
              iv.children.sort((a, b) => a.id - b.id),
              this.columns,
            )
            .toReversed(),
        );
      }
    }
    return rows;
  }

  draw(toChosen) {
    const { run, iv } = chosen;
    const hadFocus = this.body.contains(document.activeElement);
    this.rows = this.shown();
    if (toChosen) this.pager.keep(this.rows.indexOf(iv));
    const page = this.pager.page(this.rows);
    const stop = Math.max(page.indexOf(iv), 0);
    fill(
      byID("tree").tHead,
      el(
        "tr",
        {},
        this.columns.map((column, i) => this.order.heading(column, i)),
      ),
    );
    fill(
      this.body,
      page.map((each, i) => this.row(each, i === stop)),
    );
    byID("tree-note").textContent =
      (this.found ? `${count(this.found.size, "match")} among` : `${whole(this.rows.length)} unfolded of`) +
      ` ${count(run.intervals.length, "interval")}.` +
      (run.leftOut
        ? ` The smallest ${whole(run.leftOut)} did not fit this page; statdump --all ${run.name} lists them.`
        : "");

    const row = this.body.rows[stop];
    const box = byID("tree").parentElement;
    const least = row.offsetTop + row.offsetHeight - box.clientHeight;
    const most = row.offsetTop - byID("tree").tHead.offsetHeight;
    if (toChosen && (box.scrollTop < least || box.scrollTop > most)) {
      box.scrollTop = hadFocus ? clamp(box.scrollTop, least, most) : (least + most) / 2;
    }
    if (hadFocus) row.focus({ preventScroll: true });
  }

  row(iv, isStop) {
    return el(
      "tr",
      {
        "data-id": iv.id,
        "aria-level": iv.level + 1,
        "aria-expanded": iv.children.length ? Boolean(this.found || iv.open) : undefined,
        "aria-selected": iv === chosen.iv,
        tabindex: isStop ? 0 : -1,
        class: this.found && !this.found.has(iv) ? "context" : undefined,
        click: () => choose(iv),
      },
      cellsOf(iv, this.columns),
    );
  }

  name(iv) {
    const toggle = event => {
      event.stopPropagation();
      this.setOpen(iv, !iv.open);
    };
    const some = onSome(chosen.run, iv);
    return el(
      "span",
      { class: "indented", title: iv.label, style: `margin-left: ${0.55 * Math.min(iv.level, 10)}rem` },
      iv.children.length && !this.found
        ? button(undefined, toggle, iv.open ? "▾" : "▸", {
            class: "twisty",
            tabindex: -1,
            "aria-label": "Fold or unfold",
          })
        : null,
      iv.short,
      some ? el("small", {}, " " + some) : null,
    );
  }

  actionFor(event) {
    const iv = chosen.run.byID.get(Number(event.target.closest("tr").dataset.id));
    const at = this.rows.indexOf(iv);
    const folds = iv.children.length && !this.found;
    const to = other => () => {
      if (other) choose(other, "tree keys");
      document.activeElement.scrollIntoView({ block: "nearest" });
    };
    return {
      ArrowDown: to(this.rows[at + 1]),
      ArrowUp: to(this.rows[at - 1]),
      Home: to(this.rows[0]),
      End: to(this.rows.at(-1)),
      Enter: to(iv),
      ArrowRight: folds && !iv.open ? () => this.setOpen(iv, true) : to(iv.children.length && this.rows[at + 1]),
      ArrowLeft: folds && iv.open ? () => this.setOpen(iv, false) : to(iv.up),
    }[event.key];
  }
}
