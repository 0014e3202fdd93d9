// The search box over the map. It offers ways to find what was typed, and lights up the marked one.

import { plain } from "../common/choices.js";
import { counted, element, fill } from "../common/dom.js";
import { swatch } from "../label/subject.js";
import { asNumbers } from "./packing.js";

const PAUSE = 200; // ms without typing, after which the hits are fetched
export const CLOSEST = 48;

/** @typedef {{ request: object, label: (HTMLElement | string)[], hits?: HTMLElement }} Option */

export class Finder {
  /** @type {Uint32Array | null} The nodes that the marked option finds. */
  hits = null;
  #tab;
  #open;
  /** @type {Option[]} */
  #options = [];
  #marked = -1;
  #timer = 0;
  #list = element("div.options", { role: "listbox", ariaLabel: "Ways to search", hidden: true });
  #box = element("input", {
    type: "search",
    role: "combobox",
    ariaLabel: "Search the map",
    ariaExpanded: "false",
    placeholder: "Search",
    autocomplete: "off",
    spellcheck: false,
    onfocus: () => this.#offer(),
    oninput: () => this.#offer(),
    onblur: () => this.#show([], -1),
    onkeydown: (/** @type {KeyboardEvent} */ event) => this.#steer(event),
  });
  root = element("div.finder", {}, this.#box, this.#list);

  /**
   * @param {any} tab
   * @param {(request: object) => void} open
   */
  constructor(tab, open) {
    [this.#tab, this.#open] = [tab, open];
    // The box keeps the focus while the list is scrolled.
    this.#list.onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  }

  #offer() {
    const [{ classes, findsBy, owner }, text] = [this.#tab.scene, this.#box.value.trim()];
    const words = plain(text).split(" ");
    /** @type {Option[]} */
    const options = [];
    if (text) options.push({ request: { words: text }, label: ["With these words"] });
    if (text && findsBy) {
      const request = { meaning: text, count: CLOSEST };
      options.push({ request, label: [`Closest in ${findsBy}`] });
    }
    for (const each of classes) {
      if (!words.every((word) => plain(each.name).includes(word))) continue;
      const option = { request: { class: each.id }, label: [swatch(each), each.name] };
      options[plain(each.name) === plain(text) ? "unshift" : "push"](option);
    }
    if (!text && owner) options.push({ request: null, label: ["Suggest themes"] });
    this.#show(options, text ? 0 : -1);
  }

  /**
   * @param {Option[]} options
   * @param {number} marked
   */
  #show(options, marked) {
    this.#options = options;
    const buttons = options.map((option, place) =>
      element(
        "button",
        {
          role: "option",
          tabIndex: -1,
          onpointermove: () => place === this.#marked || this.#mark(place),
          onclick: () => this.#take(option),
        },
        element("span", {}, option.label),
        (option.hits = element("span.faint")),
      ),
    );
    fill(this.#list, buttons);
    this.#list.hidden = !options.length;
    this.#box.ariaExpanded = String(options.length > 0);
    this.#mark(marked);
  }

  /** @param {number} place */
  #mark(place) {
    this.#marked = place;
    [...this.#list.children].forEach((button, other) => {
      button.ariaCurrent = button.ariaSelected = String(other === place);
    });
    this.#list.children[place]?.scrollIntoView({ block: "nearest" });
    clearTimeout(this.#timer);
    if (!this.#options[place]?.request) this.#light(null);
    else this.#timer = setTimeout(() => this.#preview(this.#options[place]), PAUSE);
  }

  /** @param {Option} option */
  async #preview(option) {
    const group = await this.#tab.ask("group", option.request).catch(() => null);
    if (option !== this.#options[this.#marked]) return;
    const rows = group && asNumbers(group.rows).length;
    fill(option.hits, group ? counted(rows, "row") : "Not available");
    this.#light(group && asNumbers(group.nodes));
  }

  /** @param {Uint32Array | null} hits */
  #light(hits) {
    if (hits === this.hits) return;
    this.hits = hits;
    this.#tab.showPanel();
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const [count, marked] = [this.#options.length, this.#options[this.#marked]];
    if (event.isComposing) return;
    if (event.key === "Escape") this.#close();
    else if (event.key === "ArrowDown") this.#mark(Math.min(this.#marked + 1, count - 1));
    else if (event.key === "ArrowUp") this.#mark(Math.min(Math.max(this.#marked, 1), count) - 1);
    else if (event.key === "Enter" && marked) this.#take(marked);
    else return;
    event.preventDefault();
  }

  /** @param {Option} option */
  #take({ request }) {
    this.#close();
    if (request) this.#open(request);
    else this.#tab.on.themes();
  }

  #close() {
    this.#box.value = "";
    this.#box.blur();
  }
}
