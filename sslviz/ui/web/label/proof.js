// The line that says how a goal of accuracy or of shares stands. Without such a goal it is not there.

import { element, fill, once } from "../common/dom.js";

// Only the next check brings the proof nearer, so it is worth a longer wait than a question is.
const CHECK_WAIT = 3000;

/** By stage, what stands in for a question when the goal has none to ask. */
const PAUSES = {
  proved: ["Proved", "You can export the labels now. The Review page has a report on the proof."],
  stale: ["Nothing to ask", "Undo the change, or renew the proof above."],
  blocked: ["Nothing to ask", "Answer the rows that count as wrong, or choose a lower goal."],
};

const REMEDIES = { renew: "Renew", unskip: "Ask about them again" };

export class Proof {
  root = element("div.proof", { hidden: true, role: "status" });
  #tab;
  #shown;
  #usualPatience;

  constructor(tab) {
    this.#tab = tab;
    this.#usualPatience = tab.turns.patience;
    tab.parts.strip.append(this.root);
  }

  update() {
    const { layers, parts, turns } = this.#tab;
    const proof = layers.goal?.curve ? null : layers.goal;
    turns.patience = layers.goal?.stage === "checking" ? CHECK_WAIT : this.#usualPatience;
    const pause = !turns.subject && (proof?.ending ?? PAUSES[proof?.stage]);
    if (pause) fill(parts.subject, element("h2", {}, pause[0]), element("p", {}, pause[1]));
    const said = JSON.stringify(proof);
    // Replacing a button between the press and the release would swallow the click.
    if (said === this.#shown) return;
    this.#shown = said;
    this.root.hidden = !proof;
    if (!proof) return;
    const { title, stage, headline, note, remedy, field, of } = proof;
    this.root.dataset.stage = stage;
    fill(
      this.root,
      of && element("span.faint", {}, of),
      element("b", {}, stage === "proved" ? `✓ ${headline}` : title),
      stage !== "proved" && element("span", {}, headline),
      note && element("span.note", { title: note }, note),
      remedy &&
        this.#tab.scene.owner &&
        element(
          "button.quiet",
          { onclick: once(() => this.#tab.postAndPause({ type: remedy, field })) },
          REMEDIES[remedy],
        ),
    );
  }
}
