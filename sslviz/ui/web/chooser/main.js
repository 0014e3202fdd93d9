// The chooser among Streamlit's own widgets: the browser's half of chooser.py.

import { Chooser } from "../common/chooser.js";
import { element } from "../common/dom.js";

const LIST_HEIGHT = 230;

export default class ClassBox {
  #send;
  #data;
  #sent = "";

  constructor(root, send) {
    this.#send = send;
    this.chooser = new Chooser({
      chosen: (choice) => this.#take(choice),
      edited: (choice) => this.#data.acts || this.#tell(choice),
      left: () => this.#leave(),
    });
    const { box, list } = this.chooser;
    // A popover is not cut off by a dialog's or a column's edge.
    list.popover = "manual";
    // The focus alone does not open it, since a dialog hands that back as soon as it is given up.
    box.addEventListener("focus", () => box.select());
    box.addEventListener("click", () => this.#open());
    box.addEventListener("input", () => this.#open());
    box.addEventListener("keydown", ({ key }) => key === "ArrowDown" && this.#open());
    this.title = element("label");
    root.append(element("div.sslviz-asking.sslviz-class-box", {}, this.title, this.chooser.root));
  }

  update(data) {
    const before = this.#data;
    this.#data = data;
    const { box } = this.chooser;
    this.chooser.show(data.classes, { adds: data.adds });
    this.title.textContent = data.acts ? "" : data.title;
    const placeholder = data.acts ? data.title : `Choose${data.adds ? " or add" : ""} a class`;
    Object.assign(box, { ariaLabel: data.title, placeholder, disabled: data.disabled });
    // What the person has typed or chosen since stays, whatever the page is redrawn for.
    if (!before || (data.acts && document.activeElement !== box)) this.chooser.hold(data.shown);
  }

  #take(choice) {
    const name = choice.name ?? this.#data.classes.find(({ id }) => id === choice.class).name;
    this.chooser.hold(this.#data.acts ? this.#data.shown : name);
    if (this.#data.acts) this.#send({ ...choice, name, taken: Math.random() });
    else this.#tell(choice);
  }

  #tell(choice) {
    const name = this.#data.classes.find(({ id }) => id === choice?.class)?.name;
    const message = { name, ...choice };
    if (JSON.stringify(message) === this.#sent) return;
    this.#sent = JSON.stringify(message);
    this.#send(message);
  }

  #open() {
    const { box, list } = this.chooser;
    const { left, top, bottom, width } = box.getBoundingClientRect();
    const below = bottom + LIST_HEIGHT < innerHeight || top < LIST_HEIGHT;
    const [above, under] = below ? [`${bottom}px`, "auto"] : ["auto", `${innerHeight - top}px`];
    Object.assign(list.style, { inset: `${above} auto ${under} ${left}px`, width: `${width}px` });
    list.togglePopover(true);
  }

  #leave() {
    this.chooser.list.togglePopover(false);
    this.chooser.hold(this.#data.acts ? this.#data.shown : this.chooser.box.value);
  }
}
