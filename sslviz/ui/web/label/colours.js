// The ways to colour the map. Each gives a function from a node to its colour, as 0xBBGGRR.

import { channels } from "../common/ink.js";

export const GIVEN = 255; // The shade of a node with a given label. Lower shades are confidence.

/**
 * @typedef {{ numbers: ArrayLike<number>, shades: Uint8Array, values?: Uint8Array }} Shown
 * @typedef {{ grey: string, classes: { id: number, colour: string }[] }} Palette
 * @typedef {(layers: Shown, scene: Palette, background: string) => (node: number) => number} Make
 */

/** @type {Record<string, { title: string, legend: string, ofTags?: string, make: Make }>} */
export const COLOURINGS = {
  class: {
    title: "Class",
    legend:
      "Each point is an item, in its class's colour. Faint is unsure, and grey has no prediction.",
    ofTags: "Each point has the colour of its likeliest tag, or grey for none.",
    make({ numbers, shades }, scene, background) {
      const ramps = [ramp(scene.grey, background, () => 0.55)];
      for (const { id, colour } of scene.classes) ramps[id + 1] = classRamp(colour, background);
      return (node) => (ramps[numbers[node]] ?? ramps[0])[shades[node]];
    },
  },
  doubt: {
    title: "Doubt",
    legend: "The redder a point, the less sure its prediction. Grey has no prediction.",
    make({ numbers, shades }, scene, background) {
      const doubt = ramp("#e0281e", background, (sure) => 0.1 + 0.9 * (1 - sure) ** 2);
      const [unreached] = ramp(scene.grey, background, () => 0.55);
      return (node) => (numbers[node] ? doubt[shades[node]] : unreached);
    },
  },
  value: {
    title: "Value of asking",
    legend: "The stronger a point, the more predictions an answer there is expected to correct.",
    make({ values }, _scene, background) {
      const value = ramp("#8a3ffc", background, (share) => 0.12 + 0.88 * share);
      return (node) => value[values?.[node] ?? 0];
    },
  },
};

/**
 * The colours of hits: their classes' at full strength, and `plain` for those with none.
 * @param {Shown} layers
 * @param {Palette} scene
 * @param {string} plain
 */
export function litColours({ numbers }, scene, plain) {
  const full = (/** @type {string} */ colour) => classRamp(colour, colour)[0];
  const colours = [full(plain)];
  for (const { id, colour } of scene.classes) colours[id + 1] = full(colour);
  return (/** @type {number} */ node) => colours[numbers[node]] ?? colours[0];
}

/** @type {Map<string, ReturnType<typeof ramp>>} Made anew, those of many classes would slow every key. */
const classRamps = new Map();

/**
 * @param {string} colour
 * @param {string} background
 */
function classRamp(colour, background) {
  const known = classRamps.get(colour + background);
  const made = known ?? ramp(colour, background, (sure) => 0.33 + 0.67 * Math.sqrt(sure));
  classRamps.set(colour + background, made);
  return made;
}

/**
 * For each byte, the colour faded toward the background until `strength(byte / 255)` is left.
 * @param {string} colour
 * @param {string} background
 * @param {(share: number) => number} strength
 */
function ramp(colour, background, strength) {
  const [from, to] = [channels(background), channels(colour)];
  /** @type {(place: number, share: number) => number} */
  const mixed = (place, share) => Math.round(from[place] + share * (to[place] - from[place]));
  return Uint32Array.from({ length: 256 }, (_, byte) => {
    const share = strength(byte / 255);
    return mixed(0, share) | (mixed(1, share) << 8) | (mixed(2, share) << 16);
  });
}
