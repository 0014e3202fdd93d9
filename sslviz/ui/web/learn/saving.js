// The picture as a PNG file, with the words that someone without the app needs to read it.

import { element } from "../common/dom.js";

/** Save what `grid` shows, between a `title` and some lines of `notes`. */
export function savePicture(grid, { title, notes, name }, { ink, paper, font, em }) {
  const box = grid.getBoundingClientRect();
  const [top, line] = [3 * em, 1.5 * em];
  const [width, height] = [box.width + 2 * em, top + box.height + (notes.length + 1) * line];
  const scale = devicePixelRatio;
  const canvas = element("canvas", { width: scale * width, height: scale * height });
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  context.fillStyle = paper;
  context.fillRect(0, 0, width, height);
  Object.assign(context, { fillStyle: ink, textAlign: "center", textBaseline: "middle" });
  const write = (words, x, y, room, style = `${em}px`) => {
    context.font = `${style} ${font}`;
    context.fillText(words, x, y, room);
  };

  write(title, width / 2, top / 2, box.width, `700 ${1.4 * em}px`);
  for (const drawn of grid.querySelectorAll("canvas")) {
    const place = drawn.getBoundingClientRect();
    const [x, y] = [em + place.x - box.x, top + place.y - box.y];
    context.drawImage(drawn, x, y, place.width, place.height);
    const heading = [...(drawn.previousElementSibling?.children ?? [])];
    const [first = "", ...rest] = heading.map((part) => part.textContent);
    write(first, x + place.width / 2, y - 2.2 * em, place.width, `700 ${1.2 * em}px`);
    write(rest.filter(Boolean).join(" · "), x + place.width / 2, y - 0.8 * em, place.width);
  }
  notes.forEach((note, at) =>
    write(note, width / 2, top + box.height + (at + 1) * line, box.width),
  );
  element("a", { href: canvas.toDataURL(), download: `${name}.png` }).click();
}
