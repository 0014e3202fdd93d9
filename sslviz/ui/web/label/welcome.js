// Two lines above the map that tell a newcomer what to do. They go with the first answer.

import { isKeyed } from "../common/choices.js";
import { element, fill, once } from "../common/dom.js";

export class Welcome {
  root = element("div.welcome", { hidden: true, role: "note" });
  #tab;
  #shown = "";

  constructor(tab) {
    this.#tab = tab;
    tab.parts.strip.append(this.root);
  }

  update({ given, last, classes, curve, owner }) {
    const { layers, on, inNotebook, sheet } = this.#tab;
    const isNew = given === 0 || !last.text;
    this.root.hidden = !isNew || Boolean(layers.goal);
    const how = sheet.field?.hasTags
      ? "tick its tags. Enter confirms them"
      : !classes.length
        ? "type its class and press Enter"
        : isKeyed(classes)
          ? "press the key of its class"
          : "type or click its class";
    const first = `${curve ? "This is a sample to try. " : ""}Look at the item beside the map, and ${how}.`;
    // Replacing a button between the press and the release would swallow the click.
    if (first === this.#shown) return;
    this.#shown = first;
    fill(
      this.root,
      element("b", {}, first),
      element(
        "span",
        {},
        "Each answer spreads to the similar items on the map. ",
        curve && !inNotebook && element("a", { href: "data" }, "Label my own file"),
        !classes.length &&
          owner &&
          element(
            "button.quiet",
            { onclick: once(() => on.themes()) },
            "No classes yet? Suggest themes",
          ),
      ),
    );
  }
}
