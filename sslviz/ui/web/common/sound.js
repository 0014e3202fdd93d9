// This module draws a clip as its spectrogram with a button, and plays one clip at a time.

import { element } from "./dom.js";
import { locate } from "./media.js";

const BLOCKED =
  "Your browser plays sound only after a click or a key. Press the full stop to listen.";
const FAILED = "This clip cannot be played. Try again.";

/** This is the view that is playing, with its audio element. */
let current = null;

export function soundView({ address, seconds }, spectrogram) {
  if (!seconds) return element("div.sslviz-sound.none", {}, "No sound");
  const button = element("button.play", { ariaLabel: "Play or stop", title: "Play or stop" });
  const view = element(
    "div.sslviz-sound",
    { dataset: { address, seconds } },
    spectrogram,
    element("i.playhead"),
    button,
    element("span.length", {}, `${seconds.toFixed(1)} s`),
    element("span.problem", { role: "status" }),
  );
  button.onclick = (event) => {
    // A click beside the button may pick the item, or tick it.
    event.stopPropagation();
    if (current?.view === view) stop();
    else play(view);
  };
  return view;
}

/** Play a view's clip from a `share` of its length. It stops when the view leaves the page. */
export async function play(view, share = 0) {
  stop();
  const playing = { view, audio: new Audio() };
  const { audio } = playing;
  const [{ address, seconds }, problem] = [view.dataset, view.querySelector(".problem")];
  const follow = () => {
    if (current !== playing) return;
    if (!playing.view.isConnected || audio.ended) return stop();
    playing.view.style.setProperty("--played", `${audio.currentTime / seconds}`);
    playing.view.classList.toggle("playing", !audio.paused);
    requestAnimationFrame(follow);
  };
  const fail = (text) => {
    if (current !== playing) return;
    stop();
    problem.textContent = text;
  };
  current = playing;
  audio.onerror = () => fail(FAILED);
  try {
    const entry = locate(address);
    const url = entry.url ?? (await entry.located);
    if (current !== playing) return;
    Object.assign(audio, { src: url, currentTime: share * seconds });
    requestAnimationFrame(follow);
    await audio.play();
    problem.textContent = "";
  } catch (error) {
    fail(error.name === "NotAllowedError" ? BLOCKED : FAILED);
  }
}

export function stop() {
  if (!current) return;
  const { view, audio } = current;
  current = null;
  audio.pause();
  view.classList.remove("playing");
}

/** This plays the clip of the item in `subject` when that appears, and again on demand. */
export class Listener {
  #subject;
  #heard = null;

  constructor(subject) {
    this.#subject = subject;
  }

  /** Call this after drawing. The same `item`, drawn anew for its next field, plays on. */
  update(item) {
    const view = this.#view;
    if (item !== this.#heard) this.replay();
    else if (view && current?.view.dataset.address === view.dataset.address) current.view = view;
    this.#heard = item;
  }

  replay = () => this.#view && play(this.#view);

  get #view() {
    return this.#subject.querySelector(":scope > .sslviz-item > [data-address]");
  }
}
