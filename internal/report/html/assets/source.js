// chosenLines returns the lines that the chosen advice is about, or else the first of the chosen interval.
const chosenLines = () => chosen.advice?.lines ?? [chosen.iv.line];

// excerpt quotes the first few of those, so that they are in view beside the figures.
function excerpt() {
  const { run, iv } = chosen;
  const lines = chosenLines().slice(0, 4);
  if (!run.sources) return iv.up ? note("Make the page with --source DIR to see these lines.") : null;
  const rows = run.sources[iv.source]?.rows.filter(row => row.text && lines.includes(row.line)) ?? [];
  return rows.length
    ? el("pre", { id: "excerpt" }, rows.map(row => `${row.line}: ${row.text.trim()}`).join("\n"))
    : null;
}

// Listing is the annotated source, at the chosen interval. source.go describes its data.
class Listing {
  constructor() {
    this.pager = new Pager("listing", 300, () => this.draw());
    byID("source").append(this.pager.element);
    view("iv advice", () => this.draw(true));
  }

  draw(toChosen) {
    const { run, iv } = chosen;
    const file = run.sources?.[iv.source];
    const body = byID("listing").tBodies[0];
    byID("source").hidden = !run.sources;
    byID("source-name").textContent = file?.path ?? "The source of this interval is not on this page.";
    byID("listing").hidden = !file;
    const rows = file?.rows ?? [];
    const lines = chosenLines();
    const at = rows.findLastIndex(row => row.line <= lines[0]);
    if (toChosen) this.pager.keep(at);
    const page = this.pager.page(rows);
    fill(
      body,
      page.map(row => this.row(row, row === rows[at] || lines.includes(row.line))),
    );
    const target = body.rows[page.indexOf(rows[at])];
    const box = byID("listing").parentElement;
    if (toChosen && target && !box.contains(document.activeElement)) {
      box.scrollTop = target.offsetTop - box.clientHeight / 4;
    }
  }

  row({ line, text = "", folded, figures = ["", "", ""], interval, advice = [] }, isFocus) {
    const { run, iv } = chosen;
    const begins = run.byID.get(interval);
    const within = iv.up && line >= iv.line && line <= iv.endLine;
    return el(
      "tr",
      { class: isFocus ? "chosen" : within ? "within" : undefined },
      figures.map(words => el("td", { class: "figure" }, words)),
      el(
        "td",
        {},
        folded
          ? "…"
          : begins
            ? button("line" + line, () => choose(begins), String(line), { class: "link" })
            : String(line),
      ),
      el(
        "td",
        { class: "left code" },
        folded ? count(folded, "line") : text,
        advice.map(words => el("p", { class: "warning" }, words)),
      ),
    );
  }
}
