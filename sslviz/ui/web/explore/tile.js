// An item with a tick, as the grid and a split show it.

import { element } from "../common/dom.js";
import { itemView, mediaView } from "../common/item.js";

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
    ? mediaView(item)
    : itemView(item.text === null ? item : { ...item, fields: [], original: null });
  const title = [item.text, ...fields].filter(Boolean).join("\n");
  // A label would otherwise hand its clicks to its first control, which may be a clip's button.
  box.id = `sslviz-tick-${Math.random()}`;
  const foot = element("span.foot", {}, box, note);
  const root = element("label.tile", { title, htmlFor: box.id }, shown, foot);
  return { root, box, note };
}
