// Proposed themes, for someone who has no list of classes. Each is named, joined or dropped.

import { counted, element, fill, once } from "../common/dom.js";
import { Part } from "./part.js";

export const USUAL_THEMES = 8;
const MOST_THEMES = 40;

export class Themes {
  why = "themes";
  title = "Themes";
  /** @type {ArrayLike<number> | null} Those of the theme under the mouse. */
  nodes = null;
  #tab;
  /** @type {Part[]} */
  #themes;
  /** @type {Map<Part, { number: number, joiner: HTMLSelectElement }>} */
  #controls = new Map();
  #consequence = element("span");
  #button = element("button.main", { onclick: once(() => this.accept()) }, "Make the classes");

  /**
   * @param {any} tab
   * @param {{ parts: any[], look: string }} proposal from exploring.py
   * @param {(count: number) => void} repropose
   */
  constructor(tab, { parts, look }, repropose) {
    this.#tab = tab;
    this.seen = tab.scene.solved;
    this.#themes = parts.map((part, place) => this.#theme(part, place + 1));
    const count = element("input", {
      type: "number",
      ariaLabel: "Number of themes",
      required: true,
      min: 2,
      max: MOST_THEMES,
      value: parts.length,
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      repropose(count.valueAsNumber);
    };
    const advice = "Name the themes that you want, and untick the examples that do not fit.";
    this.board = element(
      `div.board.themes.${look}`,
      { onpointerleave: () => this.#light(null) },
      element(
        "div.bar",
        {},
        element("span.faint", {}, advice),
        element("form", { onsubmit }, "About", count, element("button", {}, "Suggest again")),
      ),
      element(
        "div.list",
        {},
        this.#themes.map(({ root }) => root),
      ),
      element("div.bar", {}, this.#consequence, element("div.verdict", {}, this.#button)),
    );
    this.#offerJoins();
  }

  opened() {
    this.#themes[0]?.box.focus();
  }

  /** A class's key means nothing here. */
  answer() {}

  accept() {
    const [tab, examples] = [this.#tab, this.#examples];
    if (!examples.length || !tab.turns.open) return;
    const [rows, names] = [examples.map(({ row }) => row), examples.map(({ name }) => name)];
    tab.postAndPause({ type: "themes", why: this.why, rows, names, seen: this.seen });
  }

  update() {
    const examples = this.#examples;
    const classes = new Set(examples.map(({ name }) => name)).size;
    const unnamed = this.#themes.filter(({ name }) => !name).length;
    const sentences = [
      `This labels ${counted(examples.length, "ticked example")} with ${counted(classes, "class")}, and predicts the other rows.`,
      unnamed > 0 && `It leaves out ${counted(unnamed, "theme")} with no name.`,
    ];
    fill(this.#consequence, classes ? sentences.filter(Boolean).join(" ") : "Name a theme first.");
    this.#button.disabled = !classes;
  }

  get #examples() {
    return this.#themes.filter(({ name }) => name).flatMap(({ ticked }) => ticked);
  }

  /**
   * @param {any} proposed
   * @param {number} number
   */
  #theme(proposed, number) {
    const theme = new Part(proposed, `theme ${number}`, {
      changed: () => this.#offerJoins(),
      entered: () => this.#after(theme),
      pointed: () => this.#light(theme.nodes),
    });
    const joiner = element("select", {
      ariaLabel: `Join theme ${number} with`,
      onchange: () => {
        this.#themes[Number(joiner.value)].absorb(theme);
        this.#drop(theme);
      },
    });
    const drop = element("button", { onclick: once(() => this.#drop(theme)) }, "Drop");
    theme.heading.append(element("div", {}, joiner, drop));
    this.#controls.set(theme, { number, joiner });
    return theme;
  }

  /** @param {Part} theme in whose box Enter was pressed */
  #after(theme) {
    const next = this.#themes[this.#themes.indexOf(theme) + 1];
    if (!next) return this.accept();
    next.box.focus();
    next.root.scrollIntoView({ block: "nearest" });
  }

  /** @param {Part} theme */
  #drop(theme) {
    this.#themes = this.#themes.filter((each) => each !== theme);
    theme.root.remove();
    this.#offerJoins();
  }

  #offerJoins() {
    const title = (/** @type {Part} */ theme) =>
      theme.name || [`Theme ${this.#controls.get(theme).number}`, ...theme.words].join(" · ");
    for (const theme of this.#themes) {
      fill(
        this.#controls.get(theme).joiner,
        element("option", { value: "", hidden: true }, "Join with…"),
        this.#themes.map(
          (other, value) => other !== theme && element("option", { value }, title(other)),
        ),
      );
    }
    this.update();
  }

  /** @param {ArrayLike<number> | null} nodes */
  #light(nodes) {
    this.nodes = nodes;
    this.#tab.showPanel();
  }
}
