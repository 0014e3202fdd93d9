// What is believed of the item on screen.
//
// The guesses are those that came with its card. They stay put while it is there, so that Enter
// and the keys by rank mean what was read, unless the person changes the project elsewhere.

import { command, element, fill, once } from "../common/dom.js";
import { GIVEN } from "./colours.js";
import { glimpse, swatch } from "./subject.js";

export class Belief {
  root = element("div.belief");
  #desk;

  constructor(desk) {
    this.#desk = desk;
  }

  /** The subject's likeliest classes, each with its probability. */
  get likeliest() {
    const { turns, scene } = this.#desk;
    if (!turns.subject?.likeliest || this.#given) return [];
    return turns.subject.likeliest.flatMap(({ id, probability }) => {
      const known = scene.classes.find((each) => each.id === id);
      return known ? [{ ...known, probability }] : [];
    });
  }

  show() {
    const { turns, on, classOf } = this.#desk;
    const { reason, neighbours = [], likeliest } = turns.subject ?? {};
    fill(
      this.root,
      likeliest && (this.#given ? this.#givenView() : this.#guessView()),
      reason && element("p.faint", {}, `Why this one? ${reason}`),
      neighbours.length > 0 &&
        element(
          "div.neighbours",
          {},
          element("span.faint", {}, "Most like it"),
          neighbours.map((near) => glimpse(near, classOf(near.node), () => on.picked(near.node))),
        ),
    );
  }

  /** Fetch newer guesses, if there were none or the project was changed outside this page. */
  async renew() {
    const { turns, scene, link } = this.#desk;
    const { subject, open } = turns;
    if (!open || !subject.likeliest || scene.behind || subject.position >= scene.solved) return;
    const elsewhere =
      scene.deed.sender !== link.outbox.sender && scene.deed.number > subject.position;
    if (subject.likeliest.length && !elsewhere) return;
    subject.position = scene.solved;
    const card = await this.#desk.ask("card", { row: subject.row }).catch(() => null);
    Object.assign(subject, card);
    this.#desk.showPanel();
  }

  get #given() {
    const { turns, layers, classOf } = this.#desk;
    return layers.shades[turns.subject.node] === GIVEN && classOf(turns.subject.node);
  }

  #givenView() {
    const remove = { onclick: once(this.#desk.on.unlabel) };
    const button = element("button.quiet", remove, "Remove the label");
    return element("div.guess", {}, "Given", named(this.#given), button);
  }

  #guessView() {
    const [guess] = this.likeliest;
    if (!guess) return element("div.guess", {}, "No guess: no label reaches this item yet.");
    const accept = command("Accept", "Enter", this.#desk.on.accept, "button.quiet");
    return element("div.guess", {}, "Guess", named(guess), accept);
  }
}

function named(known) {
  return [swatch(known), element("b", { title: known.name }, known.name)];
}
