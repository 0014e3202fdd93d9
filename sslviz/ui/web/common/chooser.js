// This module shows the classes to choose from, and the box that finds or adds one.

import { Keymap, isKeyed, search } from "./choices.js";
import { element, fill, once } from "./dom.js";
import { inkOn } from "./ink.js";

/** The buttons of so many classes are all in view. */
export const FEW_CLASSES = 12;

export class Chooser {
  keymap = new Keymap();
  #classes = [];
  #chances = new Map();
  #options = [];
  #marked = -1;
  /** Whoever has just typed a name will type the next, so its first letter must not be a key. */
  #spelling = false;
  #slashed = false;
  #buttons = new Map();
  #on;

  /** `on` has chosen({ class: id } or { name }), and refused(reason). */
  constructor(on) {
    this.#on = on;
    this.box = element("input", {
      ariaLabel: "Find or add a class",
      autocomplete: "off",
      spellcheck: false,
      maxLength: 10_000, // A longer paste could make an event that the server never takes.
      oninput: () => this.#search(),
      onkeydown: (event) => this.#steer(event),
    });
    this.hint = element("span.hint.faint");
    this.list = element("div.classes");
    this.root = element("div.chooser", {}, element("div.box", {}, this.box, this.hint), this.list);
  }

  /** Show the classes. The `likeliest` are predicted for `subject`, which identifies the item. */
  show(classes, likeliest = [], subject = null) {
    const marked = this.#options[this.#marked];
    this.#classes = classes;
    this.#chances = new Map(likeliest.map(({ id, probability }) => [id, probability]));
    this.keymap.assign(classes, likeliest, subject, performance.now());
    this.root.classList.toggle("many", classes.length > FEW_CLASSES);
    this.root.classList.toggle(
      "described",
      classes.some((each) => each.description),
    );
    this.#search(marked);
  }

  /** Handle a character typed outside the box, and tell whether it was used up. */
  typed(character) {
    const key = character.toLowerCase();
    const spelling = this.#spelling && isKeyed(this.#classes);
    if (!spelling && !this.box.value && this.press(key)) return true;
    this.#slashed = character === "/";
    this.box.focus();
    return this.#slashed;
  }

  /** Choose the key's class, and tell whether it has one. Enter stands for the likeliest. */
  press(key) {
    const known = this.keymap.classOf(key);
    if (!known) return false;
    if (!this.keymap.justChanged(key, performance.now())) this.#on.chosen({ class: known.id });
    else this.#on.refused(`That key has just come to mean ${known.name}, so it was not taken.`);
    return true;
  }

  /** Empty the box, and give the keys back to the classes. */
  reset() {
    [this.box.value, this.#spelling, this.#slashed] = ["", false, false];
    this.box.blur();
    this.#search();
  }

  get #text() {
    return this.box.value.trim().normalize();
  }

  #search(marked) {
    const { options, sure } = this.#text
      ? search(this.#classes, this.#text)
      : { options: this.#classes, sure: false };
    const kept = options.findIndex((each) => each.id === marked?.id && each.name === marked?.name);
    this.#options = options;
    this.#mark(kept < 0 && sure ? 0 : kept);
  }

  #mark(place) {
    this.#marked = place;
    const buttons = this.#options.map((option) => this.#button(option));
    buttons.forEach((button, other) => (button.ariaCurrent = other === place ? "true" : null));
    const { children } = this.list;
    if (buttons.length !== children.length || buttons.some((each, at) => each !== children[at]))
      fill(this.list, buttons);
    buttons[place]?.scrollIntoView({ block: "nearest" });
    this.#explain();
  }

  #explain() {
    const keyed = isKeyed(this.#classes);
    this.root.classList.toggle("spelling", keyed && this.#spelling);
    this.hint.textContent = !this.#text ? "" : this.#marked < 0 ? "↓ to choose" : "Enter takes it";
    if (!this.#classes.length) this.box.placeholder = "Type its class, then Enter";
    else if (!keyed) this.box.placeholder = "Type to find or add a class";
    else if (this.#spelling) this.box.placeholder = "Type its class, or Esc for the keys";
    else this.box.placeholder = "Press its key, or / to find or add";
  }

  /** A class keeps its button, so that an answer redraws one of them and not hundreds. */
  #button(option) {
    const { id, name, description, colour, given } = option;
    const key = isKeyed(this.#classes) ? option.key : "";
    const drawn = this.#buttons.get(id) ?? { button: element(colour ? "button" : "button.new") };
    this.#buttons.set(id, drawn);
    const chance = this.#chances.get(id) ?? 0;
    const look = [name, description, colour, given, key, chance].join("\n");
    if (look === drawn.look) return drawn.button;
    drawn.look = look;
    drawn.button.style.setProperty("--chance", `${100 * chance}%`);
    drawn.button.title = description ? `${name}: ${description}` : name;
    drawn.button.onclick = once(() => this.#choose(option, false));
    fill(
      drawn.button,
      colour && keyView(key, colour),
      element("span.name", {}, colour ? name : `New class: ${name}`),
      description && element("span.description.faint", {}, description),
      given > 0 &&
        element("small.faint", { title: "Given labels" }, `×${given.toLocaleString("en")}`),
    );
    return drawn.button;
  }

  #steer(event) {
    if (event.isComposing) return;
    const [last, marked] = [this.#options.length - 1, this.#options[this.#marked]];
    if (event.key === "Escape") this.reset();
    else if (event.key === "ArrowDown") this.#mark(Math.min(this.#marked + 1, last));
    else if (event.key === "ArrowUp") this.#mark(this.#marked > 0 ? this.#marked - 1 : last);
    else if (event.key !== "Enter" || event.repeat) return;
    else if (marked)
      this.#choose(marked, !this.#slashed && this.#text.toLowerCase() !== marked.key);
    else if (this.#text) this.#mark(0);
    event.preventDefault();
  }

  #choose({ id, name }, spelled) {
    this.reset();
    this.#spelling = spelled;
    this.#explain();
    this.#on.chosen(id === undefined ? { name } : { class: id });
  }
}

export function keyView(key, colour) {
  return element("kbd", { style: { background: colour, color: inkOn(colour) } }, key.toUpperCase());
}
