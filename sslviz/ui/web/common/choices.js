// This module finds the class that a key or typed text stands for.

const MOST_KEYED = 36; // With more classes than keys, the keys go to the likeliest few instead.
const RANK_KEYS = ["12345", ",.;-="];
const NOTICING_MS = 700; // It takes this long to notice that a key stands for something else.

export function isKeyed(classes) {
  return classes.length > 0 && classes.length <= MOST_KEYED;
}

export class Keymap {
  #meanings = new Map();
  /** This holds each key's latest class, even if it now has none, and since when. */
  #history = new Map();
  #ranked = ["Enter"];
  #subject;

  /** Give out the keys. Enter and the keys by rank go to the `likeliest` for each `subject`. */
  assign(classes, likeliest, subject, now) {
    if (subject !== this.#subject) for (const key of this.#ranked) this.#history.delete(key);
    this.#subject = subject;
    const free = (keys) => !classes.some(({ name }) => keys.includes(name[0]));
    const byRank = isKeyed(classes) ? [] : [...(RANK_KEYS.find(free) ?? "")];
    this.#ranked = ["Enter", ...byRank];
    const pairs = isKeyed(classes)
      ? classes.map((each) => [each.key, each])
      : byRank.map((key, rank) => [key, likeliest[rank]]);
    this.#meanings = new Map([...pairs, ["Enter", likeliest[0]]].filter(([key, is]) => key && is));
    for (const [key, { id }] of this.#meanings) {
      const last = this.#history.get(key);
      if (last?.id !== id) this.#history.set(key, { id, since: last ? now : -Infinity });
    }
  }

  classOf(key) {
    return this.#meanings.get(key);
  }

  keyOf(id) {
    for (const [key, each] of this.#meanings) if (each.id === id && key !== "Enter") return key;
    return "";
  }

  /** Tell whether the key stood for another class too short a while ago. */
  justChanged(key, now) {
    return now - this.#history.get(key).since < NOTICING_MS;
  }
}

/**
 * Return the classes that hold every word of `text`, closest first, and the text as a new class.
 * `sure` says that Enter may take the first unseen: it is what was typed, and no likely typo.
 */
export function search(classes, text) {
  const plain = (name) => name.toLowerCase().replace(/[\s_-]+/g, " ");
  const typed = plain(text);
  const rank = ({ name }) =>
    [name === text, plain(name) === typed, plain(name).startsWith(typed), true].indexOf(true);
  const holds = (words) => typed.split(" ").every((word) => plain(words).includes(word));
  const named = classes.filter(({ name }) => holds(name)).sort((a, b) => rank(a) - rank(b));
  const described = classes.filter((each) => !holds(each.name) && holds(each.description));
  const keyed = isKeyed(classes) && classes.find(({ key }) => key === text.toLowerCase());
  const closest = named.length ? rank(named[0]) : 3;
  const [found, fresh] = [[...named, ...described], { name: text }];
  if (closest === 0) return { options: found, sure: true };
  if (closest === 1) return { options: [...found, fresh], sure: true };
  if (keyed) return { options: [...new Set([keyed, ...found]), fresh], sure: true };
  if (closest === 3 && classes.length <= MOST_KEYED)
    return { options: [fresh, ...found], sure: true };
  return { options: [...found, fresh], sure: false };
}
