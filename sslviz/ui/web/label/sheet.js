// The answers about the item on screen, field by field. They are sent together, as one step for undo.
// Until then they are a draft in the tab's storage, which outlives a refresh.

/** When only one tag is asked about, this is the ID of the class of the rows without it. */
const WITHOUT = -1;

export class Sheet {
  /** These are the answers so far, each an event for events.py. */
  answers = [];
  /** In a field of tags, these are ticked: the ID of a tag, or the name of a new one. */
  ticked = new Set();
  #subject = null;
  #project;
  #points;
  #fields = [];
  #isSent = false;
  /** For each thing done to this item, this puts the sheet back as it was before. */
  #trail = [];
  #storage;

  /** @param {Pick<Storage, "getItem" | "setItem">} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  /** Begin anew for another subject, or for one that undo has brought back. */
  follow(subject, open, { project, points, fields }) {
    const before = this.ask?.field;
    [this.#project, this.#points, this.#fields] = [project, points, fields];
    if (subject === this.#subject && !(open && this.#isSent) && before === this.ask?.field) return;
    [this.#subject, this.#isSent, this.answers, this.#trail] = [subject, false, [], []];
    this.#tickPredicted();
    const draft = JSON.parse(this.#storage.getItem(this.#key));
    if (draft?.about !== this.#about) return;
    this.#trail = draft.trail.map(([answers, ticked]) => [answers, new Set(ticked)]);
    [this.answers, this.ticked] = this.#trail.pop();
  }

  /** These are the subject's asks, but for those of a field that is gone. */
  get asks() {
    return (this.#subject?.asks ?? []).filter((ask) => this.fieldOf(ask));
  }

  get ask() {
    const { asks } = this;
    return asks[Math.min(this.answers.length, asks.length - 1)];
  }

  get field() {
    return this.ask && this.fieldOf(this.ask);
  }

  /** A field of which only one tag is asked has two classes: with it, and without. */
  fieldOf({ field: id, only = null }) {
    const field = this.#fields.find((each) => each.id === id);
    if (!field || only === null) return field;
    const tag = field.classes.find((each) => each.id === only);
    if (!tag) return undefined;
    const other = { id: WITHOUT, name: `not ${tag.name}`, description: "", colour: "#aab4be" };
    const classes = [
      { ...tag, key: "y" },
      { ...other, key: "n" },
    ];
    return { ...field, hasTags: false, question: `Does “${tag.name}” apply?`, classes };
  }

  /** Tick a tag or take its tick away. */
  toggle(choice) {
    const tag = choice.class ?? choice.name;
    this.#remember();
    if (!this.ticked.delete(tag)) this.ticked.add(tag);
    this.#store();
  }

  /** This answer decides the tags that are on offer. */
  get tagsAnswer() {
    const [ticked, about] = [[...this.ticked], this.field.classes.map(({ id }) => id)];
    const names = ticked.filter((tag) => typeof tag === "string");
    return { type: "tags", about, classes: about.filter((id) => this.ticked.has(id)), names };
  }

  /** Note the answer to the present ask. If that was the last, return the event of them all. */
  take(answer) {
    const { ask } = this;
    if (answer.type === "label" && ask.only !== null) {
      if (answer.class === undefined) return undefined;
      const classes = answer.class === WITHOUT ? [] : [ask.only];
      answer = { type: "tags", about: [ask.only], classes, names: [] };
    }
    this.#remember();
    // If undo brings the item back, it has these ticks.
    if (this.field.hasTags) ask.ticked = [...this.ticked];
    this.answers = [...this.answers, { ...answer, field: this.ask.field, tag: null }];
    this.#isSent = this.answers.length >= this.asks.length;
    if (!this.#isSent) this.#tickPredicted();
    this.#store();
    if (!this.#isSent) return undefined;
    return this.answers.length === 1 ? this.answers[0] : { type: "answers", answers: this.answers };
  }

  /** Take back the last thing that is not sent yet, and tell whether there was any. */
  back() {
    if (!this.isBegun) return false;
    [this.answers, this.ticked] = this.#trail.pop();
    this.#store();
    return true;
  }

  get isBegun() {
    return !this.#isSent && this.#trail.length > 0;
  }

  get #key() {
    return `sslviz-draft-${this.#project}`;
  }

  /** A draft fits only the same questions. A blind check must not get ticks that were predicted. */
  get #about() {
    const classes = (ask) => this.fieldOf(ask).classes.map(({ id }) => id);
    const asks = this.asks.map((ask) => [ask.field, ask.only, classes(ask)]);
    return JSON.stringify([this.#points, this.#subject?.row, Boolean(this.#subject?.blind), asks]);
  }

  #store() {
    const steps = [...this.#trail, [this.answers, this.ticked]];
    const trail = steps.map(([answers, ticked]) => [answers, [...ticked]]);
    const draft = this.isBegun ? { about: this.#about, trail } : null;
    this.#storage.setItem(this.#key, JSON.stringify(draft));
  }

  #remember() {
    this.#trail.push([this.answers, new Set(this.ticked)]);
  }

  /** Later predictions leave the ticks alone, so that Enter confirms what was read. */
  #tickPredicted() {
    this.ticked = new Set(this.ask?.ticked);
  }
}
