// On demand, a few labeled examples of each of the item's likeliest classes, in the map's place.

import { command, element, fill } from "../common/dom.js";
import { glimpse, swatch } from "./subject.js";

export class Examples {
  root = element("div.examples", { hidden: true });
  #wanted = false;
  #asked = "";
  #tab;

  constructor(tab) {
    this.#tab = tab;
    tab.parts.stage.append(this.root);
    tab.on.examples = () => {
      this.#wanted = !this.#wanted;
      this.update();
    };
  }

  acted({ type }) {
    if (type !== "dismiss") return;
    this.#wanted = false;
    this.update();
  }

  async update() {
    const { likeliest } = this.#tab.belief;
    const classes = likeliest.map(({ id }) => id);
    this.root.hidden = !this.#wanted || classes.length === 0;
    const asked = this.root.hidden ? "" : JSON.stringify([likeliest, this.#tab.scene.solved]);
    if (asked === this.#asked) return;
    this.#asked = asked;
    if (!asked) return fill(this.root);
    const examples = await this.#tab
      .ask("examples", { classes, field: this.#tab.sheet.ask.field })
      .catch(() => null);
    if (!examples || asked !== this.#asked) return;
    const close = command("Back to the map", "?", this.#tab.on.examples, "button.quiet");
    fill(
      this.root,
      element("header", {}, element("h2", {}, "Labeled examples"), close),
      likeliest.map((known, rank) => classView(known, examples[rank])),
    );
  }
}

function classView(known, examples) {
  const description = element("span.faint", {}, ` ${known.description}`);
  return [
    element("p", {}, swatch(known), element("b", {}, known.name), description),
    ...examples.map((example) => glimpse(example, known)),
    examples.length === 0 && element("div.faint", {}, "No row has been given this class yet."),
  ];
}
