// Several rows as the subject, such as those in a lasso.
//
// A group says `why` it was made and what an answer is `about()`, draws its own `view(on)`, and may
// have `nodes` and an `outline` for the map, and an `accept()` for Enter.

import { command, counted, element } from "../common/dom.js";
import { asBits } from "./lasso.js";
import { glimpse } from "./subject.js";

export async function lassoGroup(desk, { nodes, outline }) {
  const rows = { nodes: asBits(nodes, desk.layers.shades.length), points: desk.scene.points };
  const { size, given, sample } = await desk.ask("group", rows);
  const replace = element("input", { type: "checkbox" });
  const kept = `${counted(given, "given label")} will be kept. `;
  return {
    why: "lasso",
    nodes,
    outline,
    about: () => ({ ...rows, replace: replace.checked }),
    view: (on) => [
      element(
        "header",
        {},
        element("h2", {}, `${counted(size, "row")} in the lasso`),
        command("Back", "Esc", on.dismiss, "button.quiet"),
      ),
      element(
        "p.faint",
        {},
        given ? kept : "The class that you choose goes to all of them.",
        given > 0 && element("label", {}, replace, " Replace them too"),
      ),
      element(
        "div.caught",
        {},
        sample.map((item) => glimpse(item)),
      ),
    ],
  };
}
