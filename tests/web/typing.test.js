import assert from "node:assert/strict";
import test from "node:test";
import { Typing } from "../../sslviz/ui/web/common/typing.js";

/** What each character is taken for, when they come `gap` ms apart. */
function kinds(text, gap, names = ["refund", "account", "exchange", "1", "2", "10"]) {
  const typing = new Typing();
  return [...text].map((character, place) =>
    typing.note(character, place * gap, { isKey: "rae120".includes(character), names }),
  );
}

test("letters in quick succession are a word, and keys at a reader's pace are answers", () => {
  assert.deepEqual(kinds("ra", 200), ["first", "word"]);
  assert.deepEqual(kinds("rar", 550), ["first", "first", "first"]);
  assert.deepEqual(kinds("re", 900), ["first", "first"]);
});

test("a slow typist is known by a class's name, or by a letter that is no key", () => {
  assert.deepEqual(kinds("Re", 600), ["first", "word"]);
  assert.deepEqual(kinds("ro", 600), ["first", "word"]);
});

test("digits are answers at any speed, unless they spell a class", () => {
  assert.deepEqual(kinds("1221", 50), ["first", "first", "first", "first"]);
  assert.deepEqual(kinds("10", 400), ["first", "word"]);
});

test("a double press is one answer, and may still begin a word", () => {
  assert.deepEqual(kinds("eel", 150), ["first", "double", "word"]);
  assert.deepEqual(kinds("ee", 550), ["first", "first"]);
});

test("hasty keys are answers, until a letter shows that they began a word", () => {
  assert.deepEqual(kinds("are", 400), ["first", "hasty", "word"]);
  assert.deepEqual(kinds("ararara", 400).slice(4), ["hasty", "first", "hasty"]);
});
