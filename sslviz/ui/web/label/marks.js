// What is drawn as shapes: the edges under the cloud, and the markers over it.
// `at(node)` gives a node's place in pixels, and `unit` is the size of a CSS pixel.

import { inkOn } from "../common/ink.js";
import { GIVEN } from "./colours.js";

const MOST_LETTERED = 300;
const MOST_MARKED = 3000;

export function drawEdges(context, edges, at, ink) {
  context.strokeStyle = ink;
  context.globalAlpha = Math.min(0.3, Math.max(0.04, 15 / Math.sqrt(edges.length)));
  // One path of all the edges would take far longer to stroke than many short ones.
  for (let start = 0; start < edges.length; start += 100) {
    context.beginPath();
    for (let end = start; end < Math.min(start + 100, edges.length); end += 2) {
      context.moveTo(...at(edges[end]));
      context.lineTo(...at(edges[end + 1]));
    }
    context.stroke();
  }
}

/** A given label is a ringed disc with its class's key, which tells classes apart without colour. */
export function drawGiven(context, { numbers, shades }, classes, at, unit, ink) {
  const nodes = [];
  for (let node = shades.indexOf(GIVEN); node >= 0; node = shades.indexOf(GIVEN, node + 1)) {
    nodes.push(node);
  }
  const lettered = nodes.length <= MOST_LETTERED;
  const byNumber = new Map(classes.map((each) => [each.id + 1, each]));
  Object.assign(context, { strokeStyle: ink, textAlign: "center", textBaseline: "middle" });
  context.lineWidth = (lettered ? 1.5 : 0.75) * unit;
  context.font = `bold ${10 * unit}px sans-serif`;
  for (const node of evenly(nodes, MOST_MARKED)) {
    const [[x, y], { colour, key }] = [at(node), byNumber.get(numbers[node])];
    circle(context, x, y, (lettered ? 7.5 : 3) * unit);
    context.fillStyle = colour;
    context.fill();
    context.stroke();
    context.fillStyle = inkOn(colour);
    if (lettered) context.fillText(key.toUpperCase(), x, y + 0.5 * unit);
  }
}

/** Cross-hairs on the item that is on screen. */
export function drawTarget(context, [x, y], unit, ink, background) {
  circle(context, x, y, 12 * unit);
  for (const [across, down] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ]) {
    context.moveTo(x + 12 * unit * across, y + 12 * unit * down);
    context.lineTo(x + 24 * unit * across, y + 24 * unit * down);
  }
  for (const [strokeStyle, width] of [
    [background, 6],
    [ink, 2.5],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth: width * unit }).stroke();
  }
}

export function drawOutline(context, corners, unit, ink) {
  context.beginPath();
  for (const corner of corners) context.lineTo(...corner);
  context.closePath();
  Object.assign(context, { strokeStyle: ink, lineWidth: 1.5 * unit }).stroke();
}

/** At most `most` of the items, spread over all of them. */
export function evenly(items, most) {
  const count = Math.min(items.length, most);
  return Array.from(
    { length: count },
    (_, place) => items[Math.floor((place * items.length) / count)],
  );
}

function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}
