// One frame of the plane, layer by layer. A frame names its arrays, and `data` holds them.

import { inkOn } from "../common/ink.js";
import { groundImage } from "./ground.js";
import { Pen } from "./pen.js";
import { drawWalkers } from "./walkers.js";

export const EXTENT = 1.04; // From the centre to the rim. The points stay within 1.

export function drawPlane(canvas, data, plane, motion, look) {
  const pen = new Pen(canvas, look);
  const pixel = ([x, y]) => [x, -y].map((part) => ((1 + part / EXTENT) * pen.width) / 2);
  const count = data.places.length / 2;
  const spots = Array.from({ length: count }, (_, i) => pixel(data.places.subarray(2 * i)));
  const radius = (pen.width / 90) * Math.min(1.45, (200 / count) ** 0.3);
  const colours = plane.ofClasses ? data.classes.map((each) => each.colour) : data.signs;

  if (plane.ground) {
    const image = groundImage(data[plane.ground.shares], plane.ground.classes, colours);
    pen.context.drawImage(image, 0, 0, pen.width, pen.width);
  }
  if (plane.edges) drawEdges(pen, spots, data, plane.edges, radius);
  for (const curve of plane.curves) pen.line(curve.map(pixel), { width: 1.5, alpha: 0.8 });
  drawPoints(pen, spots, data, plane, colours, radius);
  // Labels that would hide the points together are drawn smaller, and without their initials.
  const labels = data[plane.given]?.filter((number) => number >= 0).length ?? 0;
  const lettered = Math.max(1.5 * radius, 0.55 * pen.em);
  const crowded = labels * lettered ** 2 > 0.02 * pen.width ** 2;
  const labelRadius = crowded ? 1.7 * radius : lettered;
  if (plane.walkers) drawWalkers(pen, spots, data, plane, motion, labelRadius);
  data[plane.given]?.forEach((number, point) => {
    if (number >= 0) drawLabel(pen, spots[point], data.classes[number], labelRadius, crowded);
  });
  drawTags(pen, spots, plane.tags, lettered + 4);
}

function drawEdges(pen, spots, data, { ends, widths, arrows }, radius) {
  data[widths].forEach((byte, edge) => {
    const [from, to] = [0, 1].map((end) => spots[data[ends][2 * edge + end]]);
    const strength = byte / 255;
    const width = 0.6 + strength * radius * (arrows ? 0.7 : 0.3);
    pen.line([from, to], { width, alpha: arrows ? 0.22 + 0.5 * strength : 0.1 + 0.25 * strength });
    if (arrows && strength > 0.05) drawArrow(pen, from, to, radius * (0.4 + 0.9 * strength));
  });
}

function drawArrow(pen, from, to, size) {
  const [x, y] = [0, 1].map((axis) => (from[axis] + to[axis]) / 2);
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const corner = (turn) => [
    x + size * Math.cos(heading + turn),
    y + size * Math.sin(heading + turn),
  ];
  pen.polygon([0, 2.4, -2.4].map(corner), pen.ink);
}

function drawPoints(pen, spots, data, plane, colours, radius) {
  const [best, lead, wrong, hidden] = ["best", "lead", "wrong", "hidden"].map(
    (a) => data[plane[a]],
  );
  spots.forEach((spot, point) => {
    if (hidden?.[point]) return;
    const strength = Math.sqrt(lead[point] / 255);
    const colour = colours[best[point]];
    if (colour && wrong?.[point]) return drawCross(pen, spot, radius, colour);
    pen.disc(spot, radius, pen.paper);
    if (colour) pen.disc(spot, radius, colour, plane.ofClasses ? 0.2 + 0.8 * strength : strength);
    else if (plane.ofClasses) pen.disc(spot, radius, data.grey, 0.55);
    pen.ring(spot, radius, { width: 0.7, alpha: 0.35 });
  });
}

function drawCross(pen, spot, arm, colour) {
  const [x, y] = spot;
  const strokes = [arm, -arm].map((rise) => [-1, 1].map((way) => [x + way * arm, y + way * rise]));
  for (const ends of strokes) pen.line(ends, { width: 0.6 * arm + 1.4, alpha: 0.8 });
  for (const ends of strokes) pen.line(ends, { width: 0.6 * arm, colour });
}

function drawLabel(pen, spot, { name, colour }, radius, crowded) {
  const [x, y] = spot;
  pen.disc([x, y], radius, colour);
  pen.ring([x, y], radius, { width: 1.5 });
  if (crowded) return;
  const size = (1.5 * radius) / pen.em;
  const initial = [...name][0] ?? "";
  pen.text(initial, [x, y + 1], { colour: inkOn(colour), weight: 700, size, halo: false });
}

/** Words go above their ring, or else on the nearest line where they cover no other tag. */
function drawTags(pen, spots, tags, radius) {
  const style = { weight: 600, size: 1.05 };
  const taken = tags.map(([point]) => {
    const [x, y] = spots[point];
    pen.ring([x, y], radius, { width: 2.5 });
    return { left: x - radius, width: 2 * radius, y, reach: radius + 0.6 * pen.em };
  });
  const [gap, line] = [radius + 0.75 * pen.em, 1.25 * pen.em];
  const offsets = [0, 1, 2].flatMap((lines) => [-1, 1].map((way) => way * (gap + lines * line)));
  for (const [point, words] of tags) {
    const [x, y] = spots[point];
    const { left, width } = pen.span(words, x, style);
    const beside = taken.filter((box) => box.left < left + width && left < box.left + box.width);
    const inside = offsets.map((by) => y + by).filter((at) => at > line && at < pen.height - line);
    const free = inside.find((at) => beside.every((box) => Math.abs(box.y - at) >= box.reach));
    const level = free ?? inside[0];
    pen.text(words, [x, level], style);
    taken.push({ left, width, y: level, reach: 0.95 * line });
  }
}
