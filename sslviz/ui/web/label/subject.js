// The item on screen.

import { command, element, once } from "../common/dom.js";
import { itemView, mediaView } from "../common/item.js";

export function subjectView(subject, { ask, field }, on) {
  if (!subject) {
    const advice =
      "Every row is labeled or skipped. Export the result, or click a point to change it.";
    return [element("h2", {}, "Nothing left to ask"), element("p", {}, advice)];
  }
  if (subject.view) return subject.view(on);
  const [{ picked }, { question, instructions }] = [subject, field ?? {}];
  const copies = subject.copies > 1 ? `, one of ${subject.copies.toLocaleString("en")} copies` : "";
  return [
    element(
      "header",
      {},
      element("h2", { dir: "auto" }, picked ? "The point you picked" : question),
      element("span.faint", {}, `Row ${(subject.row + 1).toLocaleString("en")}${copies}`),
      !subject.blind &&
        element("button.quiet", { onclick: once(() => on.like(subject.row)) }, "More like this"),
      picked && command("Back", "Esc", on.dismiss, "button.quiet"),
    ),
    instructions && !picked
      ? element("div.instructions.faint", { dir: "auto" }, instructions)
      : null,
    itemView({ ...subject, pieces: ask?.pieces }),
  ];
}

export function swatch({ colour }) {
  return element("i.swatch", { style: { background: colour } });
}

/** An item in a list of several, in the colour of its class if that is `known`. */
export function glimpse({ picture, sound, line }, known, onclick) {
  return element(
    `${onclick && !sound ? "button" : "div"}.glimpse.${picture ? "picture" : "line"}`,
    {
      onclick,
      title: known ? `${known.name}: ${line}` : line,
      style: { "--class": known?.colour ?? "" },
    },
    picture ? mediaView({ picture, sound }) : line || "(empty)",
  );
}
