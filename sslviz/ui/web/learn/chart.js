// Curves that are drawn as far as the film has played. Dashes tell them apart, since colour is class.

import { Pen } from "./pen.js";

const STYLES = [
  { width: 2.5 },
  { width: 2.5, dash: [9, 7] },
  { width: 2.5, dash: [0.5, 6] },
  { width: 1 }, // A fourth curve is a line of reference.
];

export function drawChart(canvas, chart, frame, look) {
  const { x, x_title, curves, percent, shown_ahead } = chart;
  const pen = new Pen(canvas, look);
  const { em } = look;
  const [left, right, bottom] = [3.2 * em, pen.width - em, pen.height - 1.5 * em];
  const top = drawKey(pen, Object.keys(curves), left) + 1.2 * em;
  const values = Object.values(curves).flat();
  const levels = ticks(Math.min(...values), Math.max(...values), (bottom - top) / (2.5 * em));
  const across = scale(x[0], x.at(-1), left, right);
  const up = scale(levels[0], levels.at(-1), bottom, top);

  for (const level of levels) {
    const ends = [left, right].map((end) => [end, up(level)]);
    pen.line(ends, { alpha: 0.15 });
    const words = percent ? `${Math.round(100 * level)}%` : `${level}`;
    pen.text(words, [left - 0.5 * em, up(level)], { align: 1, size: 0.9 });
  }
  const baseline = bottom + em;
  const taken = pen.text(x_title, [right, baseline], { align: 1, size: 0.9 });
  for (const mark of ticks(x[0], x.at(-1), 8).filter(Number.isInteger)) {
    const fits = mark >= x[0] && across(mark) < right - taken - em;
    if (fits) pen.text(`${mark}`, [across(mark), baseline], { size: 0.9 });
  }

  Object.values(curves).forEach((curve, place) => {
    const points = curve.map((value, at) => [across(x[at]), up(value)]);
    if (shown_ahead) pen.line(points, { ...STYLES[place], alpha: 0.2 });
    pen.line(points.slice(0, frame + 1), STYLES[place]);
    pen.disc(points[Math.min(frame, points.length - 1)], 4.5, pen.ink);
  });
}

/** Name the curves, on as many lines as that takes. Returns the height of the last line. */
function drawKey(pen, names, left) {
  const { em } = pen;
  let [x, y] = [left, 0.8 * em];
  names.forEach((name, place) => {
    const width = 2.3 * em + pen.span(name, 0).width;
    if (place && x + width > pen.width) [x, y] = [left, y + 1.3 * em];
    const sample = [x, x + 1.8 * em].map((end) => [end, y]);
    pen.line(sample, STYLES[place]);
    pen.text(name, [x + 2.3 * em, y], { align: 0 });
    x += width + 1.3 * em;
  });
  return y;
}

function scale(low, high, from, to) {
  return (value) => from + ((value - low) / (high - low || 1)) * (to - from);
}

/** About `count` round numbers that span from `low` to `high`. */
function ticks(low, high, count) {
  const rough = Math.max(high - low, 0.01) / Math.max(count, 2);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= 0.8 * rough);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, at) => +((first + at) * step).toPrecision(6));
}
