// Sets and lists of rows or nodes, in the forms of exploring.py. A million fit in the tab's storage.

/**
 * One bit for each number up to the highest, in base 64.
 * @param {number[]} numbers
 */
export function asBits(numbers) {
  const highest = numbers.reduce((one, other) => Math.max(one, other), -1);
  const bytes = new Uint8Array((highest >> 3) + 1);
  for (const number of numbers) bytes[number >> 3] |= 128 >> (number & 7);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} text 32-bit numbers in base 64 */
export function asNumbers(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = characters.charCodeAt(place);
  return new Uint32Array(bytes.buffer);
}
