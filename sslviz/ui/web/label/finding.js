// The strip that says how the search for a class stands, with its plot of found against read.

import { element, fill } from "../common/dom.js";

const [WIDTH, HEIGHT] = [280, 62];
const [LEFT, BOTTOM] = [40, 14];

export class Finding {
  root = element("div.finding", { hidden: true });
  #tab;
  #shown;

  constructor(tab) {
    this.#tab = tab;
    tab.parts.strip.append(this.root);
  }

  update() {
    const { layers, parts, turns } = this.#tab;
    const finding = layers.goal?.curve ? layers.goal : null;
    const proved = finding?.stage === "proved";
    if (finding && !turns.subject) {
      const next =
        "The rows found are those with a given label: an export's other labels are predictions. " +
        "The Review page has the method and a report.";
      const [title, text] = proved ? ["Proved", next] : ["Nothing to ask", finding.note];
      fill(parts.subject, element("h2", {}, title), element("p", {}, text));
    }
    if (finding === this.#shown) return;
    this.#shown = finding;
    this.root.hidden = !finding;
    if (!finding) return;
    const { title, headline, so_far, note, curve, of } = finding;
    this.root.dataset.proved = proved;
    const first = proved ? [`✓ ${headline}`] : [`${of ? `${of}: ` : ""}${title}. `, headline];
    fill(
      this.root,
      element(
        "div",
        { role: "status" },
        element("p", { title: first.join("") }, element("b", {}, first[0]), first[1]),
        [so_far, note].map((text) => text && element("p", { title: text }, text)),
      ),
      plot(curve),
    );
  }
}

/** Hits found against rows read, up to twice those read so far. Random checks are shaded. */
function plot({ points, checks, rows }) {
  const [read, found] = points.at(-1);
  const span = Math.min(rows, 50 * 2 ** Math.max(0, Math.ceil(Math.log2(read / 50))));
  const floor = HEIGHT - BOTTOM;
  const x = (count) => LEFT + ((WIDTH - LEFT) * count) / span;
  const y = (count) => floor - ((floor - 4) * count) / Math.max(found, 1);
  const end = (left, top, text) => shape("text", { x: left, y: top, "text-anchor": "end" }, text);
  return shape(
    "svg",
    { width: WIDTH, height: HEIGHT, role: "img", "aria-label": `${found} found in ${read} read` },
    ...checks.map(([from, to]) =>
      shape("rect", { x: x(from), width: x(to) - x(from), height: floor }),
    ),
    shape("polyline", { class: "axes", points: `${LEFT},0 ${LEFT},${floor} ${WIDTH},${floor}` }),
    shape("polyline", { class: "found", points: points.map(([a, b]) => [x(a), y(b)]).join(" ") }),
    end(LEFT - 4, 9, found.toLocaleString("en")),
    end(LEFT - 4, 30, "found"),
    shape("text", { x: LEFT, y: HEIGHT - 2 }, "rows read (random: shaded)"),
    end(WIDTH, HEIGHT - 2, span.toLocaleString("en")),
  );
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}
