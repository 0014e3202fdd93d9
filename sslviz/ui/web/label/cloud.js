// The points, painted pixel by pixel: as discs while they can be told apart, and else by density.
//
// Moving the view works out which point owns each pixel. New labels then cost one pass over the
// covered pixels, however many points there are.

import { lengthOf } from "./places.js";

const MOST_DISCS = 50_000;
const MOST_IN_MOTION = 150_000; // points that are counted for a frame while the view moves
const FAINTEST = 0.35; // The opacity of a pixel with one point, among others that are crowded
const CROWDED = 8; // times the mean number of points on a covered pixel, where it is opaque

/**
 * @typedef {import("./places.js").Places} Places
 * @typedef {import("./places.js").Box} Box
 */

export class Cloud {
  /** Whether it shows density rather than single points. */
  dense = false;
  /** Whether it was drawn from some of the points, to keep up with the hand. */
  rough = false;
  #image = new ImageData(1, 1);
  /** By pixel, its node, and how many points are on it or how near its disc's centre is. */
  #owner = new Uint32Array();
  #claim = new Uint16Array();
  /** The covered pixels, each one's node and each one's opacity. */
  #covered = new Uint32Array();
  #nodes = new Uint32Array();
  #opacity = new Uint8Array();
  #count = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * @param {Places} places
   * @param {Box} box what is in view
   * @param {number[]} size of the view, in CSS pixels
   * @param {number} radius of a disc, in CSS pixels
   * @param {boolean} moving
   */
  place(places, box, size, radius, moving) {
    const runs = places.runs(box);
    this.dense = lengthOf(runs) > MOST_DISCS;
    const step = moving ? Math.ceil(lengthOf(runs) / MOST_IN_MOTION) : 1;
    this.rough = step > 1;
    const unit = this.dense ? 1 : devicePixelRatio;
    this.#clear(Math.round(size[0] * unit), Math.round(size[1] * unit));
    if (this.dense) this.#gather(this.#tally(places, runs, box, step));
    else this.#gather(this.#stamp(places, runs, box, radius * unit));
  }

  /** @param {(node: number) => number} colourOf gives 0xBBGGRR */
  paint(colourOf) {
    const pixels = new Uint32Array(this.#image.data.buffer);
    const [covered, nodes, opacity] = [this.#covered, this.#nodes, this.#opacity];
    for (let place = 0; place < this.#count; place++) {
      pixels[covered[place]] = colourOf(nodes[place]) | (opacity[place] << 24);
    }
    this.context.putImageData(this.#image, 0, 0);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #clear(width, height) {
    if (width === this.#image.width && height === this.#image.height) {
      this.#claim.fill(0);
      this.#image.data.fill(0);
      return;
    }
    Object.assign(this.canvas, { width, height });
    this.#image = new ImageData(width, height);
    const pixels = width * height;
    [this.#owner, this.#covered, this.#nodes] = [0, 1, 2].map(() => new Uint32Array(pixels));
    [this.#claim, this.#opacity] = [new Uint16Array(pixels), new Uint8Array(pixels)];
  }

  /**
   * A pixel shows one of its points, taken as if by chance, so classes mix as they truly do.
   * @param {Places} places
   * @param {number[][]} runs
   * @param {Box} box
   * @param {number} step one in so many points is counted
   * @returns the opacity for each claim
   */
  #tally({ nodes, xs, ys }, runs, box, step) {
    const { width, height } = this.#image;
    const [owner, claim, left, top] = [this.#owner, this.#claim, box.x[0], box.y[1]];
    const [across, down] = [width / (box.x[1] - left), height / (top - box.y[0])];
    let [points, pixels] = [0, 0];
    for (const [from, to] of runs) {
      for (let place = Math.ceil(from / step) * step; place < to; place += step) {
        const x = (xs[place] - left) * across;
        const y = (top - ys[place]) * down;
        if (x < 0 || y < 0 || x >= width || y >= height) continue;
        const pixel = (y | 0) * width + (x | 0);
        if (claim[pixel] === 0) pixels++;
        if (claim[pixel] < 0xffff) claim[pixel]++;
        owner[pixel] = nodes[place];
        points++;
      }
    }
    const full = Math.max(2, (CROWDED * points) / (pixels || 1) - CROWDED + 1);
    return Uint8Array.from({ length: Math.min(0xffff, Math.ceil(full)) + 1 }, (_, count) =>
      Math.min(255, 255 * (FAINTEST + ((1 - FAINTEST) * Math.log(count || 1)) / Math.log(full))),
    );
  }

  /**
   * Where discs overlap, a pixel goes to the nearest centre, as a click on it does.
   * @param {Places} places
   * @param {number[][]} runs
   * @param {Box} box
   * @param {number} radius
   * @returns the opacity for each claim
   */
  #stamp({ nodes, xs, ys }, runs, box, radius) {
    const { width, height } = this.#image;
    const [owner, claim, left, top] = [this.#owner, this.#claim, box.x[0], box.y[1]];
    const [across, down] = [width / (box.x[1] - left), height / (top - box.y[0])];
    const [edge, stamp] = [Math.ceil(radius), disc(radius, width)];
    for (const [from, to] of runs) {
      for (let place = from; place < to; place++) {
        const x = Math.floor((xs[place] - left) * across);
        const y = Math.floor((top - ys[place]) * down);
        if (x < edge || y < edge || x >= width - edge || y >= height - edge) continue;
        for (let part = 0; part < stamp.length; part += 2) {
          const pixel = y * width + x + stamp[part];
          if (stamp[part + 1] < claim[pixel]) continue;
          claim[pixel] = stamp[part + 1];
          owner[pixel] = nodes[place];
        }
      }
    }
    return Uint8Array.from({ length: 256 }, (_, depth) => depth);
  }

  /** @param {Uint8Array} opacities by claim, the last for all higher ones too */
  #gather(opacities) {
    const [claim, highest] = [this.#claim, opacities.length - 1];
    let count = 0;
    for (let pixel = 0; pixel < claim.length; pixel++) {
      if (claim[pixel] === 0) continue;
      this.#covered[count] = pixel;
      this.#nodes[count] = this.#owner[pixel];
      this.#opacity[count++] = opacities[Math.min(claim[pixel], highest)];
    }
    this.#count = count;
  }
}

/**
 * Pairs of a pixel's offset from the centre and its depth inside the rim, in 255ths of a pixel.
 * @param {number} radius
 * @param {number} width of the canvas
 */
function disc(radius, width) {
  const pairs = [];
  const edge = Math.ceil(radius);
  for (let y = -edge; y <= edge; y++) {
    for (let x = -edge; x <= edge; x++) {
      const depth = radius + 0.5 - Math.hypot(x, y);
      if (depth > 0.15) pairs.push(y * width + x, Math.round(255 * depth));
    }
  }
  return Int32Array.from(pairs);
}
