// The item under the mouse.

import { element, fill } from "../common/dom.js";
import { itemView } from "../common/item.js";
import { swatch } from "./subject.js";

const REST = 40; // ms that the mouse stays on a point before its item is fetched

export class Tooltip {
  root = element("div.tooltip", { hidden: true });
  #node = -1;
  #timer;

  constructor(fetchCard, classOf) {
    this.fetchCard = fetchCard;
    this.classOf = classOf;
  }

  /** It opens toward the middle of the map. A node of -1 hides it. */
  point(node, x, y) {
    if (node === this.#node) return;
    this.#node = node;
    this.root.hidden = true;
    clearTimeout(this.#timer);
    if (node >= 0) this.#timer = setTimeout(() => this.#open(node, x, y), REST);
  }

  async #open(node, x, y) {
    const card = await this.fetchCard(node).catch(() => null);
    if (!card || card.blind || node !== this.#node) return;
    const known = this.classOf(node);
    fill(
      this.root,
      itemView({ ...card, original: null }),
      element("div", {}, known ? [swatch(known), known.name] : "No prediction"),
    );
    const { clientWidth: width, clientHeight: height } = this.root.parentElement;
    const shift = (place, side) => (place > side / 2 ? "calc(-100% - 14px)" : "14px");
    Object.assign(this.root.style, {
      left: `${x}px`,
      top: `${y}px`,
      translate: `${shift(x, width)} ${shift(y, height)}`,
    });
    this.root.hidden = false;
  }
}
