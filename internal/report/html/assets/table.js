// Tables. A column has a name and a cell(row), and sorts if it has a value(row).

// Pager shows a long list a page at a time.
class Pager {
  constructor(name, size, redraw) {
    Object.assign(this, { name, size, redraw, first: 0, element: note() });
  }

  keep(index) {
    if (index >= 0 && (index < this.first || index >= this.first + this.size)) {
      this.first = Math.max(index - this.size / 2, 0);
    }
  }

  page(list) {
    const size = paper.printing ? paper.rows : this.size;
    const first = paper.printing || list.length <= size || this.first >= list.length ? 0 : this.first;
    const end = Math.min(first + size, list.length);
    const turn = (words, to, possible) =>
      button(
        this.name + words,
        () => {
          this.first = to;
          keepingFocus(this.redraw);
        },
        words,
        { disabled: possible ? undefined : "" },
      );
    this.element.hidden = list.length <= size;
    fill(
      this.element,
      `Rows ${whole(first + 1)} to ${whole(end)} of ${whole(list.length)}. `,
      turn("Earlier", Math.max(first - size, 0), first > 0),
      " ",
      turn("Later", end, end < list.length),
    );
    return list.slice(first, end);
  }
}

// Order is the column that a table is sorted by, if any.
class Order {
  static collator = new Intl.Collator("en", { numeric: true });

  constructor(name, redraw, by) {
    Object.assign(this, { name, redraw, by, sign: -1 });
  }

  heading(column, index) {
    const sort = () => {
      this.sign = this.by === index ? -this.sign : column.left || column.rising ? 1 : -1;
      this.by = index;
      keepingFocus(this.redraw);
    };
    return el(
      "th",
      {
        scope: "col",
        class: classOf(column),
        "aria-sort": this.by !== index ? undefined : this.sign > 0 ? "ascending" : "descending",
      },
      column.value && column.name && !paper.printing
        ? button(this.name + index, sort, column.name, { title: definition(column.name) })
        : term(column.name),
    );
  }

  // sorted puts what is no number last.
  sorted(rows, columns) {
    const value = columns[this.by]?.value;
    if (!value) return rows;
    const compare = (a, b) =>
      typeof a === "string"
        ? this.sign * Order.collator.compare(a, b)
        : Number.isFinite(b) - Number.isFinite(a) || this.sign * (a - b);
    return rows
      .map(row => [value(row), row])
      .sort((a, b) => compare(a[0], b[0]))
      .map(pair => pair[1]);
  }
}

const classOf = column => [column.left && "left", column.role].filter(Boolean).join(" ") || undefined;
const cellsOf = (row, columns) => columns.map(column => el("td", { class: classOf(column) }, column.cell(row)));

// Table sorts, and turns pages. Its show takes the columns, the rows, and which of those are chosen.
class Table {
  static latest = new Map(); // by name

  constructor(name, { title, more, size = 100, by } = {}) {
    const redraw = () => this.draw();
    this.order = new Order(
      name,
      () => {
        this.pager.first = 0;
        redraw();
      },
      by,
    );
    this.pager = new Pager(name, size, redraw);
    const earlier = isRedrawing && Table.latest.get(name);
    if (earlier) {
      Object.assign(this.order, { by: earlier.order.by, sign: earlier.order.sign });
      this.pager.first = earlier.pager.first;
    }
    Table.latest.set(name, this);
    this.table = el(
      "table",
      { id: name },
      title ? el("caption", {}, title) : null,
      el("thead"),
      el("tbody", {
        click: event =>
          event.target.closest("a, button") ||
          event.target.closest("tr")?.querySelector("a[data-show], button")?.click(),
      }),
    );
    this.element = el(
      "div",
      {},
      el("div", { class: "scroll" }, this.table),
      this.pager.element,
      more ? note(`… and ${count(more, "more row")} that did not fit this page.`) : null,
    );
  }

  show(columns, rows, classOfRow = () => undefined) {
    Object.assign(this, { columns, rows, classOfRow });
    this.draw(true);
    return this.element;
  }

  draw(toChosen) {
    const { columns } = this;
    const rows = this.order.sorted(this.rows, columns);
    const position = rows.findIndex(row => this.classOfRow(row) === "chosen");
    if (toChosen) this.pager.keep(position);
    const page = this.pager.page(rows);
    if (paper.printing && position >= page.length) page.push(rows[position]); // paper begins at the top
    fill(
      this.table.tHead,
      el(
        "tr",
        {},
        columns.map((column, i) => this.order.heading(column, i)),
      ),
    );
    fill(
      this.table.tBodies[0],
      page.map(row => el("tr", { class: this.classOfRow(row) }, cellsOf(row, columns))),
    );
  }
}

// withCause makes a term of the cause that some words begin with.
function withCause(words) {
  const cause = [...data.causes, "growing work"].find(name => words === name || words.startsWith(name + " "));
  return cause ? [term(cause), words.slice(cause.length)] : words;
}

// columnsOf is for a table that the report laid out. What leads(row, words) returns stands for a row's name.
function columnsOf({ columns, rows }, leads = (_, words) => term(words)) {
  const named = columns.findIndex(column => column.leads);
  return columns.map(({ name, left }, c) => ({
    name,
    left,
    role: c === named ? "name" : undefined,
    cell: row =>
      c !== named
        ? withCause(row.cells[c])
        : el("span", { class: row.part ? "part" : undefined }, leads(row, row.cells[c])),
    value: rows[0]?.values && (row => (left ? row.cells[c] : row.values[c])),
  }));
}

function laidOut(name, content, leads, classOfRow) {
  return new Table(name, content).show(columnsOf(content, leads), content.rows, classOfRow);
}
