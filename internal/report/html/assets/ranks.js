// Ranks shows the chosen interval rank by rank, and host by host.
class Ranks {
  static times = ["wall time", "productive", "serial", "communication", "idle", "imbalance"];

  constructor() {
    this.heatMap = new HeatMap(rank => this.say(rank));
    byID("figure").onchange = event => change({ figure: event.target.value });
    view("iv figure", () => {
      this.table = new Table("ranks", { size: 16, by: chosen.iv.members > 16 ? 3 : undefined });
      this.hosts = new Table("hosts", { size: 6, by: 2 });
    });
    view("iv figure rank advice theme", () => this.draw());
  }

  draw() {
    const { run, iv, figure, rank } = chosen;
    const ranks = ranksOf(iv);
    byID("rank-part").hidden = !ranks;
    if (!ranks) {
      fill(byID("rank-tables"));
      return;
    }
    const { numbers, figures } = ranks;
    const values = figures.get(figure);
    const members = [...numbers.keys()];
    fill(
      byID("figure"),
      [...figures.keys()].map(name => el("option", {}, name)),
    ).value = figure;
    byID("spread").textContent = this.spread(numbers, values);
    byID("heat").hidden = run.processes < HeatMap.fewestRanks;
    if (!byID("heat").hidden) this.heatMap.draw(numbers, values);
    this.say(rank);

    const time = name => ({
      name: name.replace("communication", "comm."),
      value: i => figures.get(name)[i],
      cell: i => this.timeOf(name, i),
    });
    const pick = i =>
      button(
        "rank" + numbers[i],
        () => change({ rank: numbers[i] === rank ? undefined : numbers[i] }),
        String(numbers[i]),
        { class: "link", "aria-pressed": numbers[i] === rank },
      );
    fill(
      byID("rank-tables"),
      this.table.show(
        [
          { name: "rank", rising: true, role: "first", value: i => i, cell: pick },
          {
            name: "host",
            left: true,
            role: "host",
            value: i => hostOf(run, numbers[i]),
            cell: i => hostOf(run, numbers[i]),
          },
          { name: "by cause", left: true, role: "drawn", cell: i => bar(cause => figures.get(cause)[i], iv.time) },
          ...[...new Set([figure, ...Ranks.times])].map(time),
        ],
        members,
        i => (numbers[i] === rank ? "chosen" : chosen.named.has(numbers[i]) ? "named" : undefined),
      ),
      this.byHost(numbers, values),
    );
    this.table.table.className = "stacks";
  }

  timeOf(name, i) {
    return !chosen.iv.shared && ["idle", "imbalance"].includes(name)
      ? "-"
      : seconds(ranksOf(chosen.iv).figures.get(name)[i]);
  }

  spread(numbers, values) {
    let least = 0;
    let most = 0;
    let total = 0;
    values.forEach((v, i) => {
      total += v;
      if (v < values[least]) least = i;
      if (v > values[most]) most = i;
    });
    const range = values[most] - values[least];
    const mean = total / values.length;
    if (values.length < 2 || !Number.isFinite(total)) return "";
    const { run, iv, item, figure } = chosen;
    const ofAdvice = this.leadOfNamed(numbers, values, mean);
    if (range <= iv.time / 50 && !(ofAdvice && figure === run.advice[item].figure)) {
      return `No rank stands out: all are within ${seconds(range)} of each other, in ${seconds(iv.time)}.`;
    }
    const top = `${seconds(values[most])}, ${number(values[most] / mean)} times the mean`;
    const bottom = `Least on rank ${numbers[least]}: ${seconds(values[least])}`;
    return `${ofAdvice}Most on ${rankName(run, numbers[most])}: ${top}. ${bottom}.`;
  }

  // leadOfNamed says by how much the ranks that the advice names pass the mean, if they do.
  leadOfNamed(numbers, values, mean) {
    const named = values.filter((_, i) => chosen.named.has(numbers[i]));
    const factor = named.reduce((a, b) => a + b, 0) / named.length / mean;
    if (!(factor > 1.02)) return "";
    const who = `Item ${chosen.item + 1} of the advice names ${count(named.length, "rank")} here`;
    return `${who}, with ${number(factor)} times the mean. `;
  }

  byHost(numbers, values) {
    const hosts = new Map();
    numbers.forEach((rank, i) => {
      const name = hostOf(chosen.run, rank);
      const host = hosts.get(name) ?? { name, ranks: 0, total: 0, most: -Infinity };
      hosts.set(
        name,
        Object.assign(host, {
          ranks: host.ranks + 1,
          total: host.total + values[i],
          most: Math.max(host.most, values[i]),
        }),
      );
    });
    const time = (name, value) => ({ name: `${name} ${chosen.figure}`, value, cell: host => seconds(value(host)) });
    return hosts.size < 2 || hosts.size === numbers.length
      ? null
      : this.hosts.show(
          [
            { name: "host", left: true, role: "host", value: host => host.name, cell: host => host.name },
            { name: "ranks", value: host => host.ranks, cell: host => whole(host.ranks) },
            time("mean", host => host.total / host.ranks),
            time("most", host => host.most),
          ],
          [...hosts.values()],
        );
  }

  say(rank) {
    const { numbers, figures } = ranksOf(chosen.iv);
    const i = numbers.indexOf(rank);
    byID("heat-readout").textContent =
      rank === undefined
        ? "Point at a rank, or choose one with a click or the arrow keys."
        : `${rankName(chosen.run, rank)}: ` +
          (i < 0
            ? "not in this interval"
            : [...new Set([chosen.figure, ...Ranks.times])]
                .filter(name => figures.has(name))
                .map(name => `${name} ${this.timeOf(name, i)}`)
                .join(", "));
  }
}
