// The proposed parts of a class, each with a few examples and a box for its name.

import { command, counted, element, fill } from "../common/dom.js";
import { switchView } from "../label/toolbar.js";
import { asBits } from "./packing.js";
import { Part } from "./part.js";

/** @type {[number, string][]} */
const COUNTS = [2, 3, 4].map((count) => [count, `${count} parts`]);

export class Split {
  why = "split";
  #tab;
  #whole;
  #parts;
  #consequence = element("span");
  #button = command("Split", "Enter", () => this.accept(), "button.main");

  /**
   * @param {any} tab
   * @param {{ parts: any[], look: string }} proposal from exploring.py
   * @param {{ id: number, name: string }} whole the class
   * @param {(count: number) => void} repropose
   */
  constructor(tab, { parts, look }, whole, repropose) {
    [this.#tab, this.#whole] = [tab, whole];
    this.seen = tab.scene.solved;
    this.title = `Split ${whole.name}`;
    this.#parts = parts.map(
      (part, place) =>
        new Part(part, `part ${place + 1}`, {
          changed: () => this.update(),
          entered: () => this.accept(),
          pointed: ({ nodes }) => this.#light(nodes),
        }),
    );
    this.nodes = this.whole = this.#parts.flatMap(({ nodes }) => nodes);
    const heir = this.#parts.reduce((a, b) => (b.given.length > a.given.length ? b : a));
    heir.box.value = whole.name;
    const advice = "Name each part, and untick the examples that do not belong to it.";
    this.board = element(
      `div.board.split.${look}`,
      { onpointerleave: () => this.#light(this.whole) },
      element(
        "div.bar",
        {},
        element("span.faint", {}, advice),
        switchView("Parts", COUNTS, parts.length, repropose),
      ),
      element(
        "div.parts",
        {},
        this.#parts.map(({ root }) => root),
      ),
      element("div.bar", {}, this.#consequence, element("div.verdict", {}, this.#button)),
    );
    this.update();
  }

  opened() {
    this.#parts.find(({ name }) => !name)?.box.focus();
  }

  /** A class's key means nothing here. */
  answer() {}

  accept() {
    const { problem, examples, opened } = this.#plan();
    if (problem) return this.opened();
    const tab = this.#tab;
    if (!tab.turns.open) return;
    const [rows, names] = [examples.map(({ row }) => row), examples.map(({ name }) => name)];
    const event = { class: this.#whole.id, rows, names, opened: asBits(opened), seen: this.seen };
    tab.postAndPause({ type: "split", why: this.why, ...event });
  }

  update() {
    const { problem, examples, opened, kept } = this.#plan();
    const old = this.#whole.name;
    const sentences = [
      `The ${counted(examples.length, "ticked example")} get their part's name, and the other rows are predicted.`,
      opened.length > 0 && `That removes ${counted(opened.length, "earlier label")} of ${old}.`,
      !kept && `The class ${old} is removed.`,
    ];
    fill(this.#consequence, problem || sentences.filter(Boolean).join(" "));
    this.#button.disabled = Boolean(problem);
  }

  #plan() {
    const parts = this.#parts;
    const examples = parts.flatMap(({ ticked }) => ticked);
    const renamed = parts.filter(({ name }) => name !== this.#whole.name);
    const opened = renamed
      .flatMap(({ given }) => given)
      .filter((given) => !examples.some(({ row }) => row === given));
    const problem =
      (parts.some(({ name }) => !name) && "Each part needs a name.") ||
      (parts.some(({ ticked }) => !ticked.length) && "Each part needs a ticked example.") ||
      (parts.every(({ name }) => name === parts[0].name) && "The names must differ.");
    return { problem, examples, opened, kept: renamed.length < parts.length };
  }

  /** @param {ArrayLike<number>} nodes */
  #light(nodes) {
    this.nodes = nodes;
    this.#tab.showPanel();
  }
}
