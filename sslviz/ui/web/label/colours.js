// The ways to colour the map. Each gives a function from a node to its colour, as 0xBBGGRR.

import { channels } from "../common/ink.js";

export const GIVEN = 255; // The shade of a node with a given label. Lower shades are confidence.

export const COLOURINGS = {
  class: {
    title: "Class",
    legend: "Colour is the class. Pale is unsure, and grey is unreached.",
    make({ numbers, shades }, scene, background) {
      const ramps = [ramp(scene.grey, background, () => 0.55)];
      for (const { id, colour } of scene.classes) {
        ramps[id + 1] = ramp(colour, background, (sure) => 0.25 + 0.75 * Math.sqrt(sure));
      }
      return (node) => (ramps[numbers[node]] ?? ramps[0])[shades[node]];
    },
  },
  doubt: {
    title: "Doubt",
    legend: "The redder, the less sure. Grey is unreached.",
    make({ numbers, shades }, scene, background) {
      const doubt = ramp("#e0281e", background, (sure) => 0.1 + 0.9 * (1 - sure) ** 2);
      const [unreached] = ramp(scene.grey, background, () => 0.55);
      return (node) => (numbers[node] ? doubt[shades[node]] : unreached);
    },
  },
  value: {
    title: "Value of asking",
    legend: "The stronger, the more errors an answer there would save.",
    make({ values }, scene, background) {
      const value = ramp("#8a3ffc", background, (share) => 0.12 + 0.88 * share);
      return (node) => value[values?.[node] ?? 0];
    },
  },
};

/** For each byte, the colour faded toward the background until `strength(byte / 255)` is left. */
function ramp(colour, background, strength) {
  const [from, to] = [channels(background), channels(colour)];
  const mixed = (place, share) => Math.round(from[place] + share * (to[place] - from[place]));
  return Uint32Array.from({ length: 256 }, (_, byte) => {
    const share = strength(byte / 255);
    return mixed(0, share) | (mixed(1, share) << 8) | (mixed(2, share) << 16);
  });
}
