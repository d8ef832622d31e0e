// The page's data. run.go describes it.

const data = JSON.parse(byID("data").textContent);

// runAt turns a run's list of intervals, in which parents come first, into a tree.
function runAt(position) {
  const run = data.runs[position];
  if (run.root) return run;
  Object.assign(run, { position, root: run.intervals[0], byID: new Map() });
  run.intervals.forEach((iv, i) => {
    const up = run.byID.get(iv.parent);
    Object.assign(iv, {
      up,
      level: up ? up.level + 1 : 0,
      children: [],
      share: (iv.time ?? NaN) / run.root.time,
      lost: sum(iv.serial, iv.communication, iv.idle),
      short: iv.label.length > 60 ? "…" + [...iv.label].slice(-44).join("") : iv.label, // a path's end says the most
      packedRanks: run.ranks?.[i],
      tables: run.tables?.[i],
      match: data.matches?.[position][i],
    });
    up?.children.push(iv);
    run.byID.set(iv.id, iv);
  });
  return run;
}

// ancestry returns an interval and those around it, the root last.
function ancestry(iv) {
  const all = [];
  for (; iv; iv = iv.up) all.push(iv);
  return all;
}

// ranksOf returns an interval's ranks and a column for each figure, or nothing if they did not fit the page.
function ranksOf(iv) {
  const unpack = ({ name, values }) => {
    const view = new DataView(bytesOf(values).buffer);
    const column = new Float32Array(iv.members);
    for (let i = 0; 4 * i < view.byteLength; i++) column[i] = view.getFloat32(4 * i);
    return [name, column];
  };
  if (!iv.packedRanks) return undefined;
  return (iv.ranks ??= {
    numbers: iv.packedRanks.numbers ?? [...Array(iv.members).keys()],
    figures: new Map(iv.packedRanks.figures.map(unpack)),
  });
}

const hostOf = (run, rank) => run.hosts?.names[run.hosts.byRank[rank]] ?? "";
const rankName = (run, rank) => (hostOf(run, rank) ? `rank ${rank} (${hostOf(run, rank)})` : `rank ${rank}`);
const onSome = (run, iv) => (iv.members < run.processes ? `on ${whole(iv.members)} of ${whole(run.processes)}` : "");
