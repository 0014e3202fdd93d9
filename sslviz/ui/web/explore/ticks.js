// Which items of a group are ticked. An item is a point of the map, and stands for its copies.

import { asNumbers } from "./packing.js";

export class Ticks {
  /** Whether an item with a given label starts out ticked, as the others do. */
  replacing = false;
  /** @type {Map<number, boolean>} By item, what the person chose for it. */
  chosen = new Map();
  /** @type {Set<number>} Those whose label is on its way to the map. */
  sent = new Set();
  /** @type {Set<number>} Those that got their label here. */
  done = new Set();
  /** @type {Set<number>} Those that a blind question waits for. */
  held = new Set();

  /**
   * @param {{ nodes: string, copies: string, rows: string }} group from exploring.py
   * @param {(node: number) => boolean} isGiven
   */
  constructor(group, isGiven) {
    this.nodes = asNumbers(group.nodes);
    this.copies = asNumbers(group.copies);
    this.rows = asNumbers(group.rows);
    this.starts = new Uint32Array(this.nodes.length + 1);
    this.copies.forEach((copies, item) => (this.starts[item + 1] = this.starts[item] + copies));
    this.isGiven = (/** @type {number} */ item) => this.sent.has(item) || isGiven(this.nodes[item]);
  }

  /** @param {number} item */
  has(item) {
    if (this.held.has(item) || this.sent.has(item)) return false;
    const replaced = this.replacing && !this.done.has(item);
    return this.chosen.get(item) ?? (replaced || !this.isGiven(item));
  }

  /** @param {number[]} items */
  count(items) {
    return items.reduce((sum, item) => sum + this.copies[item], 0);
  }

  /** @param {number[]} items */
  rowsOf(items) {
    const rows = [];
    for (const item of items) {
      for (let at = this.starts[item]; at < this.starts[item + 1]; at++) rows.push(this.rows[at]);
    }
    return rows;
  }

  /**
   * Note that the items were labeled. Returns a function that takes that back.
   * @param {number[]} items
   */
  settle(items) {
    const [chosen, done] = [new Map(this.chosen), new Set(this.done)];
    for (const item of items) {
      this.chosen.delete(item);
      this.sent.add(item);
      this.done.add(item);
    }
    return () => {
      [this.chosen, this.done] = [chosen, done];
      this.sent.clear();
    };
  }
}
