// Which item is on screen. It changes only when the person acts, so a key cannot miss its item.
//
// The best next question depends on the last answer, so an answered item stays until the server
// has chosen. If that is late, a spare takes its place.

/** In ms. A key that bounces still meets the answered item. */
const BLINK = 30;

export class Turns {
  /** A card, or a grid or split of ../explore/. Null when there is nothing left to ask. */
  subject = null;
  /** Whether the subject takes an answer. If not, it stays only for want of another. */
  open = false;
  /** How long to wait for the best question, in ms. */
  patience = 400;
  /** Whether the best question is known to come too late, so that a spare need not wait. */
  slow = false;
  #offered = [];
  #best = false;
  #sparesWillDo = true;
  #picking = null;
  #trail = [];
  #timer;
  #outbox;
  #changed;

  constructor(outbox, changed) {
    this.#outbox = outbox;
    this.#changed = changed;
  }

  show(subject) {
    clearTimeout(this.#timer);
    [this.subject, this.open, this.#picking] = [subject, subject !== null, null];
    this.#changed();
  }

  /** The server's questions. They are the `best` unless the labels have yet to spread. */
  offer(questions, best) {
    [this.#offered, this.#best] = [questions, best];
    if (this.open || this.#picking) return;
    if (this.#outbox.empty && best) this.show(questions[0] ?? null);
    else if (this.#sparesWillDo && (this.#outbox.empty || this.#timer === undefined))
      this.#showSpare();
  }

  /** An event about the subject is in the outbox. */
  answer(patience = this.patience) {
    this.#trail.push(this.subject);
    this.open = false;
    this.#sparesWillDo = patience < Infinity;
    this.#changed();
    clearTimeout(this.#timer);
    if (this.#sparesWillDo)
      this.#timer = setTimeout(() => this.#showSpare(), this.slow ? BLINK : patience);
  }

  /** Show a subject that is still on its way. Until then no key counts, not even for the old. */
  async pick(coming) {
    const { subject, open } = this;
    clearTimeout(this.#timer);
    [this.open, this.#picking] = [false, coming];
    this.#changed();
    try {
      const picked = await coming;
      if (this.#picking === coming) this.show(picked);
    } catch (error) {
      if (this.#picking !== coming) return;
      if (open) this.show(subject);
      else this.dismiss();
      throw error;
    }
  }

  /** Go back to the question, from an item or a group that the person picked. */
  dismiss() {
    [this.open, this.#picking, this.#timer, this.#sparesWillDo] = [false, null, undefined, true];
    this.#changed();
    this.offer(this.#offered, this.#best);
  }

  /** An undo is in the outbox, so what was answered last comes back. */
  back() {
    if (this.open && this.subject.undone) this.subject.undone();
    else if (this.#trail.length) this.show(this.#trail.pop());
    else this.pause();
  }

  /** An event that is about no item is in the outbox, and may call for another question. */
  pause() {
    clearTimeout(this.#timer);
    [this.open, this.#picking, this.#sparesWillDo] = [false, null, false];
    this.#changed();
  }

  /** Something else is now the latest action, so undo no longer leads to the last answer. */
  forget() {
    this.#trail = [];
  }

  #showSpare() {
    this.#timer = undefined;
    const taken = new Set(this.#outbox.events.map((event) => event.row));
    const spare = this.#offered.find((card) => !taken.has(card.row));
    if (spare) this.show(spare);
  }
}
