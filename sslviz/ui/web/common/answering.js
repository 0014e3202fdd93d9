// This module answers by key. A character is a key unless the chooser's box has the focus.

import { Keymap, isKeyed } from "./choices.js";
import { Chooser } from "./chooser.js";
import { Typing } from "./typing.js";

export class Answering {
  keymap = new Keymap();
  #typing = new Typing();
  #classes = [];
  /** This is whether the first letter of what is being typed gave an answer. */
  #answered = false;
  #on;

  /** `on` has undo(), refused(reason), and chosen(choice), which says whether it was taken. */
  constructor(on) {
    this.#on = on;
    this.chooser = new Chooser({ chosen: on.chosen, left: () => this.chooser.reset() });
  }

  /** Show the classes. The `likeliest` are predicted for `subject`, which identifies the item. */
  show(classes, likeliest = [], subject = null) {
    this.#classes = classes;
    this.keymap.assign(classes, likeliest, subject, performance.now());
    const keyed = isKeyed(classes);
    this.chooser.show(classes, { likeliest, keyed });
    this.chooser.box.placeholder = !classes.length
      ? "Type its class, then Enter"
      : keyed
        ? "Press its key, or / to find or add"
        : "Type to find or add a class";
  }

  /** Handle a character typed outside the box at this time, and tell whether it was used up. */
  typed(character, time) {
    const key = character.toLowerCase();
    const names = this.#classes.map(({ name }) => name);
    const isKey = Boolean(this.keymap.classOf(key));
    const kind = this.#typing.note(character, time, { isKey, names });
    if (kind === "double") return true;
    if (kind === "first" && isKey) {
      this.#answered = this.#press(key);
      return true;
    }
    if (kind === "word" && this.#answered) this.#on.undo();
    this.#answered = false;
    // The browser itself types the last character, which may be part of a composition.
    this.chooser.begin(this.#typing.text.slice(0, -1));
    this.#typing.end();
    return character === "/";
  }

  /** Take the likeliest class, as Enter does. */
  accept() {
    this.#press("Enter");
  }

  /** Tell whether a command at this time only ends a letter, as Enter does from habit. */
  endsLetter(time) {
    const ends = this.#typing.justTyped(time);
    this.#typing.end();
    return ends;
  }

  #press(key) {
    const known = this.keymap.classOf(key);
    if (!known) return false;
    if (!this.keymap.justChanged(key, performance.now()))
      return Boolean(this.#on.chosen({ class: known.id }));
    this.#on.refused(
      `That key has just changed to mean ${known.name}. Press it again if you agree.`,
    );
    return false;
  }
}
