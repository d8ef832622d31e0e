"use strict";

// Figures as text, in the same forms as the rest of the page. A null is no number.

function number(v) {
  const size = Math.abs(v);
  return size >= 1e9 ? v.toExponential(1) : v.toFixed(size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

function unitFor(seconds) {
  const size = Math.abs(seconds);
  return size < 0.9995e-3 ? [1e6, " µs"] : size < 0.9995 ? [1e3, " ms"] : [1, " s"];
}

function seconds(s) {
  if (!Number.isFinite(s)) return "n/a";
  if (Math.abs(s) < 1e-9) return "0 s";
  const [scale, unit] = unitFor(s);
  return number(s * scale) + unit;
}

const percent = share => Number.isFinite(share) ? (Math.abs(share) < 0.0005 ? 0 : 100 * share).toFixed(1) + "%" : "n/a";
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
const clamp = (v, least, most) => Math.max(least, Math.min(v, most));
const sum = (...values) => values.includes(null) ? NaN : values.reduce((a, b) => a + b);
