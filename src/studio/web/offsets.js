// The API counts UTF-8 bytes and a JavaScript string counts UTF-16 units. Only this file converts.

/** @import { Span } from "./types.js" */
/** @typedef {{from: number, to: number}} Units A half-open range of UTF-16 units. */

const encoder = new TextEncoder();
// By default a leading byte order mark is dropped, which would shift every offset.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * @param {string} text
 * @param {Units} units
 * @returns {Span}
 */
export function toBytes(text, { from, to }) {
  const start = encoder.encode(text.slice(0, from)).length;
  return { start, end: start + encoder.encode(text.slice(from, to)).length };
}

/**
 * @param {string} text
 * @param {Span} span
 * @returns {Units}
 */
export function toUnits(text, { start, end }) {
  const bytes = encoder.encode(text);
  const from = decoder.decode(bytes.subarray(0, start)).length;
  return { from, to: from + decoder.decode(bytes.subarray(start, end)).length };
}

/**
 * @param {string} text
 * @param {Span} span
 */
export function quote(text, span) {
  const { from, to } = toUnits(text, span);
  return text.slice(from, to);
}

/**
 * @param {{start: number | null, end: number | null}} reply
 * @returns {Span | null}
 */
export const spanOf = ({ start, end }) => (start === null || end === null ? null : { start, end });
