// One plane with its heading, and the pointer on it.

import { element } from "../common/dom.js";
import { drawPlane, EXTENT } from "./plane.js";

export class Panel {
  constructor(tools) {
    this.title = element("b.title");
    this.score = element("b.score", { title: "Counts the points that had no label at first" });
    this.note = element("span.note");
    this.canvas = element("canvas", {
      role: "img",
      onpointerdown: (event) => {
        if (event.button !== 0) return;
        const place = this.#place(event);
        const point = this.#nearest(place);
        tools.press(place, this.data.ids[point], this.data[this.plane.given]?.[point]);
      },
      onpointermove: (event) => event.buttons === 1 && tools.drag(this.#place(event)),
    });
    const heading = element("figcaption", {}, this.title, this.score, this.note);
    this.node = element("figure", {}, heading, this.canvas);
  }

  /** A film that is shorter than the others holds its last frame. */
  draw(data, film, { frame, phase }, look) {
    const plane = film[Math.min(frame, film.length - 1)];
    const setting = JSON.stringify([look, this.canvas.clientWidth, plane.walkers && phase]);
    if (plane === this.plane && setting === this.setting) return;
    this.data = data;
    this.plane = plane;
    this.setting = setting;
    this.title.textContent = this.title.title = this.canvas.ariaLabel = plane.title;
    this.score.textContent =
      plane.accuracy === null ? "" : `${Math.round(100 * plane.accuracy)}% right`;
    this.note.textContent = plane.note;
    drawPlane(this.canvas, data, plane, { next: film[frame + 1], phase }, look);
  }

  #place({ offsetX, offsetY }) {
    const side = this.canvas.clientWidth;
    return [offsetX / side - 0.5, 0.5 - offsetY / side].map((part) => 2 * EXTENT * part);
  }

  /** @param {number[]} place */
  #nearest([x, y]) {
    const { places } = this.data;
    const gaps = Array.from({ length: places.length / 2 }, (_, point) =>
      Math.hypot(places[2 * point] - x, places[2 * point + 1] - y),
    );
    return gaps.indexOf(Math.min(...gaps));
  }
}
