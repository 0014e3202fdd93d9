// All items of a group, page by page. A class goes to the ticked ones, of this page or of all.

import { command, counted, element, fill, once } from "../common/dom.js";
import { GIVEN } from "../label/colours.js";
import { swatch } from "../label/subject.js";
import { switchView, tickView } from "../label/toolbar.js";
import { asBits } from "./packing.js";
import { Ticks } from "./ticks.js";
import { tileView } from "./tile.js";

/** @type {Record<string, number>} A page never scrolls, so all that a key labels is in sight. */
const PAGE = { pictures: 24, lines: 24, passages: 9 };
/** @type {[boolean, string][]} */
const DIRECTIONS = [
  [false, "Add"],
  [true, "Remove"],
];
const GLANCE = 400; // ms that a page is on screen before a key counts for it

/** @typedef {{ class: number } | { name: string }} Choice */

/** A subject of the tab that stays through several answers. */
export class Grid {
  #tab;
  #ticks;
  #size;
  #page = 0;
  #everyPage = false;
  /** In a field of tags, this is whether the chosen tag is taken away. */
  #removing = false;
  #shownAt = Infinity;
  /** @type {Map<number, ReturnType<typeof tileView>>} By item, the tiles on screen. */
  #tiles = new Map();
  /** @type {Choice | null} Enter gives the last class chosen, or else the commonest prediction. */
  #choice;
  /** @type {(() => void)[]} For each answer here, what puts the grid back as it was before. */
  #trail = [];
  #parts = Object.fromEntries(
    ["pager", "tiles", "scope", "verdict"].map((name) => [name, element(`div.${name}`)]),
  );

  /**
   * @param {any} tab
   * @param {any} group from exploring.py
   * @param {object} about
   * @param {string} about.why
   * @param {(rows: string) => string} about.title
   * @param {number} [about.id] the class that Enter gives at first
   * @param {HTMLElement | false} [about.offer] a button for what else can be done with the group
   * @param {(nodes: number[]) => void} about.narrow opens a grid of only these
   * @param {Set<number>} about.unticked nodes that start out without a tick
   */
  constructor(tab, group, { why, title, id, offer = false, narrow, unticked }) {
    this.#tab = tab;
    this.#ticks = new Ticks(group, (node) => tab.layers.shades[node] === GIVEN);
    this.#size = PAGE[group.look];
    this.why = why;
    this.narrow = narrow;
    this.nodes = this.#ticks.nodes;
    this.title = title(counted(this.#ticks.rows.length, "row"));
    this.all = Array.from(this.nodes.keys());
    for (const item of this.all) {
      if (unticked.has(this.nodes[item])) this.#ticks.chosen.set(item, false);
    }
    const prediction = id ?? this.#predictionForMost();
    this.#choice = prediction === undefined ? null : { class: prediction };

    const { pager, tiles, scope, verdict } = this.#parts;
    const held = group.held ? ` Held back for a random check: ${counted(group.held, "row")}.` : "";
    const advice = element(
      "span.faint",
      {},
      `The least sure come first. Untick those that do not belong.${held}`,
    );
    const ticking = (/** @type {boolean} */ ticked) => ({ onclick: () => this.#tickAll(ticked) });
    this.board = element(
      `div.board.grid.${group.look}`,
      {},
      element(
        "div.bar",
        {},
        advice,
        element("button.quiet", ticking(true), "Tick all"),
        element("button.quiet", ticking(false), "Tick none"),
        offer,
        pager,
      ),
      tiles,
      element("div.bar", {}, scope, verdict),
    );
    this.#turnTo(0);
  }

  /** @param {{ type: string } & Choice} event */
  answer({ type, ...choice }) {
    if (type === "skip") this.#turnTo(this.#page + 1);
    if (type !== "label") return false;
    const [ticks, items] = [this.#ticks, this.#ticked];
    if (!items.length || performance.now() - this.#shownAt < GLANCE) {
      this.#parts.verdict.animate({ translate: ["0", "-4px", "4px", "0"] }, 160);
      return false;
    }
    const onScreen = items.filter((item) => this.#tiles.has(item));
    const [rows, replace, shown] = [items, items.filter(ticks.isGiven), onScreen].map((some) =>
      asBits(ticks.rowsOf(some)),
    );
    const [page, before, unsettle] = [this.#page, this.#choice, ticks.settle(items)];
    this.#trail.push(() => {
      unsettle();
      this.#choice = before;
      this.#turnTo(page);
    });
    this.#choice = choice;
    this.#tab.post({
      type: "ticked",
      why: this.why,
      rows,
      replace,
      shown,
      removing: this.#removing,
      ...choice,
    });
    const next = this.all.findIndex((item) => item >= (page + 1) * this.#size && ticks.has(item));
    if (next >= 0) this.#turnTo(Math.floor(next / this.#size));
    return true;
  }

  /** These nodes were unticked by the person. */
  get unticked() {
    const left = [...this.#ticks.chosen].filter(([, ticked]) => !ticked);
    return new Set(left.map(([item]) => this.nodes[item]));
  }

  accept() {
    if (this.#finished) this.#tab.on.dismiss();
    else if (this.#choice && this.#chosenClass) this.answer({ type: "label", ...this.#choice });
  }

  previous() {
    this.#turnTo(this.#page - 1);
  }

  undone() {
    this.#trail.pop()?.();
  }

  /** Follow the labels, which may also have changed elsewhere. */
  update() {
    const [{ link, scene, classOf }, ticks] = [this.#tab, this.#ticks];
    if (link.outbox.empty && !scene.behind) ticks.sent.clear();
    for (const [item, { root, box, note }] of this.#tiles) {
      const known = ticks.sent.has(item) ? this.#chosenClass : classOf(this.nodes[item]);
      const [given, copies] = [ticks.isGiven(item), ticks.copies[item]];
      box.checked = ticks.has(item);
      root.classList.toggle("given", given);
      const says = !known
        ? scene.view.hasTags
          ? "No tag"
          : "No prediction"
        : given
          ? `Given: ${known.name}`
          : `${known.name}?`;
      const words = `${copies > 1 ? `×${copies.toLocaleString("en")} ` : ""}${says}`;
      if (note.textContent !== words) fill(note, known?.colour && swatch(known), words);
    }
    this.#showScope();
    this.#showVerdict();
  }

  get #pages() {
    return Math.ceil(this.nodes.length / this.#size);
  }

  get #finished() {
    return this.#trail.length > 0 && !this.all.some((item) => this.#ticks.has(item));
  }

  /** @returns {{ name: string, colour?: string } | undefined} */
  get #chosenClass() {
    const choice = this.#choice;
    if (!choice) return undefined;
    /** @type {{ id: number, name: string }[]} */
    const classes = this.#tab.scene.classes;
    if ("class" in choice) return classes.find(({ id }) => id === choice.class);
    return classes.find(({ name }) => name === choice.name) ?? choice;
  }

  get #inScope() {
    return this.#everyPage ? this.all : [...this.#tiles.keys()];
  }

  get #ticked() {
    return this.#inScope.filter((item) => this.#ticks.has(item));
  }

  #predictionForMost() {
    const [{ numbers }, votes] = [this.#tab.layers, new Map()];
    for (const node of this.nodes) votes.set(numbers[node], (votes.get(numbers[node]) ?? 0) + 1);
    votes.delete(0);
    const most = [...votes].find(([, count]) => 2 * count > this.nodes.length);
    return most && most[0] - 1;
  }

  /** @param {boolean} ticked A given label is replaced only by a tick of its own. */
  #tickAll(ticked) {
    for (const item of this.#inScope) {
      if (ticked) this.#ticks.chosen.delete(item);
      else this.#ticks.chosen.set(item, false);
    }
    this.update();
  }

  /** @param {number} page */
  async #turnTo(page) {
    if (page < 0 || page >= this.#pages) return;
    const [{ pager, tiles }, ticks, loading] = [this.#parts, this.#ticks, new Map()];
    [this.#page, this.#shownAt, this.#tiles] = [page, Infinity, loading];
    const turn = (/** @type {number} */ to, /** @type {string} */ ariaLabel, sign = "") => {
      const disabled = to < 0 || to >= this.#pages;
      return element("button", { ariaLabel, disabled, onclick: () => this.#turnTo(to) }, sign);
    };
    fill(
      pager,
      this.#pages > 1 && [
        turn(page - 1, "Previous page", "←"),
        `Page ${(page + 1).toLocaleString("en")} of ${this.#pages.toLocaleString("en")}`,
        turn(page + 1, "Next page", "→"),
      ],
    );
    tiles.ariaBusy = "true";
    const items = this.all.slice(page * this.#size, (page + 1) * this.#size);
    const rows = items.map((item) => ticks.rows[ticks.starts[item]]);
    const cards = await this.#tab.ask("items", { rows }).catch((/** @type {Error} */ error) => {
      this.#tab.link.refuse(error.message);
      return [];
    });
    if (this.#tiles !== loading) return;
    cards.forEach((/** @type {object | null} */ card, /** @type {number} */ place) => {
      const item = items[place];
      if (!card) return ticks.held.add(item);
      const tile = tileView(card, (ticked) => {
        ticks.chosen.set(item, ticked);
        this.update();
      });
      tile.root.dataset.row = rows[place];
      loading.set(item, tile);
    });
    fill(
      tiles,
      [...loading.values()].map(({ root }) => root),
    );
    [tiles.ariaBusy, this.#shownAt] = ["false", performance.now()];
    this.update();
  }

  #showScope() {
    const [ticks, { scope }] = [this.#ticks, this.#parts];
    const given = ticks.count(this.all.filter((at) => ticks.isGiven(at) && !ticks.done.has(at)));
    /** @type {[boolean, string][]} */
    const scopes = [
      [false, "This page"],
      [true, `All ${this.#pages.toLocaleString("en")} pages`],
    ];
    const replace = `Replace ${counted(given, "given label")}`;
    redraw(scope, given, () => [
      this.#pages > 1 &&
        switchView("A class goes to", scopes, this.#everyPage, (everyPage) => {
          this.#everyPage = everyPage;
          this.update();
        }),
      this.#tab.scene.view.hasTags &&
        switchView("The tag is", DIRECTIONS, this.#removing, (removing) => {
          this.#removing = removing;
          this.update();
        }),
      given > 0 &&
        tickView(replace, ticks.replacing, (replacing) => {
          ticks.replacing = replacing;
          this.update();
        }),
    ]);
  }

  /** Says just what a key will do. */
  #showVerdict() {
    const [ticks, known, { verdict }] = [this.#ticks, this.#chosenClass, this.#parts];
    const accept = () => this.accept();
    if (this.#finished) {
      const left = this.all.filter((item) => !ticks.isGiven(item) && !ticks.held.has(item));
      const onclick = once(() => this.narrow(left.map((item) => this.nodes[item])));
      const text = `Look at the ${counted(ticks.count(left), "row")} left out`;
      return redraw(verdict, text, () => [
        left.length > 0 && element("button", { onclick }, text),
        command("Done", "Enter", accept, "button.main"),
      ]);
    }
    const count = ticks.count(this.#ticked);
    const where = this.#pages === 1 ? "" : this.#everyPage ? " on all pages" : " on this page";
    const which = `${counted(count, "ticked row")}${where}`;
    const { hasTags } = this.#tab.scene.view;
    const tagging = this.#removing ? `Remove ${known?.name} from` : `Add ${known?.name} to`;
    const doing = hasTags ? `${tagging} ${which}` : `Label ${which} as ${known?.name}`;
    const text = known ? doing : `Choose a ${hasTags ? "tag" : "class"} for the ${which}`;
    redraw(verdict, text, () => {
      if (!count) return [element("span.faint", {}, "Nothing is ticked here.")];
      if (!known) return [element("b", {}, text)];
      const label = [element("span", {}, text), element("kbd", {}, "Enter")];
      return [element("button.main", { onclick: once(accept), title: text }, label)];
    });
  }
}

/**
 * Only when `key` is new: replacing a button between the press and the release swallows the click.
 * @param {HTMLElement} parent
 * @param {string | number} key
 * @param {() => (HTMLElement | false)[]} children
 */
function redraw(parent, key, children) {
  if (parent.dataset.key !== String(key)) fill(parent, children());
  parent.dataset.key = String(key);
}
