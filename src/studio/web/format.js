// Numbers, times and sentences as the pages show them.

/**
 * @param {number | null | undefined} value
 * @param {number} [decimals]
 */
export const number = (value, decimals = 0) =>
  value?.toLocaleString("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  }) ?? "–";

/** @param {number | null} value */
export const percentage = (value) => (value === null ? "–" : `${number(value, 1)}%`);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds Since 1970. */
export const dateAndTime = (seconds) =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} seconds */
export function countdown(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/**
 * @param {string} text
 * @param {number} length In characters.
 */
export function shortened(text, length) {
  const characters = Array.from(text);
  return characters.length > length ? `${characters.slice(0, length).join("")}…` : text;
}

/**
 * The server's messages are clauses.
 * @param {string} clause
 */
export const sentence = (clause) =>
  clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.?!]$/.test(clause) ? "" : ".");
