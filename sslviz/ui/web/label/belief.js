// What is believed of the item on screen.
//
// The predictions follow the map. If they change under a key, the keymap holds that key back.

import { FEW_CLASSES, keyView } from "../common/chooser.js";
import { command, element, fill, once, percent } from "../common/dom.js";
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
    const { ask, field } = this.#tab.sheet;
    if (!ask?.likeliest || (this.#given && !field.hasTags)) return [];
    return ask.likeliest.flatMap(({ id, probability }) => {
      const known = field.classes.find((each) => each.id === id);
      return known ? [{ ...known, probability }] : [];
    });
  }

  show() {
    const { turns, on, classOf, sheet } = this.#tab;
    const [{ reason, neighbours = [] }, { ask, field }] = [turns.subject ?? {}, sheet];
    const known = neighbours.map((near) => classOf(near.node));
    // Replacing a button between the press and the release would swallow the click.
    const look = JSON.stringify([
      ask?.field,
      this.likeliest,
      this.#given,
      known,
      [...sheet.ticked],
    ]);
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
      ask?.guesses && this.#disagreementViews(),
      field?.hasTags
        ? this.#tagViews()
        : ask?.likeliest && (this.#given ? this.#givenView() : this.#predictionViews()),
    );
  }

  /** Fetch the card again, if the map has changed since it was made. */
  async renew() {
    const { turns, scene, link } = this.#tab;
    const { subject, open } = turns;
    if (!open || !subject.asks || subject.blind || scene.behind || subject.moment === scene.moment)
      return;
    if (!link.outbox.empty) return;
    subject.moment = scene.moment;
    const fields = subject.asks.map(({ field }) => field);
    const card = await this.#tab.ask("card", { row: subject.row, fields }).catch(() => null);
    // Ticked tags and their keys stay as they were read.
    const ticked = subject.asks.filter((ask) => ask.ticked && ask.likeliest.length);
    const asks = card?.asks.map((ask) => ticked.find(({ field }) => field === ask.field) ?? ask);
    Object.assign(subject, card && { ...card, asks });
    this.#tab.showPanel();
  }

  get #given() {
    const { ask, field } = this.#tab.sheet;
    return field?.hasTags ? ask.given : field?.classes.find(({ id }) => id === ask.given);
  }

  #givenView() {
    return element("div.prediction", {}, "Given", named(this.#given), this.#givenControls());
  }

  #givenControls() {
    const { on, scene, sheet } = this.#tab;
    const remove = scene.owner ? "Remove the label" : "Take back my answer";
    return [
      sheet.ask.disputed && element("span.disagreement", {}, "Disputed"),
      element("button.quiet", { onclick: once(on.unlabel) }, remove),
    ];
  }

  /** The ticked tags are always in view. Of many tags, the likeliest are listed too. */
  #tagViews() {
    const { on, sheet } = this.#tab;
    const chips = [...sheet.ticked].flatMap((tag) => {
      const isNew = typeof tag === "string";
      const known = isNew ? { name: tag } : sheet.field.classes.find(({ id }) => id === tag);
      const onclick = once(() => on.chosen(isNew ? { name: tag } : { class: tag }));
      return known ? element("button.chip", { onclick, title: "Untick" }, named(known), " ×") : [];
    });
    const [{ likeliest }, listed] = [this, sheet.field.classes.length > FEW_CLASSES];
    return [
      element(
        "div.prediction.tags",
        {},
        chips.length ? chips : element("span.faint", {}, "No tag is ticked"),
        this.#given && this.#givenControls(),
        command("Confirm", "Enter", on.accept, "button.confirm"),
      ),
      listed &&
        likeliest.length > 0 &&
        element(
          "div.likeliest.tags",
          {},
          likeliest.map((each) => this.#likelyView(each)),
        ),
    ];
  }

  /** Few classes have their chances on their own buttons. Of many, the likeliest are listed. */
  #predictionViews() {
    const { on, sheet } = this.#tab;
    const { likeliest } = this;
    const [prediction] = likeliest;
    if (!prediction)
      return element("div.prediction", {}, "No prediction yet: no answer is near this item.");
    const listed = sheet.field.classes.length > FEW_CLASSES;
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
    const { on, answering, sheet } = this.#tab;
    return element(
      "button",
      {
        onclick: once(() => on.chosen({ class: id })),
        title: description,
        ariaPressed: sheet.field.hasTags ? sheet.ticked.has(id) : null,
        style: { "--chance": `${100 * probability}%` },
      },
      keyView(answering.keymap.keyOf(id), colour),
      element("span.name", {}, name),
      element("span.description.faint", {}, description),
      element("small.chance", { title: CHANCE }, percent(probability)),
    );
  }

  /** The columns and language models whose guess is another class, or other tags, than ours. */
  #disagreementViews() {
    const { ask, field } = this.#tab.sheet;
    const ours = ask.ticked ?? [(this.#given || this.likeliest[0])?.id];
    return ask.guesses.flatMap(({ by, ids }) => {
      const theirs = field.classes.filter(({ id }) => ids.includes(id));
      const isSame = ids.length === ours.length && ids.every((id) => ours.includes(id));
      if (isSame || theirs.length < ids.length) return [];
      const said = theirs.flatMap((each, at) => [at ? ", " : "", ...named(each)]);
      return element("p.disagreement", {}, `The ${by} says `, ids.length ? said : "no tag");
    });
  }
}

function named(known) {
  return [swatch(known), element("b", { title: known.name }, known.name)];
}
