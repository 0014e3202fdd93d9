// What is drawn as shapes: the edges under the cloud, and the markers over it. All in CSS pixels.

import { inkOn } from "../common/ink.js";
import { GIVEN } from "./colours.js";
import { holds } from "./places.js";

const MOST_LETTERED = 300;
const MOST_MARKED = 3000;

/**
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {(node: number) => number[]} At
 * @typedef {{ ink: string, background: string, font: string }} Theme
 */

/**
 * @param {Context} context
 * @param {ArrayLike<number>} edges the two nodes of each
 * @param {At} at
 * @param {Theme} theme
 */
export function drawEdges(context, edges, at, { ink }) {
  Object.assign(context, { strokeStyle: ink, lineWidth: 1 / devicePixelRatio });
  context.globalAlpha = Math.min(0.3, Math.max(0.04, 15 / Math.sqrt(edges.length)));
  // One path of all the edges would take far longer to stroke than many short ones.
  for (let start = 0; start < edges.length; start += 100) {
    context.beginPath();
    for (let end = start; end < Math.min(start + 100, edges.length); end += 2) {
      const [from, to] = [at(edges[end]), at(edges[end + 1])];
      context.moveTo(from[0], from[1]);
      context.lineTo(to[0], to[1]);
    }
    context.stroke();
  }
}

/**
 * The nodes in the box that have a given label.
 * @param {{ shades: Uint8Array, layout: Float32Array }} layers
 * @param {import("./places.js").Box} box
 */
export function givenNodes({ shades, layout }, box) {
  const nodes = [];
  for (let node = shades.indexOf(GIVEN); node >= 0; node = shades.indexOf(GIVEN, node + 1)) {
    if (holds(box, layout[2 * node], layout[2 * node + 1])) nodes.push(node);
  }
  return nodes;
}

/**
 * A given label is a ringed disc with its class's key, which tells classes apart without colour.
 * @param {Context} context
 * @param {number[]} nodes those in view
 * @param {(node: number) => { colour: string, key: string } | undefined} classOf
 * @param {At} at
 * @param {Theme} theme
 * @param {boolean} keyed whether a key labels with its class
 */
export function drawGiven(context, nodes, classOf, at, { ink }, keyed) {
  const lettered = keyed && nodes.length <= MOST_LETTERED;
  Object.assign(context, { strokeStyle: ink, textAlign: "center", textBaseline: "middle" });
  context.lineWidth = lettered ? 1.5 : 0.75;
  context.font = "bold 10px sans-serif";
  for (const node of evenly(nodes, MOST_MARKED)) {
    const [[x, y], known] = [at(node), classOf(node)];
    if (!known) continue;
    circle(context, x, y, lettered ? 7.5 : 3);
    context.fillStyle = known.colour;
    context.fill();
    context.stroke();
    if (!lettered) continue;
    context.fillStyle = inkOn(known.colour);
    context.fillText(known.key.toUpperCase(), x, y + 0.5);
  }
}

/**
 * Cross-hairs on the item that is on screen.
 * @param {Context} context
 * @param {number[]} place
 * @param {Theme} theme
 */
export function drawTarget(context, [x, y], { ink, background }) {
  circle(context, x, y, 12);
  for (const [across, down] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ]) {
    context.moveTo(x + 12 * across, y + 12 * down);
    context.lineTo(x + 24 * across, y + 24 * down);
  }
  Object.assign(context, { strokeStyle: background, lineWidth: 6 }).stroke();
  Object.assign(context, { strokeStyle: ink, lineWidth: 2.5 }).stroke();
}

/**
 * At most `most` of the items, spread over all of them.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {number} most
 */
export function evenly(items, most) {
  const count = Math.min(items.length, most);
  return Array.from(
    { length: count },
    (_, place) => items[Math.floor((place * items.length) / count)],
  );
}

/**
 * @param {Context} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}
