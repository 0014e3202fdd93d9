// The browser's half of layers.py: the bulky parts of a scene, which come only when they change.

const KEPT = 3;

export class Layers {
  /** @type {any} By name, each layer of the latest scene. An unchanged one is the same object. */
  latest = {};
  /** By name, the version of each of these. */
  has = {};
  /** The optional layers to ask for. */
  wants = new Set();
  #held = {};

  /** Says whether all of this scene's are here, as they are unless a message went missing. */
  receive(scene) {
    const found = Object.entries(scene.versions).map(([name, version]) => {
      const held = (this.#held[name] ??= new Map());
      const content = held.get(version) ?? contentOf(name, scene, held);
      if (content === undefined) delete this.has[name];
      else {
        held.delete(version);
        held.set(version, content);
        if (held.size > KEPT) held.delete(held.keys().next().value);
        this.has[name] = version;
      }
      return [name, content];
    });
    const whole = found.every(([, content]) => content !== undefined);
    if (whole) this.latest = Object.fromEntries(found);
    return whole;
  }
}

function contentOf(name, scene, held) {
  const [all, base, at, to] = ["all", "base", "at", "to"].map((part) => scene[`${name}.${part}`]);
  if (!held.has(base)) return all;
  const changed = held.get(base).slice();
  at.forEach((node, place) => (changed[node] = to[place]));
  return changed;
}
