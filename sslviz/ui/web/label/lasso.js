// Which points a lasso caught.

const BANDS = 256;

/**
 * The nodes inside the polygon with corners (xs, ys), by the even-odd rule.
 * @param {import("./places.js").Places} places
 * @param {number[]} xs
 * @param {number[]} ys
 */
export function caught(places, xs, ys) {
  const [bottom, top] = [Math.min(...ys), Math.max(...ys)];
  // A point is tried only against the sides that reach into its own horizontal band.
  const band = (/** @type {number} */ y) =>
    Math.floor(((y - bottom) / (top - bottom || 1)) * BANDS);
  const sides = Array.from({ length: BANDS + 1 }, () => /** @type {number[][]} */ ([]));
  for (let from = xs.length - 1, to = 0; to < xs.length; from = to++) {
    const ends = [band(ys[from]), band(ys[to])];
    for (let each = Math.min(...ends); each <= Math.max(...ends); each++) {
      sides[each].push([xs[from], ys[from], xs[to], ys[to]]);
    }
  }
  const nodes = [];
  const box = { x: [Math.min(...xs), Math.max(...xs)], y: [bottom, top] };
  for (const [first, last] of places.runs(box)) {
    for (let place = first; place < last; place++) {
      const [x, y] = [places.xs[place], places.ys[place]];
      if (y < bottom || y > top) continue;
      let inside = false;
      for (const [x0, y0, x1, y1] of sides[band(y)]) {
        if (y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0)) inside = !inside;
      }
      if (inside) nodes.push(places.nodes[place]);
    }
  }
  return nodes;
}
