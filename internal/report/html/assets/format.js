// Figures as text, in the same forms as the rest of the page. A null is no number.

function number(v) {
  const size = Math.abs(v);
  return size >= 1e9 ? v.toExponential(1) : v.toFixed(size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

function unitFor(time) {
  const size = Math.abs(time);
  const hour = 3600;
  const day = 86400;
  if (size < 0.9995) return size < 0.9995e-3 ? [1e6, " µs"] : [1e3, " ms"];
  return size < hour ? [1, " s"] : size < 2 * day ? [1 / hour, " h"] : [1 / day, " d"];
}

function seconds(time) {
  if (!Number.isFinite(time)) return "n/a";
  if (Math.abs(time) < 1e-9) return "0 s";
  const [scale, unit] = unitFor(time);
  return number(time * scale) + unit;
}

// moment gives a point in time with as many decimals as show a step.
function moment(time, step, [scale, unit] = unitFor(time)) {
  return (time * scale).toFixed(clamp(-Math.floor(Math.log10(step * scale) + 1e-9), 0, 9)) + unit;
}

const percent = share =>
  Number.isFinite(share) ? (Math.abs(share) < 0.0005 ? 0 : 100 * share).toFixed(1) + "%" : "n/a";
const whole = n => n.toLocaleString("en");
const count = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : /(s|ch)$/.test(noun) ? "es" : "s"}`;
const clamp = (v, least, most) => Math.max(least, Math.min(v, most));
const sum = (...values) => (values.includes(null) ? NaN : values.reduce((a, b) => a + b));
