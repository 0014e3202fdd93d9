// This module answers by key. A character is a key unless the chooser's box has the focus.

import { Keymap, isKeyed } from "./choices.js";
import { Chooser } from "./chooser.js";
import { Typing } from "./typing.js";

const DOUBLE_PRESS_MS = 350;
/** A choice was taken, but the item stays for more. */
export const NOTED = "noted";

export class Answering {
  keymap = new Keymap();
  /** Each field has its own keys, so that a key does not seem to change its meaning. */
  #keymaps = new Map();
  #typing = new Typing();
  #classes = [];
  /** The latest key led to this: false, true for an answer, or NOTED. @type {any} */
  #answered = false;
  /** The letters that may be a word have given so many answers. */
  #answers = 0;
  /** This is whether a choice only ticks a tag. */
  ticks = false;
  #enteredAt = -Infinity;
  #on;

  /** `on` has undo(), refused(reason), and chosen(choice), which returns true, false or NOTED. */
  constructor(on) {
    this.#on = on;
    this.chooser = new Chooser({ chosen: on.chosen, left: () => this.chooser.reset() });
  }

  /** Show the classes. The `likeliest` are predicted for `subject`, which identifies the item. */
  show(classes, likeliest = [], subject = null, { field = null, ticked = null } = {}) {
    if (!this.#keymaps.has(field)) this.#keymaps.set(field, new Keymap());
    this.keymap = this.#keymaps.get(field);
    this.ticks = ticked !== null;
    this.#classes = classes;
    this.keymap.assign(classes, likeliest, subject, performance.now());
    const keyed = isKeyed(classes);
    this.chooser.show(classes, { likeliest, keyed, ticked });
    this.chooser.box.placeholder = !classes.length
      ? `Type ${this.ticks ? "a tag" : "its class"}, then Enter`
      : keyed
        ? `Press ${this.ticks ? "a" : "its"} key, or / to find or add`
        : `Type to find or add a ${this.ticks ? "tag" : "class"}`;
  }

  /** Handle a character typed outside the box at this time, and tell whether it was used up. */
  typed(character, time) {
    const key = character.toLowerCase();
    const names = this.#classes.map(({ name }) => name);
    const isKey = Boolean(this.keymap.classOf(key));
    const kind = this.#typing.note(character, time, {
      isKey,
      names,
      sameItem: this.#answered === NOTED,
    });
    if (kind === "double") return true;
    if (kind === "first") this.#answers = 0;
    if (kind !== "word" && isKey) {
      this.#answered = this.#press(key);
      this.#answers += Number(Boolean(this.#answered));
      return true;
    }
    for (; this.#answers > 0; this.#answers--) this.#on.undo();
    this.#answered = false;
    // The browser itself types the last character, which may be part of a composition.
    this.chooser.begin(this.#typing.text.slice(0, -1));
    this.#typing.end();
    return character === "/";
  }

  /** Take the likeliest class, as Enter does. */
  accept() {
    return this.#press("Enter");
  }

  /** Note that Enter has answered an item at this time. */
  entered(time) {
    this.#enteredAt = time;
  }

  /** Tell whether Enter or Space at this time belongs to the key before, and so to no new item. */
  isHasty(time) {
    const endsLetter = this.#answered !== NOTED && this.#typing.justTyped(time);
    const isDouble = time - this.#enteredAt < DOUBLE_PRESS_MS;
    this.pause();
    return endsLetter || isDouble;
  }

  /** The next key has nothing to do with those before. */
  pause() {
    this.#typing.end();
    this.#enteredAt = -Infinity;
  }

  #press(key) {
    const known = this.keymap.classOf(key);
    if (!known) return false;
    if (!this.keymap.justChanged(key, performance.now()))
      return this.#on.chosen({ class: known.id }) || false;
    this.#on.refused(
      `That key has just changed to mean ${known.name}. Press it again if you agree.`,
    );
    return false;
  }
}
