// The map: canvases under a Plotly viewport, redrawn only as far as something has changed.

import { element, themed } from "../common/dom.js";
import { Cloud } from "./cloud.js";
import { COLOURINGS, litColours } from "./colours.js";
import { caught } from "./lasso.js";
import { drawEdges, drawGiven, drawTarget, givenNodes } from "./marks.js";
import { classNames, drawNames, topicNames } from "./names.js";
import { Places } from "./places.js";
import { Viewport } from "./viewport.js";

// Each stage of drawing makes the later ones necessary.
const [NOTHING, TARGET, COLOURS, PLACES] = [0, 1, 2, 3];
const REACH = 8; // px from a point, within which the mouse is on it
const STILL = 150; // ms without a move, after which every point is drawn
const NAMING_SAMPLE = 6000;
const UNLIT = 0.2; // The opacity of the other points, while some are lit

/**
 * @typedef {import("./places.js").Box} Box
 * @typedef {import("./marks.js").Theme} Theme
 * @typedef {import("./colours.js").Shown & { layout: Float32Array, edges?: Uint32Array | null }} Layers
 * @typedef {{ id: number, name: string, colour: string, key: string }} MapClass
 * @typedef {{ grey: string, classes: MapClass[], versions: Record<string, unknown> }} MapScene
 */

export class PointMap {
  /** @type {import("./names.js").Placed[]} The names that are on it now. */
  names = [];
  #stale = NOTHING;
  /** @type {{ layers: Layers, scene: MapScene, colouring: string, places: Places } | null} */
  #shown = null;
  /** @type {{ node?: number } | null} */
  #subject = null;
  /** @type {{ nodes: ArrayLike<number>, places?: Places } | null} */
  #lit = null;
  /** @type {import("./names.js").Topic[]} */
  #topics = [];
  #named = true;
  /** From the layout's coordinates to CSS pixels: x * scale + left, and top - y * scale. */
  #view = { scale: 1, left: 0, top: 0, zoom: 1 };
  #ink = "";
  /** A timer, while the view moves. */
  #moving = 0;

  /**
   * @param {object} on
   * @param {(node: number) => void} on.picked
   * @param {(lasso: { nodes: number[] }) => void} on.lassoed
   * @param {(node: number, x: number, y: number) => void} on.hovered -1 for none
   */
  constructor(on) {
    const canvas = (/** @type {string} */ name) =>
      /** @type {HTMLCanvasElement} */ (element(`canvas.${name}`));
    this.canvases = {
      edges: canvas("edges"),
      cloud: canvas("cloud"),
      lit: canvas("lit"),
      marks: canvas("marks"),
      target: canvas("target"),
    };
    this.cloud = new Cloud(this.canvases.cloud);
    this.litCloud = new Cloud(this.canvases.lit);
    const plot = element("div.plot", {
      onpointermove: (/** @type {PointerEvent} */ { offsetX: x, offsetY: y }) =>
        on.hovered(this.nodeAt(x, y), x, y),
      onpointerleave: () => on.hovered(-1, 0, 0),
    });
    this.root = element(
      "div.map",
      { role: "img", ariaLabel: "Map of all items" },
      ...Object.values(this.canvases),
      plot,
    );
    this.viewport = new Viewport(plot, {
      moved: () => this.#moved(),
      clicked: (x, y) => this.nodeAt(x, y) >= 0 && on.picked(this.nodeAt(x, y)),
      lassoed: (xs, ys) => this.#shown && on.lassoed({ nodes: caught(this.#shown.places, xs, ys) }),
    });
    new ResizeObserver(() => this.#resize()).observe(this.root);
  }

  /**
   * @param {Layers} layers
   * @param {MapScene} scene
   * @param {string} colouring
   */
  show(layers, scene, colouring) {
    const before = this.#shown;
    const same = before?.layers.layout === layers.layout;
    const places = same ? before.places : new Places(layers.layout);
    this.#shown = { layers, scene, colouring, places };
    if (!same) {
      this.light(this.#lit?.nodes ?? null);
      this.fit();
    }
    this.#redraw(layers.edges === before?.layers.edges ? COLOURS : PLACES);
  }

  /** @param {{ node?: number } | null} subject the item to put the cross-hairs on */
  mark(subject) {
    this.#subject = subject;
    this.#redraw(TARGET);
  }

  /** @param {ArrayLike<number> | null} nodes those that stand out from the rest */
  light(nodes) {
    this.#lit = nodes && { nodes };
    this.#redraw(PLACES);
  }

  /** @param {import("./names.js").Topic[]} topics shown for the regions that have no given label */
  describe(topics) {
    this.#topics = topics;
    this.#redraw(COLOURS);
  }

  /** @param {boolean} named */
  showNames(named) {
    this.#named = named;
    this.#redraw(COLOURS);
  }

  fit() {
    if (this.#shown && this.root.clientWidth) this.viewport.fit(this.#shown.places.box);
  }

  /** @param {number} node @returns its place in CSS pixels */
  at = (node) => {
    const [layout, { scale, left, top }] = [this.#shown?.layers.layout ?? [], this.#view];
    return [layout[2 * node] * scale + left, top - layout[2 * node + 1] * scale];
  };

  /**
   * The node nearest to a place in CSS pixels, or -1 if none is near.
   * @param {number} x
   * @param {number} y
   */
  nodeAt(x, y) {
    const { scale, left, top } = this.#view;
    return this.#shown?.places.nearest((x - left) / scale, (top - y) / scale, REACH / scale) ?? -1;
  }

  asPicture() {
    const [width, height] = this.#size;
    const context = this.#blank(document.createElement("canvas"));
    context.fillStyle = themed(this.root, "background-color");
    context.fillRect(0, 0, width, height);
    for (const canvas of Object.values(this.canvases)) {
      context.globalAlpha = Number(getComputedStyle(canvas).opacity);
      context.drawImage(canvas, 0, 0, width, height);
    }
    return context.canvas.toDataURL();
  }

  get #size() {
    return [this.root.clientWidth, this.root.clientHeight];
  }

  #resize() {
    const [width, height] = this.#size;
    if (!width || !height) return;
    if (this.viewport.zoomed) this.viewport.resized();
    else this.fit();
  }

  #moved() {
    clearTimeout(this.#moving);
    this.#moving = setTimeout(() => {
      this.#moving = 0;
      if (this.cloud.rough || this.litCloud.rough) this.#redraw(PLACES);
    }, STILL);
    this.#redraw(PLACES);
  }

  /** @param {number} stage */
  #redraw(stage) {
    if (this.#stale === NOTHING) requestAnimationFrame(() => this.#draw());
    this.#stale = Math.max(this.#stale, stage);
  }

  #draw() {
    const [stale, box] = [this.#stale, this.viewport.ranges];
    this.#stale = NOTHING;
    if (!this.#shown || !box || !this.root.clientWidth) return;
    const [ink, background] = ["text-color", "background-color"].map((name) =>
      themed(this.root, name),
    );
    const theme = { ink, background, font: getComputedStyle(this.root).fontFamily };
    const rethemed = ink !== this.#ink;
    this.#ink = ink;
    if (stale >= PLACES || rethemed) this.#place(this.#shown, box, theme);
    if (stale >= COLOURS || rethemed) this.#colour(this.#shown, box, theme);
    const [context, node] = [this.#blank(this.canvases.target), this.#subject?.node];
    if (node !== undefined && !this.#lit) drawTarget(context, this.at(node), theme);
  }

  /**
   * @param {{ layers: Layers, places: Places }} shown
   * @param {Box} box
   * @param {Theme} theme
   */
  #place({ layers, places }, box, theme) {
    const [size, lit, { edges, cloud }] = [this.#size, this.#lit, this.canvases];
    const scale = size[0] / (box.x[1] - box.x[0]);
    const [across, down] = [places.box.x, places.box.y].map(([from, to]) => (to - from) * scale);
    const zoom = Math.max(across / size[0], down / size[1]) || 1;
    this.#view = { scale, left: -box.x[0] * scale, top: box.y[1] * scale, zoom };

    const moving = this.#moving !== 0;
    const room = Math.min(1, (size[0] * size[1]) / 450_000);
    const radius = (/** @type {number} */ count) =>
      Math.min(6, Math.max(1, 34 / (count / room / zoom ** 1.2) ** 0.32));
    this.cloud.place(places, box, size, radius(places.nodes.length), moving);
    if (lit) {
      lit.places ??= new Places(layers.layout, lit.nodes);
      const larger = Math.min(radius(places.nodes.length) + 2, radius(lit.nodes.length));
      this.litCloud.place(lit.places, box, size, larger, moving);
    }
    cloud.style.opacity = lit ? String(UNLIT) : "1";
    this.canvases.lit.style.opacity = lit ? "1" : "0";
    edges.style.opacity = layers.edges ? cloud.style.opacity : "0";
    if (layers.edges) drawEdges(this.#blank(edges), layers.edges, this.at, theme);
    this.root.dataset.drawn = this.cloud.dense ? "density" : "points";
  }

  /**
   * @param {{ layers: Layers, scene: MapScene, colouring: string, places: Places }} shown
   * @param {Box} box
   * @param {Theme} theme
   */
  #colour({ layers, scene, colouring, places }, box, theme) {
    this.cloud.paint(COLOURINGS[colouring].make(layers, scene, theme.background));
    const [context, { classes }] = [this.#blank(this.canvases.marks), scene];
    this.root.dataset.painted = String(scene.versions.shades);
    this.names = [];
    if (this.#lit) return this.litCloud.paint(litColours(layers, scene, theme.ink));
    const byNumber = new Map(classes.map((each) => [each.id + 1, each]));
    const classOf = (/** @type {number} */ node) => byNumber.get(layers.numbers[node]);
    const keyed = classes.every(({ key }) => key);
    const given = givenNodes(layers, box);
    drawGiven(context, given, classOf, this.at, theme, keyed);
    if (!this.#named) return;
    const known = classNames(places.sample(box, NAMING_SAMPLE), layers.numbers, classes, this.at);
    const names = [...known, ...topicNames(this.#topics, this.#view.zoom, this.at, given)];
    this.names = drawNames(context, names, this.#size, theme);
  }

  /**
   * The canvas's context, empty, of the map's size, and measured in CSS pixels.
   * @param {HTMLCanvasElement} canvas
   */
  #blank(canvas) {
    const [width, height] = this.#size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
  }
}
