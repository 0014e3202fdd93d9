import assert from "node:assert/strict";
import test from "node:test";
import { Outbox } from "../../sslviz/ui/web/common/outbox.js";

function tabStorage() {
  const stored = new Map();
  return { getItem: (key) => stored.get(key) ?? null, setItem: (key, to) => stored.set(key, to) };
}

const rows = (outbox) => outbox.events.map(({ row }) => row);

test("events stay, in order, until they are acknowledged", () => {
  const outbox = new Outbox("p", tabStorage());
  for (const row of [7, 8, 9]) outbox.add({ type: "label", row });
  outbox.settle({ acknowledged: { other: 9 }, refusals: [] });
  assert.deepEqual(rows(outbox), [7, 8, 9]);
  outbox.settle({ acknowledged: { [outbox.sender]: 2 }, refusals: [] });
  assert.deepEqual(rows(outbox), [9]);
});

test("a refresh finds its project's events, and sends new ones under another name", () => {
  const storage = tabStorage();
  const before = new Outbox("p", storage);
  before.add({ type: "label", row: 1 });
  const after = new Outbox("p", storage);
  after.add({ type: "label", row: 2 });
  assert.ok(new Outbox("q", storage).empty);
  after.settle({ acknowledged: { [before.sender]: 1 }, refusals: [] });
  assert.deepEqual(rows(after), [2]);
});

test("a refusal is told once", () => {
  const outbox = new Outbox("p", tabStorage());
  outbox.add({ type: "label", row: 1 });
  const { sender } = outbox;
  const refusals = [{ sender, sequence: 1, message: "No." }];
  assert.deepEqual(outbox.settle({ acknowledged: { [sender]: 1 }, refusals }), ["No."]);
  assert.deepEqual(outbox.settle({ acknowledged: { [sender]: 1 }, refusals }), []);
});

test("an undo names the event before it only while that may yet be refused", () => {
  const outbox = new Outbox("p", tabStorage());
  outbox.add({ type: "label", row: 1 });
  outbox.add({ type: "undo" });
  assert.equal(outbox.events[1].after, 1);
  outbox.settle({ acknowledged: { [outbox.sender]: 2 }, refusals: [] });
  outbox.add({ type: "undo" });
  assert.equal(outbox.events[0].after, undefined);
});

test("full storage loses no event", () => {
  const outbox = new Outbox("p", { getItem: () => null, setItem: () => assert.fail("full") });
  outbox.add({ type: "label", row: 1 });
  assert.deepEqual(rows(outbox), [1]);
});

test("large events leave in order, in messages that the server takes", () => {
  const outbox = new Outbox("p", tabStorage());
  const bits = "A".repeat(3 * 833_336);
  for (const event of [{ row: 1 }, { row: 2, bits }, { row: 3, bits }, { row: 4 }])
    outbox.add(event);
  assert.deepEqual(rows({ events: outbox.batch() }), [1, 2]);
  outbox.settle({ acknowledged: { [outbox.sender]: 2 }, refusals: [] });
  assert.deepEqual(rows({ events: outbox.batch() }), [3, 4]);
});
