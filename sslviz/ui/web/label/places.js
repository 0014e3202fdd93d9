// The points of a layout, sorted into square cells, so that a view, a hover or a lasso visits
// only those nearby, and reads them in the order in which they lie in memory.

const MOST_CELLS = 256; // along each side

/** @typedef {{ x: number[], y: number[] }} Box Each is [from, to], in the layout's coordinates. */

export class Places {
  /**
   * @param {Float32Array} layout x and y of each node
   * @param {ArrayLike<number>} [only] the nodes to hold, if not all
   */
  constructor(layout, only) {
    const count = only ? only.length : layout.length / 2;
    /** @type {Box} */
    this.box = { x: extent(layout, 0), y: extent(layout, 1) };
    this.side = Math.min(MOST_CELLS, Math.ceil(Math.sqrt(count / 8)) || 1);
    const cells = new Uint32Array(count);
    this.starts = new Uint32Array(this.side ** 2 + 1);
    for (let place = 0; place < count; place++) {
      const node = only ? only[place] : place;
      const [x, y] = [layout[2 * node], layout[2 * node + 1]];
      cells[place] = this.#cell(y, this.box.y) * this.side + this.#cell(x, this.box.x);
      this.starts[cells[place] + 1]++;
    }
    for (let cell = 1; cell < this.starts.length; cell++)
      this.starts[cell] += this.starts[cell - 1];

    this.nodes = new Uint32Array(count);
    this.xs = new Float32Array(count);
    this.ys = new Float32Array(count);
    const next = this.starts.slice();
    // Files are often sorted by class. Jumping through them keeps the last from covering the rest.
    const stride = count % 7919 ? 7919 : 7907;
    for (let step = 0, from = 0; step < count; step++, from = (from + stride) % count) {
      const [node, to] = [only ? only[from] : from, next[cells[from]]++];
      this.nodes[to] = node;
      this.xs[to] = layout[2 * node];
      this.ys[to] = layout[2 * node + 1];
    }
  }

  /**
   * Runs [from, to) of `nodes`, `xs` and `ys` that hold every point in the box, and some beside it.
   * @param {Box} box
   */
  runs({ x, y }) {
    const [left, right] = x.map((end) => this.#cell(end, this.box.x));
    const [bottom, top] = y.map((end) => this.#cell(end, this.box.y));
    return Array.from({ length: top - bottom + 1 }, (_, line) => {
      const first = (bottom + line) * this.side;
      return [this.starts[first + left], this.starts[first + right + 1]];
    });
  }

  /**
   * About `most` of the nodes in the box, spread as all of them are.
   * @param {Box} box
   * @param {number} most
   */
  sample(box, most) {
    const runs = this.runs(box);
    const step = Math.ceil(lengthOf(runs) / most);
    const nodes = [];
    for (const [from, to] of runs) {
      // Multiples of the step, so that the same nodes are chosen while the view moves.
      for (let place = Math.ceil(from / step) * step; place < to; place += step) {
        if (holds(box, this.xs[place], this.ys[place])) nodes.push(this.nodes[place]);
      }
    }
    return nodes;
  }

  /**
   * The node nearest to (x, y) within `reach`, or -1.
   * @param {number} x
   * @param {number} y
   * @param {number} reach
   */
  nearest(x, y, reach) {
    let [best, least] = [-1, reach ** 2];
    for (const [from, to] of this.runs({ x: [x - reach, x + reach], y: [y - reach, y + reach] })) {
      for (let place = from; place < to; place++) {
        const distance = (this.xs[place] - x) ** 2 + (this.ys[place] - y) ** 2;
        if (distance <= least) [best, least] = [this.nodes[place], distance];
      }
    }
    return best;
  }

  /**
   * @param {number} value
   * @param {number[]} range
   */
  #cell(value, range) {
    const cell = Math.floor(((value - range[0]) / (range[1] - range[0] || 1)) * this.side);
    return Math.max(0, Math.min(this.side - 1, cell));
  }
}

/** @param {number[][]} runs */
export function lengthOf(runs) {
  return runs.reduce((sum, [from, to]) => sum + to - from, 0);
}

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
export function holds(box, x, y) {
  return x >= box.x[0] && x <= box.x[1] && y >= box.y[0] && y <= box.y[1];
}

/**
 * @param {Float32Array} layout
 * @param {number} axis
 */
function extent(layout, axis) {
  let [low, high] = [Infinity, -Infinity];
  for (let place = axis; place < layout.length; place += 2) {
    if (layout[place] < low) low = layout[place];
    if (layout[place] > high) high = layout[place];
  }
  return [low, high];
}
