// An item with a tick, as the grid and a split show it.

import { element } from "../common/dom.js";
import { itemView, pictureView } from "../common/item.js";

/**
 * @param {any} item from cards.py
 * @param {(ticked: boolean) => void} changed
 */
export function tileView(item, changed) {
  const box = element("input", { type: "checkbox", checked: true });
  box.onchange = () => changed(box.checked);
  const note = element("span.note");
  const fields = item.fields.map((/** @type {string[]} */ field) => field.join(": "));
  // Beside a text or a picture, the other columns would leave it no room.
  const shown = item.picture
    ? pictureView(item.picture)
    : itemView(item.text === null ? item : { ...item, fields: [] });
  const title = [item.text, ...fields].filter(Boolean).join("\n");
  const root = element("label.tile", { title }, shown, element("span.foot", {}, box, note));
  return { root, box, note };
}
