// What is believed of the item on screen.
//
// The predictions follow the map. If they change under a key, the keymap holds that key back.

import { FEW_CLASSES, keyView } from "../common/chooser.js";
import { command, element, fill, once, percent } from "../common/dom.js";
import { GIVEN } from "./colours.js";
import { glimpse, swatch } from "./subject.js";

const CHANCE =
  "The estimated probability that this is the item's class. The Review page can measure the accuracy.";

export class Belief {
  root = element("div.belief");
  #tab;

  constructor(tab) {
    this.#tab = tab;
  }

  /** The subject's likeliest classes, each with its probability. */
  get likeliest() {
    const { turns, scene } = this.#tab;
    if (!turns.subject?.likeliest || this.#given) return [];
    return turns.subject.likeliest.flatMap(({ id, probability }) => {
      const known = scene.classes.find((each) => each.id === id);
      return known ? [{ ...known, probability }] : [];
    });
  }

  show() {
    const { turns, on, classOf } = this.#tab;
    const { reason, neighbours = [], likeliest } = turns.subject ?? {};
    const known = neighbours.map((near) => classOf(near.node));
    // Replacing a button between the press and the release would swallow the click.
    const look = JSON.stringify([this.likeliest, likeliest && this.#given, known]);
    if (turns.subject === this.subject && look === this.look) return;
    this.subject = turns.subject;
    this.look = look;
    fill(
      this.root,
      reason && element("p.faint", {}, `Why this item? ${reason}`),
      neighbours.length > 0 &&
        element(
          "div.neighbours",
          {},
          element("span.faint", {}, "Most similar items"),
          neighbours.map((near, at) =>
            glimpse(
              near,
              known[at],
              once(() => on.picked(near.node)),
            ),
          ),
        ),
      likeliest && this.#disagreementViews(),
      likeliest && (this.#given ? this.#givenView() : this.#predictionViews()),
    );
  }

  /** Fetch the card again, if the map has changed since it was made. */
  async renew() {
    const { turns, scene } = this.#tab;
    const { subject, open } = turns;
    if (!open || !subject.likeliest || scene.behind || subject.moment === scene.moment) return;
    subject.moment = scene.moment;
    const card = await this.#tab.ask("card", { row: subject.row }).catch(() => null);
    Object.assign(subject, card);
    this.#tab.showPanel();
  }

  get #given() {
    const { turns, layers, classOf } = this.#tab;
    return layers.shades[turns.subject.node] === GIVEN && classOf(turns.subject.node);
  }

  #givenView() {
    const remove = { onclick: once(this.#tab.on.unlabel) };
    const button = element(
      "button.quiet",
      remove,
      this.#tab.scene.owner ? "Remove the label" : "Take back my answer",
    );
    const disputed =
      this.#tab.turns.subject.disputed && element("span.disagreement", {}, "Disputed");
    return element("div.prediction", {}, "Given", named(this.#given), disputed, button);
  }

  /** Few classes have their chances on their own buttons. Of many, the likeliest are listed. */
  #predictionViews() {
    const { on, scene } = this.#tab;
    const { likeliest } = this;
    const [prediction] = likeliest;
    if (!prediction)
      return element("div.prediction", {}, "No prediction yet: no answer is near this item.");
    const listed = scene.classes.length > FEW_CLASSES;
    const chance = element(
      "span.chance",
      { title: CHANCE },
      `${percent(prediction.probability)} likely`,
    );
    const heading = element(
      "div.prediction",
      {},
      listed ? "Likeliest" : ["Prediction", named(prediction), chance],
      command("Examples", "?", () => on.examples(), "button.quiet"),
      command("Accept", "Enter", on.accept, "button.quiet"),
    );
    const rows = listed ? likeliest.map((each) => this.#likelyView(each)) : null;
    return [heading, rows && element("div.likeliest", {}, rows)];
  }

  #likelyView({ id, name, description, colour, probability }) {
    const { on, answering } = this.#tab;
    return element(
      "button",
      {
        onclick: once(() => on.chosen({ class: id })),
        title: description,
        style: { "--chance": `${100 * probability}%` },
      },
      keyView(answering.keymap.keyOf(id), colour),
      element("span.name", {}, name),
      element("span.description.faint", {}, description),
      element("small.chance", { title: CHANCE }, percent(probability)),
    );
  }

  /** The columns of guesses that name another class than we do. */
  #disagreementViews() {
    const { turns, scene } = this.#tab;
    const ours = this.#given || this.likeliest[0];
    return turns.subject.guesses.flatMap(({ column, id }) => {
      const theirs = scene.classes.find((each) => each.id === id);
      if (!theirs || id === ours?.id) return [];
      return element("p.disagreement", {}, `Your column ${column} says `, named(theirs));
    });
  }
}

function named(known) {
  return [swatch(known), element("b", { title: known.name }, known.name)];
}
