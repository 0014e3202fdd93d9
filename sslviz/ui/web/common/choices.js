// This module finds the class that a key or typed text stands for.

const MOST_KEYED = 36; // With more classes than keys, the keys go to the likeliest few instead.
const RANK_KEYS = ["123456789", ",.;-=[]'#"];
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
    const sets = RANK_KEYS.map((keys) => keys.slice(0, Math.max(likeliest.length, 5)));
    const byRank = isKeyed(classes) ? [] : [...(sets.find(free) ?? "")];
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
 * Return the classes that hold every word of `text`, closest first, and the text as a new class
 * if the chooser `adds`. `named` is the option that the text names in full. `sure` says that Enter
 * may take the first unseen: it is what was typed, and no likely slip.
 */
export function search(
  classes,
  text,
  { keyed = isKeyed(classes), adds = true, ticked = null } = {},
) {
  const typed = plain(text);
  const rank = ({ name }) =>
    [name === text, plain(name) === typed, plain(name).startsWith(typed), true].indexOf(true);
  const holds = (words) => typed.split(" ").every((word) => plain(words).includes(word));
  const similar = classes.filter(({ name }) => holds(name)).sort((a, b) => rank(a) - rank(b));
  const described = classes.filter((each) => !holds(each.name) && holds(each.description));
  const closest = similar.length ? rank(similar[0]) : 3;
  const [found, fresh] = [[...similar, ...described], adds ? [{ name: text }] : []];
  const answer = (options, sure) => ({ options, sure, named: closest < 2 ? found[0] : fresh[0] });
  if (closest === 0) return answer(found, true);
  // A tick is seen before it counts, so it needs no second Enter.
  if (closest === 1 || !adds || (ticked && found.length))
    return answer([...found, ...fresh], found.length > 0);
  const byKey = keyed && classes.find(({ key }) => key === text.toLowerCase());
  if (byKey) return answer([...new Set([byKey, ...found]), ...fresh], true);
  // "card: delivery" or "crad" may be a new class, or may mean the class card.
  const meant = (name) => typed.startsWith(`${name}:`) || isMistyped(typed, name);
  const alike = classes.filter(({ name }) => meant(plain(name)));
  if (closest === 3 && (ticked || classes.length <= MOST_KEYED) && !alike.length)
    return answer([...fresh, ...found], true);
  return answer([...new Set([...alike, ...found]), ...fresh], false);
}

/** Tell whether one letter is missing, extra, wrong or swapped. Short names differ so on purpose. */
function isMistyped(typed, name) {
  if (name.length < 4) return false;
  let start = 0;
  while (start < typed.length && typed[start] === name[start]) start++;
  const [ours, theirs] = [typed.slice(start), name.slice(start)];
  if (/\d/.test(ours[0] + theirs[0])) return false;
  const swapped = ours[1] + ours[0] + ours.slice(2);
  return (
    [ours.slice(1), swapped].includes(theirs) || [ours, ours.slice(1)].includes(theirs.slice(1))
  );
}

/** Return a name as it is compared: in lower case, and with spaces between its words. */
export function plain(name) {
  return name.toLowerCase().replace(/[\s_-]+/g, " ");
}
