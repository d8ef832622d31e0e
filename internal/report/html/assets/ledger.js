// Ledger sets two configurations of a program side by side, by loop and cause. ledger.go describes its data.
class Ledger {
  static leastShare = 0.002; // of the slower run; a smaller cause gets no row

  constructor(content, position) {
    Object.assign(this, content, { position, element: byID("ledger-" + position) });
    if (!this.element) return;
    this.table = new Table("account-" + position, {});
    this.sentence = el("p", { role: "status" });
    this.lists = { a: this.list("a"), b: this.list("b") };
    const labels = Object.entries(this.lists).map(([side, list]) => el("label", {}, side.toUpperCase() + " ", list));
    const help = "Each time is the median of what that loop adds to the run, with the waiting that it causes.";
    fill(this.element, el("div", { class: "toolbar" }, labels), this.sentence, this.table.element, note(help));
    view("ledger a b", () => this.draw());
  }

  list(side) {
    const pick = ({ target }) => change({ ledger: this.position, ...this.pair(), [side]: target.selectedIndex });
    const options = this.configurations.map(c =>
      el("option", {}, `${c.name} (${count(c.cores, "core")}, ${seconds(c.time)})`),
    );
    return el("select", { change: pick, autocomplete: "off" }, options);
  }

  // pair returns the chosen two. B is else the slowest with the cores of the fastest, and A the best with those of B.
  // Where a number of cores has one configuration, they are the last and the first.
  pair() {
    const all = this.configurations;
    const byTime = [...all.keys()].sort((i, j) => all[i].time - all[j].time);
    const given = side => (state.ledger === this.position && state[side] < all.length ? state[side] : undefined);
    const rivalsOf = i => byTime.filter(other => other !== i && all[other].cores === all[i].cores);
    const b = given("b") ?? rivalsOf(byTime[0]).at(-1) ?? all.length - 1;
    return { a: given("a") ?? rivalsOf(b)[0] ?? (b ? 0 : 1), b };
  }

  // rows returns each place, the one that differs most first, and under it its causes.
  rows(sides) {
    const blank = name => ({ name, times: [0, 0] });
    const places = this.places.map(name => ({ ...blank(name), causes: data.causes.map(blank) }));
    sides.forEach(({ costs }, side) => {
      for (const [place, cause, time] of costs) {
        places[place].times[side] += time;
        places[place].causes[cause].times[side] += time;
      }
    });
    const least = Ledger.leastShare * Math.max(...sides.map(side => side.time));
    const size = ({ times: [a, b] }) => Math.abs(b - a);
    const notable = rows => rows.filter(row => Math.max(...row.times) > least).sort((x, y) => size(y) - size(x));
    return notable(places).flatMap(place => [place, ...notable(place.causes)]);
  }

  draw() {
    const pair = this.pair();
    const [a, b] = [pair.a, pair.b].map(i => this.configurations[i]);
    for (const [side, list] of Object.entries(this.lists)) list.selectedIndex = pair[side];
    const inFull = c =>
      c.run === undefined ? [] : [" ", link(addressOf({ run: c.run }), "run-part", `${c.name} in full.`)];
    const ratio =
      b.time < a.time / 2
        ? `is ${number(a.time / b.time)} times as fast`
        : `takes ${number(b.time / a.time)} times as long`;
    fill(
      this.sentence,
      `${b.name} ${ratio} as ${a.name}`,
      ` (${count(b.runs, "run")} against ${a.runs}).`,
      inFull(a),
      a === b ? null : inFull(b),
    );
    const time = (name, side) => ({ name, cell: row => seconds(row.times[side]) });
    const label = row => (row.causes ? row.name : el("span", { class: "part" }, term(row.name)));
    const total = { name: "the whole run", times: [a.time, b.time], causes: [] };
    const columns = [
      { name: "loop and cause", left: true, role: "name", cell: label },
      time("A " + a.name, 0),
      time("B " + b.name, 1),
      { name: "change", cell: ({ times }) => (times[1] > times[0] ? "+" : "") + seconds(times[1] - times[0]) },
    ];
    this.table.show(columns, [total, ...this.rows([a, b])], row => (row.causes ? "sum" : undefined));
  }
}
