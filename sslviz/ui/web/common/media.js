// This module fetches the pictures and sounds whose addresses are in the cards of media.py.

const KEPT = 300;
const PATIENCE_MS = 3000;

/** By project, these fetch an address where there is no route, and promise a Blob. */
const carriers = new Map();
/** By address, latest last, this holds `located`, the promise of a URL, and soon the `url`. */
const known = new Map();

/** Have `carry(address)` bring a project's media, as a notebook must. */
export function carryMedia(project, carry) {
  carriers.set(project, carry);
}

/** Return the entry of an address. Where the app has a route, its `url` is there at once. */
export function locate(address) {
  const entry = known.get(address) ?? newEntry(address);
  known.delete(address);
  known.set(address, entry);
  if (known.size > KEPT) {
    const [[oldest, { url }]] = known;
    known.delete(oldest);
    if (url) URL.revokeObjectURL(url);
  }
  return entry;
}

/** Promise that the pictures of all cards in `value` can be drawn at once, or are very late. */
export async function preload(value) {
  const coming = cardsIn(value).map(({ picture }) => {
    const entry = locate(picture);
    // The browser keeps a decoded picture for as long as an element holds it.
    entry.decoded ??= entry.located.then((src) => {
      entry.image = Object.assign(new Image(), { src });
      return entry.image.decode();
    });
    return entry.decoded.catch(() => known.delete(picture));
  });
  if (coming.length === 0) return;
  await Promise.race([Promise.all(coming), new Promise((end) => setTimeout(end, PATIENCE_MS))]);
}

function newEntry(address) {
  const carry = carriers.get(decodeURIComponent(address.split("/")[0]));
  if (!carry) {
    const url = isInline(address) ? address : new URL(`../../${address}`, import.meta.url).href;
    return { url, located: Promise.resolve(url) };
  }
  const entry = {};
  entry.located = carry(address).then((blob) => (entry.url = URL.createObjectURL(blob)));
  entry.located.catch(() => known.delete(address));
  return entry;
}

function isInline(address) {
  return address.startsWith("data:");
}

/** A card's neighbours are left out, since nobody waits for them. */
function cardsIn(value) {
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value)) return [];
  if (typeof value.picture !== "string") return Object.values(value).flatMap(cardsIn);
  return isInline(value.picture) ? [] : [value];
}
