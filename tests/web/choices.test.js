import assert from "node:assert/strict";
import test from "node:test";
import { Keymap, search } from "../../sslviz/ui/web/common/choices.js";

const classes = (...names) =>
  names.map((name, id) => ({ id, name, key: name[0], description: "" }));
const many = (prefix) => classes(...Array.from({ length: 77 }, (_, n) => `${prefix}${n}_fee`));

/** What Enter takes straight after typing `text`. */
function taken(known, text) {
  const { options, sure } = search(known, text);
  return sure ? `${options[0].id === undefined ? "new " : ""}${options[0].name}` : null;
}

test("Enter takes just what was typed, and never a partial match", () => {
  const few = classes("not spam", "irrelevant", "Card_fee", "refund");
  assert.equal(taken(few, "spam"), "new spam");
  assert.equal(taken(few, "relevant"), "new relevant");
  assert.equal(taken(few, "card fee"), "Card_fee");
  assert.equal(taken(few, "r"), "refund");
  assert.equal(taken(few, "ref"), null);
  assert.equal(taken(classes("hid", "hId"), "hId"), "hId");
  assert.equal(taken([], "dog"), "new dog");
});

test("among many classes, a slip of the finger makes no new one unseen", () => {
  assert.equal(taken(many("t"), "t61 fee"), "t61_fee");
  assert.equal(taken(many("t"), "t61 fe"), null);
  assert.equal(taken(many("t"), "t61 fwe"), null);
});

test("names are found before descriptions, and a new class comes last", () => {
  const known = classes("lost card", "card arrival", "pin", "other");
  known[2].description = "The code of a card";
  const names = search(known, "card").options.map(({ name }) => name);
  assert.deepEqual(names, ["card arrival", "lost card", "pin", "card"]);
});

test("a key that passes to another class is held back for a moment", () => {
  const keymap = new Keymap();
  const [spam, social] = classes("spam", "social");
  keymap.assign([spam], [], "item", 0);
  assert.equal(keymap.justChanged("s", 1), false);
  keymap.assign([], [], "item", 5000);
  keymap.assign([social], [], "next item", 9000);
  assert.equal(keymap.justChanged("s", 9100), true);
  assert.equal(keymap.justChanged("s", 11000), false);
});

test("keys by rank are ready with each item, and held back if its guesses change", () => {
  const [keymap, known] = [new Keymap(), many("t")];
  keymap.assign(known, known.slice(0, 5), "one", 0);
  keymap.assign(known, known.slice(10, 15), "two", 10);
  assert.deepEqual([keymap.classOf("2").id, keymap.keyOf(14)], [11, "5"]);
  assert.equal(keymap.justChanged("2", 11), false);
  keymap.assign(known, [known[40], known[11]], "two", 20);
  const held = ["Enter", "1", "2"].map((key) => keymap.justChanged(key, 21));
  assert.deepEqual(held, [true, true, false]);
  assert.equal(keymap.classOf("3"), undefined);
});

test("digits that begin a name are not keys, and a blind question has none", () => {
  const [keymap, known] = [new Keymap(), many("")];
  keymap.assign(known, known.slice(0, 5), "one", 0);
  assert.deepEqual([keymap.classOf("1"), keymap.keyOf(0)], [undefined, ","]);
  keymap.assign(known, [], "blind", 0);
  assert.deepEqual([keymap.classOf(","), keymap.classOf("Enter")], [undefined, undefined]);
});

test("a class with a remark after it makes no new class unseen", () => {
  assert.equal(taken(classes("card", "pin"), "card: delivery"), null);
  assert.equal(taken(classes("card", "pin"), "bill: late"), "new bill: late");
});

test("where no class can be added, Enter takes the closest, and only a full name is named", () => {
  const known = classes("Adelie", "Gentoo");
  const { options, sure, named } = search(known, "Adel", { adds: false });
  assert.deepEqual([options, sure, named], [[known[0]], true, undefined]);
  assert.equal(search(known, "gentoo", { adds: false }).named, known[1]);
  assert.equal(search(known, "Emperor", { adds: false }).sure, false);
});

test("a name with one slip of the finger makes no new class unseen, and is offered first", () => {
  const known = classes("tracking", "cat", "level 1");
  for (const typed of ["trcaking", "traking", "trackking", "tracling"]) {
    assert.equal(taken(known, typed), null);
    assert.equal(search(known, typed).options[0], known[0]);
  }
  for (const typed of ["car", "level 2", "packing"])
    assert.equal(taken(known, typed), `new ${typed}`);
});
