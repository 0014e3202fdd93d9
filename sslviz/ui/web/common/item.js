// This module draws an item from cards.py. Its styles are in item.css.

import { element } from "./dom.js";
import { locate } from "./media.js";
import { play, soundView } from "./sound.js";

const MARKED = "Texts with this word often have the predicted class";

/** The `pieces`, if any, make up the text. Every second one is a word to mark. */
export function itemView({ picture, sound, text, pieces = [text], original, fields }) {
  const marked = pieces.map((piece, at) =>
    at % 2 ? element("mark", { title: MARKED }, piece) : piece,
  );
  return element(
    "div.sslviz-item",
    {},
    picture && (sound?.seconds ? seekableView({ picture, sound }) : mediaView({ picture, sound })),
    text !== null && element(text ? "p" : "p.empty", { dir: "auto" }, text ? marked : "(empty)"),
    original ? originalView(original) : null,
    fields.length > 0 && element("dl", {}, fields.map(fieldView)),
  );
}

/** Draw a picture, or a clip's spectrogram with its button. */
export function mediaView({ picture, sound }) {
  const alt = sound ? "The clip's spectrogram" : "The item";
  const image = element("img", { alt, decoding: "sync", draggable: false });
  const { url, located } = locate(picture);
  if (url) image.src = url;
  else located.then((src) => (image.src = src)).catch(() => image.remove());
  return sound ? soundView(sound, image) : image;
}

function seekableView(item) {
  const view = mediaView(item);
  view.onclick = ({ offsetX }) => play(view, offsetX / view.clientWidth);
  const hint = "Press . to replay it, or click the picture to play from that moment.";
  return [view, element("div.replay", {}, hint)];
}

/** A click leaves the focus where it is, so that Enter and the space bar stay the page's keys. */
function originalView(original) {
  const onmousedown = (event) => event.preventDefault();
  return element(
    "details",
    {},
    element("summary", { onmousedown }, "Original"),
    element("div", { dir: "auto" }, original),
  );
}

function fieldView([name, value]) {
  return element(
    "div",
    {},
    element("dt", { title: name }, name),
    element("dd", { title: value }, value),
  );
}
