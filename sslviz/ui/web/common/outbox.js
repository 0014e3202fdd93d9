// Events wait here, and in the tab's storage, until the server has dealt with them.

// The server takes 4 MB at once. The largest event, three sets of 5 million rows, has 2.5 MB.
const MOST_BATCH_BYTES = 3_000_000;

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

  /** Return the oldest events, as many as fit into one message. The others follow later. */
  batch() {
    let bytes = 0;
    const fits = (event) => (bytes += new Blob([JSON.stringify(event)]).size) <= MOST_BATCH_BYTES;
    return this.events.filter((event, place) => fits(event) || place === 0);
  }

  add(event) {
    const { sender } = this;
    const last = this.events.at(-1);
    // An undo is meant for the event before it. If that is refused, so is the undo.
    const after = event.type === "undo" && last?.sender === sender ? { after: last.sequence } : {};
    this.events.push({ ...event, ...after, sender, sequence: ++this.#sequence });
    this.#store();
  }

  /** Remove the events that an `Inbox` has dealt with, and return why any were refused. */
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
