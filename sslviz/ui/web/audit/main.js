// An audit's questions, one at a time, with the keys of the Label page.

import { Answering } from "../common/answering.js";
import { command, element, fill } from "../common/dom.js";
import { itemView } from "../common/item.js";
import { keepingFocus, listenForKeys } from "../common/keys.js";
import { Link } from "../common/link.js";
import { preload } from "../common/media.js";
import { Listener } from "../common/sound.js";

export default class Audit {
  #ended = new AbortController();
  /** Every item seen, by row, so that undo can bring one back at once. */
  #cards = new Map();

  constructor(root, send) {
    this.root = root;
    this.send = send;
  }

  update(scene) {
    if (!this.link) this.#start(scene);
    this.scene = scene;
    this.link.receive(scene);
    for (const card of scene.questions) this.#cards.set(card.row, card);
    preload(scene.questions);
    this.answering.show(scene.classes);
    this.#show();
  }

  destroy() {
    this.#ended.abort();
  }

  #start({ project, audit }) {
    const on = {
      chosen: (choice) => this.#post({ type: "label", row: this.shown?.row, ...choice }),
      refused: (reason) => this.link.refuse(reason),
      skip: () => this.#post({ type: "skip", row: this.shown?.row }),
      undo: () => this.#post({ type: "undo", row: this.answered.at(-1) }),
      replay: () => this.listener.replay(),
    };
    this.link = new Link(`${project}-${audit}`, this.send);
    this.answering = new Answering(on);
    this.subject = element("div.subject");
    this.listener = new Listener(this.subject);
    this.status = element("div.status");
    this.instructions = element("div.instructions.faint", { dir: "auto" });
    this.undo = command("Undo", "Ctrl Z", on.undo);
    const commands = element(
      "div.commands",
      {},
      command("Cannot tell", "Space", on.skip),
      this.undo,
    );
    const parts = [
      this.status,
      this.instructions,
      this.subject,
      this.answering.chooser.root,
      commands,
      this.link.alerts,
    ];
    this.root.append(element("div.sslviz-asking.sslviz-audit", keepingFocus, parts));
    listenForKeys(on, this.answering, this.#ended.signal);
    this.link.keepInTouch(this.#ended.signal);
  }

  #post(event) {
    if (event.row === undefined) return false;
    this.link.post({ ...event, why: "audit" });
    this.#show();
    this.link.call();
    return true;
  }

  /** The server's state, with the events that it has not yet seen played on top. */
  #show() {
    const { field, questions, total } = this.scene;
    const { outbox } = this.link;
    let [waiting, answered] = [questions.map(({ row }) => row), this.scene.answered];
    // Another tab may have answered the item on screen. It stays, or its key would hit the next.
    if (this.shown) waiting = [...new Set([this.shown.row, ...waiting])];
    for (const { type, row } of outbox.events) {
      [waiting, answered] = [waiting, answered].map((rows) => rows.filter((each) => each !== row));
      if (type === "undo") waiting.unshift(row);
      else answered.push(row);
    }
    this.answered = answered;
    const card = this.#cards.get(waiting[0]);
    if (card?.row !== this.shown?.row) fill(this.subject, card ? itemView(card) : null);
    this.shown = card;
    this.listener.update(card?.row);
    this.subject.dataset.row = card?.row ?? "";
    this.undo.disabled = answered.length === 0;
    const place = `${Math.min(answered.length + 1, total)} of ${total}`;
    this.instructions.textContent = field.instructions;
    this.instructions.hidden = !field.instructions;
    fill(
      this.status,
      element("h2", { dir: "auto" }, `${field.question} ${place}`),
      element("progress", { value: answered.length, max: total }),
      this.link.saveStatus,
    );
  }
}
