// The Label page below its top line: it joins the map, the panel and the link to tab.py.

import { Answering, NOTED } from "../common/answering.js";
import { command, element, fill } from "../common/dom.js";
import { keepingFocus, listenForKeys } from "../common/keys.js";
import { Link } from "../common/link.js";
import { Explorer } from "../explore/explorer.js";
import { CLOSEST } from "../explore/finder.js";
import { asBits } from "../explore/packing.js";
import { Belief } from "./belief.js";
import { COLOURINGS } from "./colours.js";
import { Fields } from "./fields.js";
import { Finding } from "./finding.js";
import { Examples } from "./examples.js";
import { Layers } from "./layers.js";
import { Listening } from "./listening.js";
import { PointMap } from "./map.js";
import { Proof } from "./proof.js";
import { Sample } from "./sample.js";
import { Sheet } from "./sheet.js";
import { Status } from "./status.js";
import { subjectView } from "./subject.js";
import { cornerView, toolbarView } from "./toolbar.js";
import { Tooltip } from "./tooltip.js";
import { Turns } from "./turns.js";
import { Welcome } from "./welcome.js";

/**
 * Each is made once, as `new Feature(tab)`, and puts its elements into `tab.parts`. Its
 * `update(scene)` follows every scene and turn, and its `acted(event)`, if any, every action.
 */
const FEATURES = [Explorer, Status, Examples, Proof, Finding, Sample, Welcome, Fields, Listening];

const PARTS = ["strip", "stage", "legend", "notices", "subject", "below", "status"];

export default class LabelTab {
  #ended = new AbortController();
  #stock = new Layers();
  #colouring = "class";
  #features = [];
  sheet = new Sheet(sessionStorage);
  #host;

  /** `host` has ask(name, request), a promise of the reply, and may have a `keyboard` element. */
  constructor(root, send, host) {
    this.root = root;
    this.send = send;
    this.#host = host;
    this.inNotebook = Boolean(host.keyboard);
  }

  update(scene) {
    if (!this.link) this.#start(scene);
    const { link, turns } = this;
    // The layers come first: a scene that cannot be drawn must not count as seen.
    if (!this.#stock.receive(scene)) return link.call();
    const refused = link.receive(scene);
    const before = this.scene ?? scene;
    this.scene = scene;
    for (const field of scene.fields) field.classes ??= scene.classes;
    // A grid or a split holds the classes of the view that it was opened in.
    if (JSON.stringify(before.view) !== JSON.stringify(scene.view) && turns.subject?.board)
      turns.dismiss();
    this.layers = this.#stock.latest;
    if (refused || (link.outbox.empty && scene.last.sender !== link.outbox.sender)) turns.forget();
    if (before.points !== scene.points) this.#renumber(before.additions);
    this.parts.tab.classList.toggle("roomy", this.layers.roomy);
    this.#showMap();
    const questions = this.layers.questions.filter(({ row }) => !scene.answered.includes(row));
    turns.slow = scene.slow;
    turns.offer(questions, !scene.behind);
    this.showPanel();
    // If a spare is on screen, the server is preparing for an answer that will not come.
    if (link.idle && ![null, this.told, questions[0]?.row].includes(this.#showing)) link.call();
  }

  /** Ask for a scene. The first is needed before anything is drawn. */
  refresh() {
    if (this.link) this.link.call();
    else this.send({});
  }

  /** A message got no scene. The error's `cause` is the HTTP status, if there was one. */
  failed(error) {
    if (this.link) this.link.failure = error;
    else this.root.textContent = error.message;
  }

  destroy() {
    this.#ended.abort();
    this.map?.viewport.destroy();
  }

  /** A promise of the reply of that name in replies.py. */
  ask(name, request) {
    return this.#host.ask(name, { points: this.scene.points, ...request });
  }

  /** Make a subject, or the promise of one, the next to be answered. */
  async pick(subject) {
    this.#tell({ type: "pick" });
    await this.turns.pick(subject).catch((error) => this.link.refuse(error.message));
    this.link.call();
  }

  /** Open the grid of the rows that exploring.py finds for the request. */
  explore(request) {
    this.#features.find((feature) => feature instanceof Explorer).open(request);
  }

  /** Answer the subject, and return true, false or NOTED. An answered one takes no more. */
  answer(event, patience) {
    const [{ subject, open }, { sheet }] = [this.turns, this];
    if (!open && subject) this.#flinch();
    if (!open) return false;
    if (subject.answer) return subject.answer(event);
    if (!sheet.ask) return false;
    const ticks = event.type === "label" && sheet.field.hasTags;
    const whole = ticks ? sheet.toggle(event) : sheet.take(event);
    if (!whole) {
      this.showPanel();
      return NOTED;
    }
    // What others said of the row shows only once it has spread.
    const { why, picked, row } = subject;
    const about = { why, picked, row, seen: this.scene.solved };
    this.post({ ...about, ...whole }, () => this.turns.answer(patience));
    return true;
  }

  /** Colour the map by a field, or by one of its tags. */
  showView(view) {
    sessionStorage.setItem(`sslviz-view-${this.scene.project}`, JSON.stringify(view));
    this.link.call();
  }

  /** The turn moves on before the server is called, so that it hears what is now on screen. */
  post(event, moveOn = () => this.turns.forget()) {
    this.link.post({ points: this.scene.points, ...this.scene.view, ...event });
    this.#tell(event);
    moveOn();
    this.link.call();
    for (const feature of this.#features) feature.update(this.scene);
  }

  /** Post an event that is about no one item, and wait for the question that it leads to. */
  postAndPause(event) {
    this.post(event, () => {
      this.turns.forget();
      this.turns.pause();
    });
  }

  /** Begin or cease to get an optional layer of layers.py. */
  want(layer, wanted) {
    this.#stock.wants[wanted ? "add" : "delete"](layer);
    this.#showMap();
    this.link.call();
  }

  classOf = (node) => this.scene.classes.find((each) => each.id + 1 === this.layers.numbers[node]);

  /** What keys and buttons do. A feature may add to it. @type {any} */
  on = {
    chosen: (choice) => this.answer({ type: "label", ...choice }),
    refused: (reason) => this.link.refuse(reason),
    skip: () => this.answer({ type: "skip" }),
    unlabel: () => this.answer({ type: "unlabel" }),
    accept: () => {
      if (this.turns.subject?.accept) return this.turns.subject.accept();
      return this.sheet.field?.hasTags
        ? this.answer(this.sheet.tagsAnswer)
        : this.answering.accept();
    },
    previous: () => this.turns.subject?.previous?.(),
    undo: () => {
      if (this.turns.open && this.sheet.back()) this.showPanel();
      else this.post({ type: "undo" }, () => this.turns.back());
    },
    redo: () => {
      this.turns.forget();
      this.post({ type: "redo" }, () => this.turns.subject?.undone || this.turns.pause());
    },
    dismiss: () => {
      this.#tell({ type: "dismiss" });
      if (!this.turns.open || !this.turns.subject.reason) this.turns.dismiss();
    },
    picked: (node) =>
      this.pick(
        this.ask("card", { node }).then((card) => ({
          ...card,
          why: "click",
          picked: true,
          moment: this.scene.moment,
        })),
      ),
    lassoed: ({ nodes }) => nodes.length && this.explore({ lasso: asBits(nodes) }),
    like: (row) => this.explore({ like: row, count: CLOSEST }),
    names: (shown) => this.map.showNames(shown),
    hovered: (node, x, y) => this.tooltip.point(this.map.viewport.dragging ? -1 : node, x, y),
    tool: (name) => this.map.viewport.use(name),
    fit: () => this.map.fit(),
    picture: () => element("a", { href: this.map.asPicture(), download: "map.png" }).click(),
    edges: (shown) => this.want("edges", shown),
    colouring: (name) => {
      this.#colouring = name;
      this.want("values", name === "value");
    },
    newMap: () => {
      this.layout = null;
      this.#showMap();
      this.showPanel();
    },
  };

  showPanel() {
    const { parts, scene } = this;
    const { subject, open } = this.turns;
    const { sheet } = this;
    sheet.follow(subject, open, scene);
    const { ask, field } = sheet;
    const look = JSON.stringify([ask?.pieces, field?.question, field?.instructions]);
    if (subject !== this.shown || (look !== this.look && !subject?.view))
      fill(parts.subject, subjectView(subject, sheet, this.on));
    this.shown = subject;
    this.look = look;
    Object.assign(parts.subject.dataset, {
      row: subject?.row ?? "",
      answered: Boolean(subject) && !open,
    });
    const [classes, ticked] = [
      field?.classes ?? scene.classes,
      field?.hasTags ? sheet.ticked : null,
    ];
    this.answering.show(classes, this.belief.likeliest, subject, {
      field: ask?.field ?? JSON.stringify(scene.view),
      ticked,
    });
    this.belief.show();
    this.belief.renew();
    this.skip.disabled = !subject;
    this.map.mark(subject?.blind || subject?.unplaced ? null : subject);
    for (const feature of this.#features) feature.update(scene);
  }

  #start({ project }) {
    const { signal } = this.#ended;
    this.link = new Link(project, this.send, () => ({
      has: { ...this.#stock.has },
      wants: [...this.#stock.wants],
      view: JSON.parse(sessionStorage.getItem(`sslviz-view-${project}`)),
      showing: (this.told = this.#showing),
    }));
    this.turns = new Turns(this.link.outbox, () => this.showPanel());
    this.answering = new Answering(this.on);
    this.belief = new Belief(this);
    this.tooltip = new Tooltip((node) => this.ask("card", { node }), this.classOf);
    this.map = new PointMap(this.on);
    this.#build();
    this.#features = FEATURES.map((Feature) => new Feature(this));
    listenForKeys(this.on, this.answering, signal, this.#host.keyboard);
    this.link.keepInTouch(signal, () => this.#pause);
    if (sessionStorage.getItem(`sslviz-view-${project}`)) queueMicrotask(() => this.link.call());
  }

  #build() {
    const parts = Object.fromEntries(PARTS.map((name) => [name, element(`div.${name}`)]));
    this.parts = parts;
    this.skip = command("Skip", "Space", this.on.skip);
    const { chooser } = this.answering;
    chooser.box.parentElement.after(this.skip);
    parts.toolbar = toolbarView(this.on);
    parts.stage.append(
      this.map.root,
      cornerView(this.on),
      parts.notices,
      parts.legend,
      this.tooltip.root,
    );
    const choices = element("div.choices", {}, this.belief.root, chooser.root, parts.below);
    parts.tab = element(
      "div.sslviz-asking.sslviz-tab",
      keepingFocus,
      parts.strip,
      element("section.left", {}, parts.toolbar, parts.stage),
      element("section.panel", {}, parts.subject, choices),
      parts.status,
      this.link.alerts,
    );
    fill(this.root, parts.tab);
  }

  /** How long to leave the server alone, in ms. A scene may name a `poll` of its own. */
  get #pause() {
    const { behind, working, refitting, drawing, waiting, poll } = this.scene ?? {};
    return behind || working ? 100 : refitting || drawing || waiting ? 500 : (poll ?? Infinity);
  }

  /** The nodes are others now. If the rows are not, the item on screen stays to be answered. */
  async #renumber(additions) {
    const { subject, open } = this.turns;
    this.turns.forget();
    if (!open || subject.row === undefined || `${additions}` !== `${this.scene.additions}`)
      return this.turns.pause();
    Object.assign(subject, { node: undefined, neighbours: [], unplaced: true });
    const card = await this.ask("card", { row: subject.row }).catch(() => null);
    if (card) Object.assign(subject, card, { asks: subject.asks, unplaced: false });
    this.showPanel();
  }

  get #showing() {
    return this.turns.open ? (this.turns.subject.row ?? null) : null;
  }

  #tell(event) {
    for (const feature of this.#features) feature.acted?.(event);
  }

  #flinch() {
    this.parts.subject.animate({ translate: ["0", "-4px", "4px", "0"] }, 160);
  }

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
      edges: this.#stock.wants.has("edges") ? edges : null,
    };
    const classes = [...this.scene.classes, ...this.scene.gone];
    this.map.show(shown, { ...this.scene, classes }, this.#colouring);
    const { legend, ofTags = legend } = COLOURINGS[this.#colouring];
    fill(this.parts.legend, this.scene.view.hasTags ? ofTags : legend);
  }
}
