// A question's clip plays as soon as it is on screen, and again on a key.

import { Listener, stop } from "../common/sound.js";

export class Listening {
  #tab;
  #listener;

  constructor(tab) {
    this.#tab = tab;
    this.#listener = new Listener(tab.parts.subject);
    tab.on.replay = this.#listener.replay;
  }

  update() {
    this.#listener.update(this.#tab.shown);
  }

  acted({ type }) {
    if (type === "dismiss") stop();
  }
}
