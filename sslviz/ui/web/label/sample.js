// What a sample's known answers allow: the accuracy so far, and answering for the person.

import { NOTED } from "../common/answering.js";
import { counted, element, fill, once } from "../common/dom.js";

const REVEALED = 10;
const PAUSE = 150; // ms, so that each label can be seen to spread

export class Sample {
  #tab;
  #left = 0;
  #timer;
  #score = element("div.score");

  constructor(tab) {
    this.#tab = tab;
    const onclick = once(() => this.#begin());
    this.button = element("button", { onclick }, `Label the next ${REVEALED} for me`);
    this.root = element("div.sample", {}, this.#score, this.button);
    tab.parts.below.append(this.root);
  }

  update({ curve, view }) {
    const { subject, open } = this.#tab.turns;
    this.root.hidden = !curve;
    // Before the first answer there is nothing to score.
    if (curve) fill(this.#score, curve.at(-1)[1] > 0 && curveView(curve, view.hasTags));
    this.button.disabled = !subject;
    if (!subject) this.#left = 0;
    if (this.#left && open) this.#timer ??= setTimeout(() => this.#reveal(), PAUSE);
  }

  /** Anything else that the person does ends it. */
  acted(event) {
    this.#left = (event.answers?.[0] ?? event).type === "reveal" ? this.#left - 1 : 0;
  }

  #begin() {
    this.#tab.on.dismiss();
    this.#left = REVEALED;
    this.update(this.#tab.scene);
  }

  #reveal() {
    this.#timer = undefined;
    const { subject, open } = this.#tab.turns;
    if (!this.#left || !open || !subject.reason) return;
    while (this.#tab.answer({ type: "reveal" }, Infinity) === NOTED);
  }
}

/** Accuracy against the number of labels. */
function curveView(curve, hasTags) {
  const [given, accuracy] = curve.at(-1);
  const points = curve.map(([x, y]) => `${(100 * x) / Math.max(given, 10)},${100 - 100 * y}`);
  const plot = element("div.curve", {
    title: `From 0 to ${Math.max(given, 10)} labels, and 0 to 100%`,
  });
  plot.innerHTML = `<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="${points.join(" ")}"/></svg>`;
  const figure = element("b.accuracy", {}, `${(100 * accuracy).toFixed(1)}%`);
  return [
    element(
      "div",
      { title: "A sample's true classes are known, so its labels can be scored." },
      figure,
      element(
        "div.faint",
        {},
        `${hasTags ? "right in all tags" : "right"} after ${counted(given, "label")}`,
      ),
    ),
    plot,
  ];
}
