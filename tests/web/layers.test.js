import assert from "node:assert/strict";
import test from "node:test";
import { Layers } from "../../sslviz/ui/web/label/layers.js";

const whole = (version, ...all) => ({ versions: { x: version }, "x.all": Uint8Array.from(all) });
const changes = (base, version, at, to) => ({
  versions: { x: version },
  "x.base": base,
  "x.at": at,
  "x.to": to,
});

test("changes apply to the version that they were made against", () => {
  const layers = new Layers();
  layers.receive(whole("1", 5, 5, 5));
  layers.receive(changes("1", "2", [0], [6]));
  layers.receive(changes("1", "3", [2], [7]));
  assert.deepEqual([[...layers.latest.x], layers.has], [[5, 5, 7], { x: "3" }]);
});

test("a layer that comes again is no news, and one that cannot be made is asked for whole", () => {
  const layers = new Layers();
  layers.receive(whole("1", 5));
  const first = layers.latest.x;
  layers.receive(whole("1", 5));
  assert.equal(layers.receive(changes("0", "2", [0], [6])), false);
  assert.equal(layers.latest.x, first);
  assert.deepEqual(layers.has, {});
});
