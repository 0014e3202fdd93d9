// A proposed part of a class, or a theme: its size, its words, a few examples and a box for a name.

import { counted, element, fill } from "../common/dom.js";
import { asNumbers } from "./packing.js";
import { tileView } from "./tile.js";

export class Part {
  #about = element("span.faint");
  #tiles = element("div.tiles");
  #examples;

  /**
   * @param {{ nodes: string, size: number, given: string, words: string[], examples: any[] }} part
   * @param {string} noun such as "part 2"
   * @param {{ changed: () => void, entered: (part: Part) => void, pointed: (part: Part) => void }} on
   */
  constructor({ nodes, size, given, words, examples }, noun, on) {
    this.size = size;
    this.words = words;
    this.nodes = Array.from(asNumbers(nodes));
    this.given = Array.from(asNumbers(given));
    this.box = element("input", {
      ariaLabel: `Name of ${noun}`,
      placeholder: `Name ${noun}`,
      autocomplete: "off",
      oninput: on.changed,
      onkeydown: (/** @type {KeyboardEvent} */ { key, isComposing, repeat }) => {
        if (key === "Enter" && !isComposing && !repeat) on.entered(this);
        if (key === "Escape") this.box.blur();
      },
    });
    this.#examples = examples.map((example) => {
      const tile = tileView(example, on.changed);
      tile.root.dataset.row = example.row;
      return { ...tile, row: example.row };
    });
    this.heading = element("div.heading", {}, this.box, this.#about);
    const pointed = { onpointerenter: () => on.pointed(this) };
    this.root = element("div.part", pointed, this.heading, this.#tiles);
    this.#show();
  }

  get name() {
    return this.box.value.trim().normalize();
  }

  /** @returns {{ row: number, name: string }[]} */
  get ticked() {
    const { name } = this;
    return this.#examples.filter(({ box }) => box.checked).map(({ row }) => ({ row, name }));
  }

  /** @param {Part} other */
  absorb(other) {
    this.box.value = [...new Set([this.name, other.name])].filter(Boolean).join(" and ");
    this.size += other.size;
    this.nodes = this.nodes.concat(other.nodes);
    this.words = [...new Set([...this.words, ...other.words])];
    this.#examples.push(...other.#examples);
    this.#show();
  }

  #show() {
    const about = [`About ${counted(this.size, "row")}`, this.words.join(", ")];
    this.#about.textContent = about.filter(Boolean).join(": ");
    fill(
      this.#tiles,
      this.#examples.map(({ root }) => root),
    );
  }
}
