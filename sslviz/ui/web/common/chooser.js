// This module shows the classes to choose from, and the box that finds or adds one.

import { search } from "./choices.js";
import { element, fill, once } from "./dom.js";
import { inkOn } from "./ink.js";

/** The buttons of so many classes are all in view. */
export const FEW_CLASSES = 12;

export class Chooser {
  #classes = [];
  #chances = new Map();
  #manner = { keyed: false, adds: true, ticked: null };
  #options = [];
  #marked = -1;
  /** This is whether the box shows a class that was chosen, and not a text to search for. */
  #holding = false;
  #buttons = new Map();
  #on;

  /**
   * A choice is { class: id } or { name }. `on` has chosen(choice), and left() for when the box
   * loses the focus. It may have edited(choice), for what the text names in full, or null.
   */
  constructor(on) {
    this.#on = on;
    this.box = element("input", {
      ariaLabel: "Find or add a class",
      autocomplete: "off",
      spellcheck: false,
      maxLength: 10_000, // A longer paste could make an event that the server never takes.
      oninput: () => this.#edited(),
      onkeydown: (event) => this.#steer(event),
      // The box stays the active element while another window is in front.
      onblur: () => document.activeElement === this.box || on.left(),
    });
    this.hint = element("span.hint.faint");
    this.list = element("div.classes", { onmousedown: (event) => event.preventDefault() });
    this.root = element("div.chooser", {}, element("div.box", {}, this.box, this.hint), this.list);
  }

  /** Show the classes, with the chances of the `likeliest`, and with their keys if `keyed`.
   * Tags have a set of those that are `ticked`.
   */
  show(classes, { likeliest = [], keyed = false, adds = true, ticked = null }) {
    const marked = this.#options[this.#marked];
    this.#classes = classes;
    this.#manner = { keyed, adds, ticked };
    this.#chances = new Map(likeliest.map(({ id, probability }) => [id, probability]));
    this.root.classList.toggle("many", classes.length > FEW_CLASSES);
    this.root.classList.toggle(
      "described",
      classes.some((each) => each.description),
    );
    this.#search(marked);
  }

  /** Give the box the focus, with this text in it. */
  begin(text) {
    this.box.value = text;
    this.box.focus();
    this.#edited();
  }

  /** Show a name in the box, and list all classes under it. */
  hold(name) {
    [this.box.value, this.#holding] = [name, true];
    this.#search();
  }

  /** Empty the box, and give up the focus. */
  reset() {
    this.hold("");
    this.box.blur();
  }

  get #text() {
    return this.#holding ? "" : this.box.value.trim().normalize();
  }

  #edited() {
    this.#holding = false;
    const named = this.#search();
    this.#on.edited?.(named ? asChoice(named) : null);
  }

  #search(marked) {
    const { options, sure, named } = this.#text
      ? search(this.#classes, this.#text, this.#manner)
      : { options: this.#classes, sure: false, named: undefined };
    const kept = options.findIndex((each) => each.id === marked?.id && each.name === marked?.name);
    this.#options = options;
    this.#mark(kept < 0 && sure ? 0 : kept);
    return named;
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
    const advice = this.#marked >= 0 ? "Enter to choose" : "↓ to mark one";
    this.hint.textContent = !this.#text ? "" : this.#options.length ? advice : "No such class";
  }

  /** A class keeps its button, so that an answer redraws one of them and not hundreds. */
  #button(option) {
    const { id, name, description, colour, given } = option;
    const key = this.#manner.keyed ? option.key : "";
    const drawn = this.#buttons.get(id) ?? { button: element(colour ? "button" : "button.new") };
    this.#buttons.set(id, drawn);
    const chance = this.#chances.get(id) ?? 0;
    const ticked = this.#manner.ticked?.has(id) ?? null;
    const look = [name, description, colour, given, key, chance, ticked].join("\n");
    if (look === drawn.look) return drawn.button;
    drawn.look = look;
    drawn.button.ariaPressed = ticked;
    drawn.button.style.setProperty("--chance", `${100 * chance}%`);
    drawn.button.title = description ? `${name}: ${description}` : name;
    drawn.button.onclick = once(() => this.#choose(option));
    fill(
      drawn.button,
      colour && keyView(key, colour),
      element("span.name", {}, colour ? name : `New ${ticked === null ? "class" : "tag"}: ${name}`),
      description && element("span.description.faint", {}, description),
      given > 0 &&
        element("small.faint", { title: "Given labels" }, `×${given.toLocaleString("en")}`),
    );
    return drawn.button;
  }

  #steer(event) {
    if (event.isComposing || !this.list.checkVisibility()) return;
    const [last, marked] = [this.#options.length - 1, this.#options[this.#marked]];
    if (event.key === "Escape") this.box.blur();
    else if (event.key === "ArrowDown") this.#mark(Math.min(this.#marked + 1, last));
    else if (event.key === "ArrowUp") this.#mark(this.#marked > 0 ? this.#marked - 1 : last);
    else if (event.key !== "Enter" || event.repeat) return;
    else if (marked) this.#choose(marked);
    else if (this.#text) this.#mark(Math.min(0, last));
    event.preventDefault();
    // A dialog would close on Escape.
    event.stopPropagation();
  }

  #choose(option) {
    this.reset();
    this.#on.chosen(asChoice(option));
  }
}

function asChoice({ id, name }) {
  return id === undefined ? { name } : { class: id };
}

export function keyView(key, colour) {
  return element("kbd", { style: { background: colour, color: inkOn(colour) } }, key.toUpperCase());
}
