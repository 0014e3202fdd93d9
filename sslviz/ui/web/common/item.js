// This module draws an item from cards.py. Its styles are in item.css.

import { element } from "./dom.js";

export function itemView({ picture, text, fields }) {
  return element(
    "div.sslviz-item",
    {},
    picture && pictureView(picture),
    text !== null && element(text ? "p" : "p.empty", { dir: "auto" }, text || "(empty)"),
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
