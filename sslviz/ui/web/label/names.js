// The names on the map: each class at its densest place in view, and the words of each region
// that has no answer yet.

import { evenly } from "./marks.js";

const LONGEST = 32; // characters
const CANDIDATES = 48; // points of a class among which its densest place is looked for
const NEAR = 30; // px
const GAP = 2; // px between two names
const MOST_COVERED = 0.11; // of the map. The names that are left out appear on zooming in.
const CROWD = 25; // names, above which they are written smaller

/**
 * @typedef {{ text: string, x: number, y: number, colour?: string }} Name In CSS pixels.
 * @typedef {Name & { left: number, top: number, width: number, height: number }} Placed
 * @typedef {{ node: number, words: string[], level: number }} Topic
 * @typedef {(node: number) => number[]} At
 */

/**
 * The classes of some nodes, the commonest first.
 * @param {number[]} nodes
 * @param {ArrayLike<number>} numbers by node, its class's ID plus one
 * @param {{ id: number, name: string, colour: string }[]} classes
 * @param {At} at
 * @returns {Name[]}
 */
export function classNames(nodes, numbers, classes, at) {
  const members = new Map(classes.map(({ id }) => [id + 1, /** @type {number[]} */ ([])]));
  for (const node of nodes) members.get(numbers[node])?.push(node);
  return classes
    .map((each) => ({ ...each, own: members.get(each.id + 1) ?? [] }))
    .filter(({ own }) => own.length)
    .sort((one, other) => other.own.length - one.own.length)
    .map(({ name, colour, own }) => ({
      text: String(name),
      colour,
      ...densest(evenly(own, CANDIDATES).map(at)),
    }));
}

/**
 * Each level has four times the regions of the one before, so it takes twice the zoom.
 * @param {Topic[]} topics
 * @param {number} zoom 1 when all of the map is in view
 * @param {At} at
 * @param {number[]} given nodes, each of which takes away the words nearest to it
 * @returns {Name[]}
 */
export function topicNames(topics, zoom, at, given) {
  const finest = Math.max(...topics.map(({ level }) => level));
  const shown = Math.max(0, Math.min(finest, Math.round(Math.log2(zoom))));
  const names = topics
    .filter(({ level }) => level === shown)
    .map(({ node, words }) => ({ text: words.join(", "), x: at(node)[0], y: at(node)[1] }));
  const answered = given.map(at).map(([x, y]) => {
    const away = names.map((name) => Math.hypot(name.x - x, name.y - y));
    return away.indexOf(Math.min(...away));
  });
  return names.filter((_, place) => !answered.includes(place));
}

/**
 * Writes those that there is room for, the first ones first, and says where.
 * @param {CanvasRenderingContext2D} context scaled to CSS pixels
 * @param {Name[]} names
 * @param {number[]} size of the map
 * @param {import("./marks.js").Theme} theme
 */
export function drawNames(context, names, size, { ink, background, font }) {
  const inView = names.filter(({ x, y }) => x >= 0 && y >= 0 && x <= size[0] && y <= size[1]);
  const letters = inView.length > CROWD || size[0] < 500 ? 12 : 14;
  Object.assign(context, { textAlign: "left", textBaseline: "middle", lineWidth: 1.25 });
  /** @type {Placed[]} */
  const placed = [];
  let free = MOST_COVERED * size[0] * size[1];
  for (const name of inView) {
    context.font = `${name.colour ? "500" : "italic"} ${letters}px ${font}`;
    const characters = [...name.text];
    const text =
      characters.length > LONGEST ? `${characters.slice(0, LONGEST).join("")}…` : name.text;
    const [width, height] = [context.measureText(text).width + 8, letters + 3];
    const corner = room({ ...name, width, height }, placed, size);
    if (!corner || width * height > free) continue;
    free -= width * height;
    const { left, top } = corner;
    placed.push({ ...name, left, top, width, height });
    context.beginPath();
    context.roundRect(left, top, width, height, 4);
    Object.assign(context, { fillStyle: background, globalAlpha: 0.8 }).fill();
    context.globalAlpha = 1;
    if (name.colour) Object.assign(context, { strokeStyle: name.colour }).stroke();
    Object.assign(context, { fillStyle: ink }).fillText(text, left + 4, top + height / 2 + 0.5);
  }
  return placed;
}

/**
 * A free corner, for a name that touches its place. Above it is best, which leaves it in sight.
 * @param {{ x: number, y: number, width: number, height: number }} name
 * @param {Placed[]} placed
 * @param {number[]} size
 */
function room({ x, y, width, height }, placed, size) {
  const corners = [0.5, 0.1, 0.9].flatMap((across) =>
    [1.3, 0.5, -0.3].map((down) => ({
      left: Math.max(GAP, Math.min(size[0] - width - GAP, x - across * width)),
      top: Math.max(GAP, Math.min(size[1] - height - GAP, y - down * height)),
    })),
  );
  return corners.find(({ left, top }) =>
    placed.every(
      (other) =>
        left > other.left + other.width + GAP ||
        top > other.top + other.height + GAP ||
        other.left > left + width + GAP ||
        other.top > top + height + GAP,
    ),
  );
}

/**
 * The middle of the largest crowd. The mean of all could lie between two islands of a class.
 * @param {number[][]} points
 */
function densest(points) {
  let crowd = points.slice(0, 1);
  for (const [x, y] of points) {
    const near = points.filter((other) => (other[0] - x) ** 2 + (other[1] - y) ** 2 < NEAR ** 2);
    if (near.length > crowd.length) crowd = near;
  }
  const [x, y] = [0, 1].map((axis) => crowd.reduce((sum, each) => sum + each[axis], 0));
  return { x: x / crowd.length, y: y / crowd.length };
}
