// Work on many items at once. A grid, a split or the themes take the map's place, and the map the item's.

import { command, element, once } from "../common/dom.js";
import { Finder } from "./finder.js";
import { Grid } from "./grid.js";
import { asBits, asNumbers } from "./packing.js";
import { Split } from "./split.js";
import { Themes, USUAL_THEMES } from "./themes.js";

/**
 * What exploring.py is to find.
 * @typedef {{ lasso?: string, words?: string, meaning?: string, like?: number, class?: number, count?: number, left?: boolean }} Request
 */

/** With so many labels, a region of the map is known by its classes and not by its words. */
const MANY_LABELS = 200;

export class Explorer {
  #tab;
  #finder;
  /** @type {Grid | Split | Themes | null} */
  #shown = null;
  /** @type {ArrayLike<number> | null} */
  #lit = null;
  /** @type {Float32Array | null} The layout whose regions were last asked for. */
  #described = null;
  #stageWas = document.createComment("stage");

  /** @param {any} tab */
  constructor(tab) {
    this.#tab = tab;
    this.#finder = new Finder(tab, (request) => this.open(request));
    tab.parts.toolbar.prepend(this.#finder.root);
    tab.parts.stage.before(this.#stageWas);
    tab.on.themes = (count = USUAL_THEMES) => this.#themes(count);
  }

  /**
   * @param {Request} request
   * @param {Set<number>} [unticked] nodes that the person has left out of a smaller group
   */
  open(request, unticked = new Set()) {
    const tab = this.#tab;
    const grid = async () => {
      const group = await tab.ask("group", request);
      if (!group.nodes)
        throw new Error(group.held ? "That item is held back for a random check." : none(request));
      const narrow = (/** @type {number[]} */ nodes) =>
        this.open({ lasso: asBits(nodes), left: true });
      return this.#subject(
        new Grid(tab, group, { ...this.#about(request, group), narrow, unticked }),
      );
    };
    tab.pick(grid());
  }

  update() {
    const { turns, parts, map } = this.#tab;
    const subject = turns.subject?.board ? turns.subject : null;
    if (subject !== this.#shown) {
      this.#shown?.board.remove();
      this.#stageWas.after(subject ? subject.board : parts.stage);
      if (subject) parts.tab.dataset.exploring = subject.why;
      else delete parts.tab.dataset.exploring;
      this.#shown = subject;
      subject?.opened?.();
    }
    if (subject) subject.board.inert = !turns.open;
    subject?.update();
    const lit = this.#finder.hits ?? subject?.nodes ?? null;
    if (lit !== this.#lit) map.light((this.#lit = lit));
    this.#describe();
  }

  /**
   * @param {Request} request
   * @param {{ nodes: string, held: number }} group
   */
  #about(request, group) {
    const { scene } = this.#tab;
    const titled = (/** @type {string} */ rest) => (/** @type {string} */ rows) =>
      `${rows} ${rest}`;
    const button = (/** @type {string} */ text, /** @type {() => void} */ act) =>
      element("button", { onclick: once(act) }, text);
    if (request.lasso) {
      return { why: "lasso", title: titled(request.left ? "left out" : "in the lasso") };
    }
    if (request.words) return { why: "grid", title: titled(`with “${request.words}”`) };
    if (request.count) {
      const further = () =>
        this.open(
          { ...request, count: 2 * request.count },
          /** @type {Grid} */ (this.#shown).unticked,
        );
      const like = request.meaning
        ? `“${request.meaning}”`
        : `row ${(request.like + 1).toLocaleString("en")}`;
      const full = asNumbers(group.nodes).length + group.held >= request.count;
      const offer = full && button("Find more", further);
      return { why: "grid", title: titled(`most like ${like}`), offer };
    }
    const whole = scene.classes.find((/** @type {any} */ { id }) => id === request.class);
    if (!whole) throw new Error("That class is gone.");
    const offer =
      scene.owner &&
      scene.view.tag === null &&
      !scene.view.hasTags &&
      button("Split this class", () => this.#split(whole, 2));
    return { why: "grid", title: titled(`of ${whole.name}`), id: whole.id, offer };
  }

  /**
   * @param {{ id: number, name: string }} whole
   * @param {number} count
   */
  #split(whole, count) {
    const tab = this.#tab;
    const split = async () => {
      const proposal = await tab.ask("parts", { class: whole.id, count });
      return this.#subject(new Split(tab, proposal, whole, (other) => this.#split(whole, other)));
    };
    tab.pick(split());
  }

  /** @param {number} count */
  #themes(count) {
    const tab = this.#tab;
    const themes = async () =>
      this.#subject(new Themes(tab, await tab.ask("themes", { count }), tab.on.themes));
    tab.pick(themes());
  }

  /** @param {Grid | Split | Themes} work */
  #subject(work) {
    const view = (/** @type {{ dismiss: () => void }} */ on) => [
      element(
        "header",
        {},
        element("h2", { title: work.title }, work.title),
        command("Back", "Esc", on.dismiss, "button.quiet"),
      ),
      this.#tab.parts.stage,
    ];
    return Object.assign(work, { view });
  }

  /** The regions of a map of texts show their typical words, until classes take their place. */
  async #describe() {
    const { scene, layout, map } = this.#tab;
    const wanted = scene.findsBy && !scene.hasPrior && scene.given < MANY_LABELS ? layout : null;
    if (wanted === this.#described) return;
    this.#described = wanted;
    const topics = wanted ? await this.#tab.ask("regions", {}).catch(() => []) : [];
    if (wanted === this.#described) map.describe(topics);
  }
}

/** @param {Request} request */
function none({ words, meaning }) {
  if (words) return `No row holds all of “${words}”.`;
  return meaning ? `No text is like “${meaning}”.` : "There is no row to show.";
}
