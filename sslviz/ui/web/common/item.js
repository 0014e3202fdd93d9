// This module draws an item from cards.py. Its styles are in item.css.

import { element } from "./dom.js";

const MARKED = "Texts with this word often have the predicted class";

/** The `pieces`, if any, make up the text. Every second one is a word to mark. */
export function itemView({ picture, text, pieces = [text], fields }) {
  const marked = pieces.map((piece, at) =>
    at % 2 ? element("mark", { title: MARKED }, piece) : piece,
  );
  return element(
    "div.sslviz-item",
    {},
    picture && pictureView(picture),
    text !== null && element(text ? "p" : "p.empty", { dir: "auto" }, text ? marked : "(empty)"),
    fields.length > 0 && element("dl", {}, fields.map(fieldView)),
  );
}

export function pictureView(src) {
  return element("img", { src, alt: "The item", decoding: "sync", draggable: false });
}

function fieldView([name, value]) {
  return element(
    "div",
    {},
    element("dt", { title: name }, name),
    element("dd", { title: value }, value),
  );
}
