// Play, step and reset. All the frames are here already, so none waits for the server.

import { element } from "../common/dom.js";

const FILM = 7000; // Milliseconds, unless a frame would then be too brief or too long.
const [BRIEFEST, LONGEST] = [160, 800];

export class Player {
  /** `onRest` hears where it came to rest: a frame, or null for the one that a lesson opens on. */
  constructor(onFrame, onRest) {
    this.onFrame = onFrame;
    this.onRest = onRest;
    const button = (kind, words, onclick) => element(kind, { onclick }, words);
    this.toggle = button("button.primary", "Play", () => this.#toggle());
    this.slider = element("input", {
      type: "range",
      ariaLabel: "Frame",
      oninput: () => this.#jump(this.slider.valueAsNumber),
      onchange: () => this.#rest(this.frame),
    });
    this.controls = [
      this.toggle,
      button("button", "Step", () => this.#rest((this.frame + 1) % this.captions.length)),
      button("button", "Reset", () => this.#rest(0)),
      this.slider,
    ];
    this.caption = element("span.caption");
    this.node = element("div.bar", {}, this.controls, this.caption);
  }

  load({ captions, opening, step }) {
    this.captions = captions;
    this.opening = opening;
    this.last = captions.length - 1;
    this.slider.max = this.last;
    for (const control of this.controls) control.hidden = this.last === 0;
    this.halt();
    this.follow(step);
  }

  /** Go to the step that the address names. */
  follow(step) {
    if (!this.request) this.#jump(Math.min(step ?? this.opening, this.last));
  }

  halt() {
    cancelAnimationFrame(this.request);
    this.request = null;
    this.toggle.textContent = "Play";
  }

  #toggle() {
    if (this.request) return this.#rest(this.frame);
    const first = this.frame === this.last ? 0 : this.frame;
    const pace = Math.min(Math.max(FILM / this.last, BRIEFEST), LONGEST);
    let began;
    const tick = (now) => {
      const time = first + (now - (began ??= now)) / pace;
      if (time >= this.last) return this.#rest(this.last);
      this.#show(Math.floor(time), time % 1);
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
    this.toggle.textContent = "Pause";
  }

  #rest(frame) {
    this.#jump(frame);
    this.onRest(frame === this.opening ? null : frame);
  }

  #jump(frame) {
    this.halt();
    this.#show(frame, 0);
  }

  /** `phase` is how far it is on the way to the next frame, from 0 to 1. */
  #show(frame, phase) {
    this.frame = frame;
    this.phase = phase;
    this.slider.value = frame;
    this.caption.textContent = this.captions[frame];
    this.onFrame();
  }
}
