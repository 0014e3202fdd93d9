// An empty, transparent Plotly plot, which supplies zoom, pan and the lasso.

import { plotly } from "../common/plotly.js";

const CLICK = 4; // px of movement over the whole drag, since a closed lasso ends where it began

/** @typedef {import("./places.js").Box} Box */

export class Viewport {
  /** @type {Box | null} What is in view. */
  ranges = null;
  zoomed = false;
  dragging = false;

  /**
   * @param {any} plot an element, to which Plotly adds methods
   * @param {object} on
   * @param {() => void} on.moved
   * @param {(xs: number[], ys: number[]) => void} on.lassoed
   * @param {(x: number, y: number) => void} on.clicked in pixels from the top left
   */
  constructor(plot, on) {
    this.plot = plot;
    this.on = on;
    this.#listenForClicks();
    this.ready = plotly.then((Plotly) => this.#start(Plotly));
  }

  /**
   * Show all of the box, with the same scale on both axes.
   * @param {Box} box
   */
  fit({ x, y }) {
    const { clientWidth: width, clientHeight: height } = this.plot;
    const unit = 1.14 * Math.max((x[1] - x[0]) / width, (y[1] - y[0]) / height) || 1;
    this.zoomed = false;
    this.#show(around(x, unit * width), around(y, unit * height));
  }

  /** Keep the centre and the width in view, now that the plot has another size. */
  resized() {
    if (!this.ranges) return;
    const { x, y } = this.ranges;
    const unit = (x[1] - x[0]) / this.plot.clientWidth;
    this.#show(x, around(y, unit * this.plot.clientHeight));
  }

  /** @param {string} tool "pan" or "lasso" */
  async use(tool) {
    (await this.ready).relayout(this.plot, { dragmode: tool });
  }

  async destroy() {
    (await this.ready).purge(this.plot);
  }

  /**
   * @param {number[]} x
   * @param {number[]} y
   */
  async #show(x, y) {
    this.ranges = { x, y };
    this.on.moved();
    const { clientWidth: width, clientHeight: height } = this.plot;
    const layout = { width, height, "xaxis.range": [...x], "yaxis.range": [...y] };
    (await this.ready).relayout(this.plot, layout);
  }

  /** @param {any} Plotly */
  async #start(Plotly) {
    const layout = {
      xaxis: { visible: false },
      yaxis: { visible: false },
      margin: { l: 0, r: 0, t: 0, b: 0 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      dragmode: "pan",
      hovermode: false,
      newselection: { line: { color: "#808080", width: 2 } },
    };
    const config = { scrollZoom: true, displayModeBar: false, doubleClick: false, showTips: false };
    await Plotly.newPlot(this.plot, [{ x: [], y: [], mode: "markers" }], layout, config);
    this.plot.on("plotly_relayouting", this.#follow);
    this.plot.on("plotly_relayout", this.#follow);
    this.plot.on("plotly_selected", (/** @type {any} */ selected) => {
      if (!selected?.lassoPoints) return;
      this.on.lassoed(selected.lassoPoints.x, selected.lassoPoints.y);
      setTimeout(() => Plotly.relayout(this.plot, { selections: [] }));
    });
    return Plotly;
  }

  /** @param {Record<string, number>} change */
  #follow = (change) => {
    for (const axis of /** @type {const} */ (["x", "y"])) {
      const range = [0, 1].map((end) => change[`${axis}axis.range[${end}]`]);
      if (!this.ranges || !range.every(Number.isFinite)) continue;
      this.ranges[axis] = range;
      this.zoomed = true;
      this.on.moved();
    }
  };

  /** Plotly covers the page during a drag, so the end of one is heard on the window. */
  #listenForClicks() {
    this.plot.addEventListener("pointerdown", (/** @type {PointerEvent} */ down) => {
      const ended = new AbortController();
      /** @type {(type: "pointermove" | "pointerup", heard: (event: PointerEvent) => void) => void} */
      const listen = (type, heard) => addEventListener(type, heard, { signal: ended.signal });
      let furthest = 0;
      this.dragging = true;
      listen("pointermove", ({ x, y }) => {
        furthest = Math.max(furthest, Math.hypot(x - down.x, y - down.y));
      });
      listen("pointerup", () => {
        ended.abort();
        this.dragging = false;
        const { left, top } = this.plot.getBoundingClientRect();
        if (furthest < CLICK && down.button === 0) this.on.clicked(down.x - left, down.y - top);
      });
    });
  }
}

/**
 * @param {number[]} range
 * @param {number} span
 */
function around([from, to], span) {
  return [(from + to - span) / 2, (from + to + span) / 2];
}
