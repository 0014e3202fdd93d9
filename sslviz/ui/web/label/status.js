// This module shows the counts of labels, the latest action, and whether it is saved.

import { command, counted, element, fill, once } from "../common/dom.js";

const ON_A_SAMPLE =
  "The map shows some of the rows while the rest are prepared. Your answers will count for all.";
const REOPENING =
  "This is the map as you left it. You can answer now, and it will catch up shortly.";
const TEXTBOOK =
  "The rule Plain is on. It ignores class names and guesses, and is often far less accurate. Settings changes it.";

export class Status {
  #tab;
  #noticesText;
  #tally = element("span.tally");
  #carriedBy = element("span.carried.faint");
  #lastAction = element("span.last", { role: "status" });

  constructor(tab) {
    this.#tab = tab;
    this.undo = command("Undo", "Ctrl Z", tab.on.undo);
    this.redo = command("Redo", "Ctrl Y", tab.on.redo);
    tab.parts.status.append(
      this.#tally,
      this.#carriedBy,
      this.#lastAction,
      this.undo,
      this.redo,
      tab.link.saveStatus,
    );
  }

  update(scene) {
    const { rows, given, partly, unreached, waiting, skipped, last, undo, redo, behind } = scene;
    const predicted = rows - given - partly - unreached - waiting;
    const counts = {
      given,
      "partly given": partly,
      predicted,
      "with no prediction": unreached,
      waiting,
      skipped,
    };
    const tally = Object.entries(counts)
      .filter(([name, count]) => count || name === "given")
      .map(([name, count]) => `${count.toLocaleString("en")} ${name}`);
    this.#tally.textContent = tally.join(" · ");
    Object.assign(this.#carriedBy, { textContent: scene.carriedBy, title: scene.carriedBy });
    const effect = behind
      ? element("span.behind", {}, "The map is catching up…")
      : last.changed !== null &&
        element("b.change", {}, `${counted(last.changed, "prediction")} changed`);
    fill(this.#lastAction, last.text && element("span", { title: last.text }, last.text), effect);
    Object.assign(this.undo, {
      disabled: !undo && !this.#tab.sheet.isBegun,
      title: undo ? `Takes back: ${undo}` : "",
    });
    Object.assign(this.redo, { disabled: !redo, title: redo ? `Brings back: ${redo}` : "" });
    this.#showNotices(scene);
  }

  #showNotices(scene) {
    const { on, parts, heldBack } = this.#tab;
    const notice = (kind, text, button) =>
      element(`p.notice.${kind}`, { role: kind }, element("span", {}, text), button);
    const button = (text, act) => element("button.quiet", { onclick: once(act) }, text);
    const notices = [
      scene.mapProblem && notice("alert", `The map could not be finished. ${scene.mapProblem}`),
      scene.warning && notice("alert", scene.warning),
      scene.isTextbook && notice("status", TEXTBOOK),
      scene.waiting && notice("status", ON_A_SAMPLE),
      scene.reopening && notice("status", REOPENING),
      scene.drawing && notice("status", "A better map is being drawn. You can label meanwhile."),
      heldBack && notice("status", "The better map is ready.", button("Show it", on.newMap)),
    ].filter(Boolean);
    const text = notices.map((each) => each.textContent).join();
    // Replacing a button between the press and the release would swallow the click.
    if (text !== this.#noticesText) fill(parts.notices, notices);
    this.#noticesText = text;
  }
}
