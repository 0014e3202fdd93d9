// What a click on a plane does: pick a point, label one, or add some.

import { element, fill } from "../common/dom.js";

const SPACING = 0.05; // Between the points that a drag leaves behind, in a picture that is 2 wide.
const MOST_BUTTONS = 4; // More classes than this are offered in a list.

export class Tools {
  constructor(onClick) {
    this.onClick = onClick;
    this.node = element("div.bar.tools");
  }

  update({ lesson, tools, classes, clicked }) {
    const offered = [
      tools.picks && ["pick", tools.picks],
      ...(tools.labels ? classes : []).map(
        ({ name, colour }, number) => name && [number, name, colour],
      ),
      tools.adds && ["add", "adds points"],
    ].filter(Boolean);
    if (lesson !== this.lesson || !offered.some(([tool]) => tool === this.chosen)) {
      this.chosen = offered[0]?.[0];
    }
    this.lesson = lesson;
    // Buttons that are made anew lose the focus, and any click that has begun.
    const signature = JSON.stringify(offered);
    if (signature !== this.signature) this.#build(offered);
    this.signature = signature;
    this.clear.hidden = !clicked;
    this.#choose(this.chosen);
  }

  /** At `place`, where the nearest point has the ID `point` and has the label `given`. */
  press(place, point, given) {
    if (this.chosen === "add") this.#add(place);
    else if (this.chosen === "pick") this.onClick({ focus: point });
    else if (this.chosen !== undefined) {
      this.onClick({ label: [point, given === this.chosen ? -1 : this.chosen] });
    }
  }

  drag([x, y]) {
    const far = this.last && Math.hypot(x - this.last[0], y - this.last[1]) > SPACING;
    if (this.chosen === "add" && far) this.#add([x, y]);
  }

  #add(place) {
    this.last = place;
    this.onClick({ add: place.map((part) => Math.round(100 * part)) });
  }

  #build(offered) {
    const classes = offered.filter(([, , colour]) => colour);
    this.list = classes.length > MOST_BUTTONS && this.#list(classes);
    const buttoned = offered.filter(([, , colour]) => !(colour && this.list));
    this.buttons = new Map(
      buttoned.map(([tool, words, colour]) => {
        const swatch = colour && element("span.swatch", { style: { background: colour } });
        const title = colour ? `Gives the label ${words}. A second click takes it away` : "";
        const onclick = () => this.#choose(tool);
        const text = colour ? `labels ${words}` : words;
        return [tool, element("button", { onclick, title }, swatch, text)];
      }),
    );
    const onclick = () => this.onClick({ clear: true });
    this.clear = element("button", { onclick }, "Clear my clicks");
    const [first, ...others] = this.buttons.values();
    const tools = offered[0]?.[2] ? [this.list, first, others] : [first, this.list, others];
    fill(this.node, offered.length > 0 && "A click", tools, this.clear);
  }

  #list(classes) {
    const options = classes.map(([value, name]) => element("option", { value }, `labels ${name}`));
    const onchange = () => this.#choose(Number(this.list.value));
    const prompt = element("option", { value: "", disabled: true }, "labels…");
    return element("select", { ariaLabel: "Class", onchange }, prompt, options);
  }

  #choose(chosen) {
    this.chosen = chosen;
    for (const [tool, button] of this.buttons) button.ariaPressed = tool === chosen;
    if (!this.list) return;
    const isClass = typeof chosen === "number";
    this.list.value = isClass ? chosen : "";
    this.list.classList.toggle("chosen", isClass);
  }
}
