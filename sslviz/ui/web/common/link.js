// The browser's half of exchange.py: events go out until a scene acknowledges or refuses them.

import { counted, element, fill } from "./dom.js";
import { Outbox } from "./outbox.js";

const FORBIDDEN = 403;
const BEAT = 100; // ms
const RETRY = 2000;
const SILENT = 10000;
const READING = 4000; // A refusal stays at least this long, however fast the next keys come.

export class Link {
  /** Says what went wrong. As a popover it lies above Streamlit's box about a lost connection. */
  alerts = element("div.alerts", { popover: "manual" });
  /** The error of the latest message, if it got no scene. */
  failure = null;
  #send;
  #extras;
  #scene;
  #ticket = Math.random();
  #sentAt = 0;
  #waitingSince = null;
  #refusal = null;
  #refusedAt = 0;

  /** `name` tells outboxes apart. `extras()` gives what else each message is to say. */
  constructor(name, send, extras = () => ({})) {
    this.outbox = new Outbox(name, sessionStorage);
    this.#send = send;
    this.#extras = extras;
  }

  /** Whether the latest message has had its reply. */
  get idle() {
    return this.#waitingSince === null;
  }

  /** Note an event about what is on screen. It leaves with the next `call`. */
  post(event) {
    const { project, position } = this.#scene;
    this.outbox.add({ project, seen: position, ...event });
    if (performance.now() - this.#refusedAt > READING) this.refuse(null);
  }

  call() {
    this.#sentAt = performance.now();
    this.#waitingSince ??= this.#sentAt;
    this.#send({ ticket: ++this.#ticket, events: this.outbox.events.slice(), ...this.#extras() });
  }

  /** Says whether an event was refused. */
  receive(scene) {
    this.#scene = scene;
    this.failure = null;
    const reasons = this.outbox.settle(scene);
    this.#waitingSince =
      scene.ticket === this.#ticket || this.outbox.empty ? null : performance.now();
    if (reasons.length) this.refuse(reasons.join(" "));
    this.#showAlerts();
    return reasons.length > 0;
  }

  /** Tell the person why nothing happened, or with null, stop telling. */
  refuse(reason) {
    [this.#refusal, this.#refusedAt] = [reason, performance.now()];
    this.#showAlerts();
  }

  /** Until `signal`, send again what is unacknowledged, and ask for news every `pause()` ms. */
  keepInTouch(signal, pause = () => Infinity) {
    const timer = setInterval(() => {
      const due = this.idle && this.outbox.empty ? pause() : RETRY;
      if (performance.now() - this.#sentAt > due) this.call();
      this.#showAlerts();
    }, BEAT);
    signal.addEventListener("abort", () => clearInterval(timer));
    // Another tab may have changed the project meanwhile.
    addEventListener("focus", () => this.call(), { signal });
  }

  #showAlerts() {
    const { unsaved, problem } = this.#scene;
    const waiting = this.outbox.events.length;
    const silent = this.failure || (!this.idle && performance.now() - this.#waitingSince > SILENT);
    const denial = this.failure?.cause === FORBIDDEN ? this.failure.message : null;
    const trouble = unsaved ?? (silent && "The app is not answering.");
    const kept = waiting ? `Not saved: ${counted(waiting, "action")}. ` : "";
    const lasting = trouble ? `${kept}${trouble} Keep this tab open: it is trying again.` : problem;
    const texts = [...new Set([denial ?? lasting, this.#refusal])].filter(Boolean);
    if (texts.join() === (this.said ?? "") || !this.alerts.isConnected) return;
    this.said = texts.join();
    const close = element("button.quiet", { onclick: () => this.refuse(null) }, "Close");
    const alert = (text) =>
      element("p.notice.alert", { role: "alert" }, text, text === this.#refusal && close);
    fill(this.alerts, texts.map(alert));
    this.alerts.togglePopover(texts.length > 0);
  }
}
