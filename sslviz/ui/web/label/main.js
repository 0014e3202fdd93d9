// The Label page below its top line: it joins the map, the panel and the link to the server.

import { element, fill } from "../common/dom.js";
import { Chooser } from "../common/chooser.js";
import { keepingFocus, listenForKeys } from "../common/keys.js";
import { COLOURINGS } from "./colours.js";
import { asBits } from "./lasso.js";
import { Link } from "./link.js";
import { PointMap } from "./map.js";
import { evenly } from "./marks.js";
import { curveView, noticeViews, statusView } from "./status.js";
import { beliefView, subjectView } from "./subject.js";
import { toolbarView } from "./toolbar.js";
import { Tooltip } from "./tooltip.js";
import { Turns } from "./turns.js";

const REVEALED = 10;
const REVEAL_PAUSE = 150; // ms, so that each label can be seen to spread
const LASSO_SAMPLE = 12;

export default class Desk {
  #ended = new AbortController();
  #colouring = "class";
  #toReveal = 0;
  #picks = 0;

  constructor(root, send) {
    Object.assign(this, { root, send });
  }

  update(scene) {
    if (!this.link) this.#start(scene);
    if (!this.link.receive(scene)) return;
    this.scene = scene;
    this.layers = { ...this.link.layers };
    if (this.link.outbox.empty && scene.last.origin !== this.link.outbox.origin)
      this.turns.forget();
    this.#showMap();
    this.chooser.show(scene.classes);
    this.turns.offer(scene.questions);
    this.#showPanel();
    this.link.correctExpectation();
    if (this.#toReveal && this.link.outbox.empty) this.#revealSoon();
  }

  destroy() {
    this.#ended.abort();
    this.map.viewport.destroy();
  }

  #start({ project }) {
    const showing = () => (this.turns.answered ? null : (this.turns.subject.node ?? null));
    this.link = new Link(project, this.send, showing);
    this.turns = new Turns(this.link.outbox, () => this.#showPanel());
    this.chooser = new Chooser((name) => this.#answer({ type: "label", name }));
    this.tooltip = new Tooltip((nodes) => this.#cards(nodes), this.#classOf);
    this.map = new PointMap({
      picked: this.#on.picked,
      lassoed: (lasso) =>
        this.#pick(evenly(lasso.nodes, LASSO_SAMPLE), (sample) => ({ ...lasso, sample })),
      hovered: (node, x, y) => this.tooltip.point(this.map.viewport.dragging ? -1 : node, x, y),
    });
    this.#build();
    listenForKeys(this.#on, this.#ended.signal);
    this.link.keepInTouch(() => this.scene && this.#showStatus(), this.#ended.signal);
  }

  #build() {
    const on = this.#on;
    const names = ["legend", "notices", "status", "subject", "belief", "score"];
    const parts = (this.parts = Object.fromEntries(
      names.map((name) => [name, element(`div.${name}`)]),
    ));
    const command = (text, key, onclick) =>
      element("button", { onclick }, `${text} `, element("kbd", {}, key));
    parts.skip = command("Skip", "Space", on.skip);
    parts.undo = command("Undo", "Ctrl Z", on.undo);
    parts.redo = command("Redo", "Ctrl Y", on.redo);
    parts.reveal = element("button", { onclick: on.reveal }, `Label the next ${REVEALED} for me`);
    parts.sample = element("div.sample", {}, parts.score, parts.reveal);
    const stage = element(
      "div.stage",
      {},
      this.map.root,
      parts.notices,
      parts.legend,
      this.tooltip.root,
    );
    const commands = element("div.commands", {}, parts.skip, parts.undo, parts.redo);
    this.root.append(
      element(
        "div.sslviz-asking.sslviz-desk",
        keepingFocus,
        element("section.left", {}, toolbarView(on), stage, parts.status),
        element(
          "section.panel",
          {},
          parts.subject,
          parts.belief,
          this.chooser.root,
          commands,
          parts.sample,
        ),
      ),
    );
  }

  #on = {
    typed: (character) => this.chooser.typed(character),
    skip: () => this.#answer({ type: "skip" }),
    unlabeled: () => this.#answer({ type: "unlabel" }),
    accept: () => {
      const guess = !this.turns.answered && this.#classOf(this.turns.subject.node);
      if (guess) this.#answer({ type: "label", name: guess.name });
    },
    undo: () => this.#post({ type: "undo" }, () => this.turns.back()),
    redo: () => this.#post({ type: "redo" }, () => (this.turns.forget(), this.turns.dismiss())),
    revert: () => this.#post({ type: "revert" }, () => this.turns.forget()),
    dismiss: () => this.turns.dismiss(),
    picked: (node) => this.#pick([node], ([card]) => card),
    reveal: () => {
      this.#toReveal = REVEALED;
      this.#revealSoon();
    },
    tool: (name) => this.map.viewport.use(name),
    fit: () => this.map.fit(),
    picture: () => element("a", { href: this.map.asPicture(), download: "map.png" }).click(),
    edges: (shown) => this.#want("edges", shown),
    colouring: (name) => {
      this.#colouring = name;
      this.#want("values", name === "value");
    },
    newMap: () => {
      this.layout = null;
      this.#showMap();
    },
  };

  /** An event about whatever is on screen. */
  #answer(event, options) {
    const { subject } = this.turns;
    if (!subject) return;
    const about = subject.nodes
      ? { lasso: asBits(subject.nodes, this.layers.shades.length) }
      : { node: subject.node };
    this.#post({ ...event, ...about }, () => this.turns.answer(options));
  }

  /** The turn moves on before the server is called, so that it hears what is now on screen. */
  #post(event, moveOn) {
    this.#toReveal = event.type === "reveal" ? this.#toReveal - 1 : 0;
    this.#picks++;
    this.link.outbox.add(event);
    moveOn();
    this.link.call();
    this.#showStatus();
  }

  #revealSoon() {
    clearTimeout(this.revealing);
    this.revealing = setTimeout(() => {
      if (this.#toReveal && !this.turns.answered)
        this.#answer({ type: "reveal" }, { patient: true });
    }, REVEAL_PAUSE);
  }

  /** Show what the person picked, unless they have done something else while it was fetched. */
  async #pick(nodes, subjectOf) {
    const pick = ++this.#picks;
    const cards = await this.#cards(nodes);
    if (!cards.length || pick !== this.#picks) return;
    this.#toReveal = 0;
    this.turns.show(subjectOf(cards));
    this.link.call();
  }

  /** None, if the server cannot be reached. The link then says so. */
  #cards(nodes) {
    const fetched = nodes.map(async (node) => (await fetch(this.scene.cards + node)).json());
    return Promise.all(fetched).catch(() => (this.link.call(), []));
  }

  #want(layer, wanted) {
    this.link.wants[wanted ? "add" : "delete"](layer);
    this.#showMap();
    this.link.call();
  }

  #classOf = (node) =>
    this.scene.classes.find((each) => each.id + 1 === this.layers.numbers[node]);

  /** A new layout waits while the person is using the old one. */
  #showMap() {
    const { layout, edges } = this.layers;
    const { zoomed, dragging } = this.map.viewport;
    const inUse = zoomed || dragging || this.turns.subject?.nodes || this.heldBack;
    if (!inUse || this.layout?.length !== layout.length) this.layout = layout;
    this.heldBack = this.layout !== layout;
    const shown = {
      ...this.layers,
      layout: this.layout,
      edges: this.link.wants.has("edges") ? edges : null,
    };
    this.map.show(shown, this.scene, this.#colouring);
    fill(this.parts.legend, COLOURINGS[this.#colouring].legend);
  }

  #showPanel() {
    const { parts, scene } = this;
    const { subject, answered } = this.turns;
    if (subject !== this.shown)
      fill(parts.subject, subjectView((this.shown = subject), this.#on.dismiss));
    Object.assign(parts.subject.dataset, {
      row: subject?.row ?? "",
      answered: Boolean(subject) && answered,
    });
    fill(parts.belief, beliefView(subject, this.#classOf, this.layers.shades, this.#on));
    parts.skip.disabled = parts.reveal.disabled = !subject;
    parts.undo.disabled = !scene.canUndo;
    parts.redo.disabled = !scene.canRedo;
    parts.sample.hidden = !scene.curve;
    if (scene.curve) fill(parts.score, curveView(scene.curve));
    this.map.mark(subject);
    this.#showStatus();
  }

  #showStatus() {
    const { outbox, silent } = this.link;
    const state = {
      waiting: outbox.events.length,
      origin: outbox.origin,
      silent,
      newMap: this.heldBack,
    };
    fill(this.parts.status, statusView(this.scene, state.waiting));
    const notices = noticeViews(this.scene, state, this.#on);
    const said = notices.map((notice) => notice.textContent).join();
    // Replacing a button between the press and the release would swallow the click.
    if (said !== this.said) fill(this.parts.notices, notices);
    this.said = said;
  }
}
