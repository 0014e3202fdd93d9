import assert from "node:assert/strict";
import test from "node:test";
import { Turns } from "../../sslviz/ui/web/label/turns.js";

const cards = (...rows) => rows.map((row) => ({ row }));

/** Turns on the first of the questions 1, 2 and 3, with a clock that the test moves. */
function begun({ mock }) {
  mock.timers.enable({ apis: ["setTimeout"] });
  const outbox = { events: [], empty: true };
  const turns = new Turns(outbox, () => {});
  turns.offer(cards(1, 2, 3), true);
  return {
    turns,
    open: () => (turns.open ? turns.subject.row : null),
    wait: (ms) => mock.timers.tick(ms),
    answer(patience) {
      Object.assign(outbox, { events: [...outbox.events, turns.subject], empty: false });
      turns.answer(patience);
    },
    acknowledge(questions, best) {
      Object.assign(outbox, { events: [], empty: true });
      turns.offer(questions, best);
    },
  };
}

test("an open item is never swapped, and an answered one waits for the best question", (t) => {
  const { turns, open, answer, acknowledge, wait } = begun(t);
  turns.offer(cards(5, 6), true);
  assert.equal(open(), 1);
  answer();
  turns.offer(cards(5, 6), true);
  assert.equal(open(), null);
  acknowledge(cards(8, 9), true);
  wait(10_000);
  assert.equal(open(), 8);
});

test("a late server leaves spares, each asked once, and then no open item", (t) => {
  const { turns, open, answer, wait } = begun(t);
  const seen = [1, 2, 3].map(() => {
    answer();
    wait(turns.patience);
    return open();
  });
  assert.deepEqual(seen, [2, 3, null]);
});

test("a server that is behind gives a spare at once, and never ends the work", (t) => {
  const { turns, open, answer, acknowledge } = begun(t);
  answer();
  acknowledge(cards(2, 3), false);
  assert.equal(open(), 2);
  answer();
  acknowledge([], false);
  assert.deepEqual([turns.subject.row, turns.open], [2, false]);
  turns.offer([], true);
  assert.equal(turns.subject, null);
});

test("endless patience takes no spare", (t) => {
  const { open, answer, acknowledge, wait } = begun(t);
  answer(Infinity);
  wait(10_000);
  acknowledge(cards(2, 3), false);
  assert.equal(open(), null);
  acknowledge(cards(7), true);
  assert.equal(open(), 7);
});

test("while a pick is fetched nothing is open, and only the last pick counts", async (t) => {
  const { turns, open } = begun(t);
  let arrive;
  const slow = turns.pick(new Promise((resolve) => (arrive = resolve)));
  turns.offer(cards(4), true);
  assert.equal(open(), null);
  await turns.pick(Promise.resolve({ row: 20 }));
  arrive({ row: 10 });
  await slow;
  assert.equal(open(), 20);
  turns.dismiss();
  assert.equal(open(), 4);
});

test("a pick that fails says so, and gives the old item back", async (t) => {
  const { turns, open } = begun(t);
  await assert.rejects(turns.pick(Promise.reject(Error("gone"))), /gone/);
  assert.equal(open(), 1);
});

test("undo goes back through the answered items, until something else was done", (t) => {
  const { turns, open, answer, acknowledge } = begun(t);
  for (const next of [5, 6]) {
    answer();
    acknowledge(cards(next), true);
  }
  turns.back();
  assert.equal(open(), 5);
  turns.forget();
  turns.back();
  assert.equal(open(), null);
});

test("a server that is known to be slow is not waited for, but a bouncing key is", (t) => {
  const { turns, open, answer, wait } = begun(t);
  turns.slow = true;
  answer();
  wait(10);
  assert.equal(open(), null);
  wait(40);
  assert.equal(open(), 2);
});
