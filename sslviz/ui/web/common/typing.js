// This module tells a word that is typed at the keys by mistake from keys that are meant as answers.

/** Nobody reads an item in so few ms, but most people type faster. */
const TYPING_MS = 300;
/** Letters so close together may yet turn out to begin a word, if they are no more than so many. */
const [HASTY_MS, MOST_HASTY] = [500, 5];
/** A slow typist takes up to so many ms for a letter. */
const PECKING_MS = 800;

const isLetter = (character) => /\p{L}/u.test(character);

export class Typing {
  #text = "";
  #at = -Infinity;

  /**
   * Note a character that was typed outside the box, and say what it is.
   *
   * It is "word" if it continues the one before, which was then no answer. It is "double" if it
   * merely repeats that, "hasty" if it is an answer that a later letter may take back together
   * with the one before, and else "first". `text` holds all characters since the last "first".
   * @param {string} character
   * @param {number} now
   * @param {{ isKey: boolean, names: string[], sameItem?: boolean }} about the character, the classes,
   *   and whether the item is still the one that was read, whose keys may come at any speed
   */
  note(character, now, { isKey, names, sameItem = false }) {
    const [gap, text] = [now - this.#at, this.#text + character];
    const letters = isLetter(character) && isLetter(text[0]);
    const begins = (start) => names.some((name) => name.toLowerCase().startsWith(start));
    const named = [text, text.slice(-2)].some((each) => begins(each.toLowerCase()));
    const hurried = gap < TYPING_MS && !sameItem;
    const follows = gap < PECKING_MS && (named || (letters && (hurried || !isKey)));
    const repeats = text.toLowerCase() === character.toLowerCase().repeat(text.length);
    const hasty = letters && gap < HASTY_MS && !sameItem && text.length <= MOST_HASTY;
    [this.#text, this.#at] = [follows || hasty ? text : character, now];
    if (!follows) return hasty ? "hasty" : "first";
    return repeats && !named ? "double" : "word";
  }

  get text() {
    return this.#text;
  }

  /** Tell whether a letter was typed just now, so that Enter or Space belongs to it. */
  justTyped(now) {
    return now - this.#at < TYPING_MS && isLetter(this.#text);
  }

  end() {
    [this.#text, this.#at] = ["", -Infinity];
  }
}
