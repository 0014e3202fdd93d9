// With several fields or with tags: the item's answers so far, and the choice of the map's colours.

import { element, fill } from "../common/dom.js";

export class Fields {
  #steps = element("div.steps", { hidden: true });
  #menu = element("select.view", { ariaLabel: "The map shows", hidden: true });
  #listed = "";
  #tab;

  constructor(tab) {
    this.#tab = tab;
    tab.belief.root.before(this.#steps);
    tab.parts.stage.append(this.#menu);
    this.#menu.onchange = () => {
      tab.showView(JSON.parse(this.#menu.value));
      this.#menu.blur();
    };
  }

  update({ fields, view }) {
    const { sheet } = this.#tab;
    this.#steps.hidden = fields.length < 2 || !sheet.ask;
    fill(this.#steps, !this.#steps.hidden && sheet.asks.map((ask, at) => this.#step(ask, at)));
    this.#menu.hidden = fields.length < 2 && !fields[0].hasTags;
    const options = fields.flatMap(({ id, name, hasTags, classes }) => [
      [{ field: id, tag: null }, hasTags && fields.length < 2 ? "All tags" : name],
      ...(hasTags ? classes : []).map((tag) => [{ field: id, tag: tag.id }, `\u2003${tag.name}`]),
    ]);
    const listed = JSON.stringify([options, view]);
    // Filling it anew would close it under the pointer.
    if (listed === this.#listed) return;
    this.#listed = listed;
    fill(
      this.#menu,
      options.map(([each, text]) => element("option", { value: JSON.stringify(each) }, text)),
    );
    this.#menu.value = JSON.stringify({ field: view.field, tag: view.tag });
  }

  #step(ask, place) {
    const { sheet } = this.#tab;
    const [{ name, classes }, answer] = [sheet.fieldOf(ask), sheet.answers[place]];
    const nameOf = (id) => classes.find((each) => each.id === id)?.name;
    const said = {
      label: () => answer.name ?? nameOf(answer.class),
      tags: () => [...answer.classes.map(nameOf), ...answer.names].join(", ") || "no tag",
      skip: () => "skipped",
    }[answer?.type]?.();
    const ariaCurrent = ask === sheet.ask ? "step" : null;
    return element("span", { ariaCurrent }, name, said ? [": ", element("b", {}, said)] : null);
  }
}
