// This module sends events to exchange.py until a scene acknowledges or refuses them.

import { counted, element, fill } from "./dom.js";
import { Outbox } from "./outbox.js";

const DENIALS = [403, 409]; // With these statuses, the app's reply says what is wrong.
const TICK_MS = 100;
const RETRY_MS = 2000;
const SILENCE_MS = 10000;
const READING_MS = 4000; // A refusal stays at least this long, however fast the next keys come.

export class Link {
  /** This says what went wrong. A popover lies above Streamlit's box about a lost connection. */
  alerts = element("div.alerts", { popover: "manual" });
  /** This says whether every action is saved. */
  saveStatus = element("span.saved.faint");
  /** This is the error of the latest message, if it got no scene. */
  failure = null;
  #send;
  #extras;
  #scene;
  /** This is who opened the page. Its events stay theirs, whatever link is opened later. */
  #who;
  /** This says why the project cannot be used, if it cannot. */
  #problem = null;
  #ticket = Math.random();
  #sentAt = 0;
  #waitingSince = null;
  #refusal = null;
  #refusedAt = 0;
  #refusedForProblem = false;
  #alertsText = "";

  /** The `name` tells outboxes apart, and `extras()` returns each message's other fields. */
  constructor(name, send, extras = () => ({})) {
    this.outbox = new Outbox(name, sessionStorage);
    this.#send = send;
    this.#extras = extras;
  }

  /** Tell whether the latest message has had its reply. */
  get idle() {
    return this.#waitingSince === null;
  }

  /** Note an event about what is on screen. It leaves with the next `call`. */
  post(event) {
    const { project, position } = this.#scene;
    this.outbox.add({ project, who: this.#who, seen: position, ...event });
    if (performance.now() - this.#refusedAt > READING_MS) this.refuse(null);
    this.#show();
  }

  call() {
    this.#sentAt = performance.now();
    this.#waitingSince ??= this.#sentAt;
    this.#send({ ticket: ++this.#ticket, events: this.outbox.batch(), ...this.#extras() });
  }

  /** Take in a scene, and tell whether it refused an event. */
  receive(scene) {
    this.#scene = scene;
    this.#who ??= scene.who;
    // While the server is still working, it does not know whether the project can be used.
    this.#problem = scene.problem ?? (scene.working ? this.#problem : null);
    this.failure = null;
    const reasons = this.outbox.settle(scene);
    this.#waitingSince =
      scene.ticket === this.#ticket || this.outbox.empty ? null : performance.now();
    if (reasons.length) this.refuse(reasons.join(" "));
    this.#refusedForProblem ||= Boolean(this.#problem && this.#refusal);
    this.#show();
    return reasons.length > 0;
  }

  /** Tell the person why nothing happened, or with null, stop telling. */
  refuse(reason) {
    [this.#refusal, this.#refusedAt, this.#refusedForProblem] = [reason, performance.now(), false];
    this.#show();
  }

  /** Resend what is unacknowledged, and ask for news every `pause()` ms, until `signal`. */
  keepInTouch(signal, pause = () => Infinity) {
    const timer = setInterval(() => {
      const due = this.idle && this.outbox.empty ? pause() : RETRY_MS;
      if (performance.now() - this.#sentAt > due) this.call();
      this.#show();
    }, TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    // Another tab may have changed the project meanwhile.
    addEventListener("focus", () => this.call(), { signal });
  }

  #show() {
    const { unsaved, working } = this.#scene;
    const waiting = this.outbox.events.length;
    const silent =
      this.failure || (!this.idle && performance.now() - this.#waitingSince > SILENCE_MS);
    const denial = DENIALS.includes(this.failure?.cause) ? this.failure.message : this.#problem;
    const trouble = unsaved ?? (silent && "The app is not answering.");
    const kept = waiting ? `Not saved: ${counted(waiting, "action")}. ` : "";
    const retrying = trouble && `${kept}${trouble} Keep this tab open: it is trying again.`;
    const texts = denial && !unsaved ? [kept + denial] : [retrying, this.#refusal].filter(Boolean);
    const failed = denial || unsaved || this.#refusedForProblem || (this.#refusal && working);
    const status = failed ? "Not saved" : waiting ? `Saving ${waiting}…` : "Saved";
    if (status !== this.saveStatus.textContent) this.saveStatus.textContent = status;
    if (texts.join() === this.#alertsText || !this.alerts.isConnected) return;
    this.#alertsText = texts.join();
    const close = element("button.quiet", { onclick: () => this.refuse(null) }, "Close");
    const alert = (text) =>
      element("p.notice.alert", { role: "alert" }, text, text === this.#refusal && close);
    fill(this.alerts, texts.map(alert));
    this.alerts.togglePopover(texts.length > 0);
  }
}
