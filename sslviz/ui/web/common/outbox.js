// Events wait here, and in the tab's storage, until the server has dealt with them.

export class Outbox {
  // A duplicated tab inherits the storage, so the sender of new events must not come from it.
  sender = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  #sequence = 0;
  #key;
  #storage;

  /** @param {Pick<Storage, "getItem" | "setItem">} storage */
  constructor(name, storage) {
    this.#key = `sslviz-events-${name}`;
    this.#storage = storage;
    this.events = JSON.parse(storage.getItem(this.#key) ?? "[]");
  }

  get empty() {
    return this.events.length === 0;
  }

  add(event) {
    const { sender } = this;
    const last = this.events.at(-1);
    // An undo is meant for the event before it. If that is refused, so is the undo.
    const after = event.type === "undo" && last?.sender === sender ? { after: last.sequence } : {};
    this.events.push({ ...event, ...after, sender, sequence: ++this.#sequence });
    this.#store();
  }

  /** Takes the receipt of an `Inbox`, and gives the reasons for the refusals that are news. */
  settle({ acknowledged, refusals }) {
    const waiting = ({ sender, sequence }) =>
      this.events.some((event) => event.sender === sender && event.sequence === sequence);
    const reasons = refusals.filter(waiting).map(({ message }) => message);
    this.events = this.events.filter((event) => event.sequence > (acknowledged[event.sender] ?? 0));
    this.#store();
    return [...new Set(reasons)];
  }

  #store() {
    try {
      this.#storage.setItem(this.#key, JSON.stringify(this.events));
    } catch {
      // Storage is full. The events are still sent; they just would not outlive a refresh.
    }
  }
}
