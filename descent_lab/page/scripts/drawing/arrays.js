// Python's packed arrays, unpacked once each.

const TYPES = { f4: Float32Array, f8: Float64Array, u1: Uint8Array, u2: Uint16Array };
/** @type {WeakMap<Packed, Numbers>} */
const unpacked = new WeakMap();

/** @param {Packed} packed @returns {Numbers} */
export function unpack(packed) {
  let numbers = unpacked.get(packed);
  if (!numbers) {
    const text = atob(packed.bdata);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    numbers = new TYPES[packed.dtype](bytes.buffer);
    unpacked.set(packed, numbers);
  }
  return numbers;
}

/** The value at a time between two rows; after the last row, the last. @param {Numbers} rows @param {number} time */
export function between(rows, time) {
  const row = Math.floor(time);
  if (row >= rows.length - 1) return rows[rows.length - 1];
  return rows[row] + (time - row) * (rows[row + 1] - rows[row]);
}
