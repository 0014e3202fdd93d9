// The proposed parts of a class, each with a few examples and a box for its name.

import { command, counted, element, fill } from "../common/dom.js";
import { switchView } from "../label/toolbar.js";
import { asBits, asNumbers } from "./packing.js";
import { tileView } from "./tile.js";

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
    this.#parts = parts.map((part, place) => this.#part(part, place));
    this.nodes = this.whole = this.#parts.flatMap(({ nodes }) => Array.from(nodes));
    const heir = this.#parts.reduce((a, b) => (b.given.length > a.given.length ? b : a));
    heir.name.value = whole.name;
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
    this.#parts.find(({ name }) => !name.value)?.name.focus();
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
    tab.post({ type: "split", why: this.why, ...event }, () => {
      tab.turns.forget();
      tab.turns.pause();
    });
  }

  update() {
    const { problem, examples, opened, kept } = this.#plan();
    const old = this.#whole.name;
    const sentences = [
      `The ${counted(examples.length, "ticked example")} get their part's name, and the other rows follow by inference.`,
      opened.length > 0 && `That removes ${counted(opened.length, "earlier label")} of ${old}.`,
      !kept && `The class ${old} goes.`,
    ];
    fill(this.#consequence, problem || sentences.filter(Boolean).join(" "));
    this.#button.disabled = Boolean(problem);
  }

  #plan() {
    const parts = this.#parts.map(({ name, given, ticked }) => ({
      name: name.value.trim().normalize(),
      rows: ticked(),
      given,
    }));
    const examples = parts.flatMap(({ name, rows }) => rows.map((row) => ({ row, name })));
    const renamed = parts.filter(({ name }) => name !== this.#whole.name);
    const opened = renamed.flatMap(({ given, rows }) => given.filter((row) => !rows.includes(row)));
    const problem =
      (parts.some(({ name }) => !name) && "Each part needs a name.") ||
      (parts.some(({ rows }) => !rows.length) && "Each part needs a ticked example.") ||
      (parts.every(({ name }) => name === parts[0].name) && "The names must differ.");
    return { problem, examples, opened, kept: renamed.length < parts.length };
  }

  /**
   * @param {{ nodes: string, size: number, given: string, words: string[], examples: any[] }} part
   * @param {number} place
   */
  #part({ nodes, size, given, words, examples }, place) {
    const name = element("input", {
      ariaLabel: `Name of part ${place + 1}`,
      placeholder: "Name this part",
      autocomplete: "off",
      oninput: () => this.update(),
      onkeydown: (/** @type {KeyboardEvent} */ { key, isComposing, repeat }) => {
        if (key === "Enter" && !isComposing && !repeat) this.accept();
        if (key === "Escape") this.#tab.on.dismiss();
      },
    });
    const tiles = examples.map((example) => tileView(example, () => this.update()));
    tiles.forEach(({ root }, at) => (root.dataset.row = examples[at].row));
    const own = asNumbers(nodes);
    const about = [`About ${counted(size, "row")}`, words.join(", ")].filter(Boolean).join(": ");
    return {
      name,
      nodes: own,
      given: Array.from(asNumbers(given)),
      ticked: () => examples.filter((_, at) => tiles[at].box.checked).map(({ row }) => row),
      root: element(
        "div.part",
        { onpointerenter: () => this.#light(own) },
        name,
        element("span.faint", {}, about),
        element(
          "div.tiles",
          {},
          tiles.map(({ root }) => root),
        ),
      ),
    };
  }

  /** @param {ArrayLike<number>} nodes */
  #light(nodes) {
    this.nodes = nodes;
    this.#tab.showPanel();
  }
}
