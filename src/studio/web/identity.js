// Who is asking: a random id for the person, and the key that they hold.

import { settings } from "./storage.js";

/** crypto.randomUUID is missing on plain http. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @returns {string} */
export function contributor() {
  if (!settings.get("contributor")) settings.set("contributor", randomId());
  return settings.get("contributor");
}

/** @returns {string | null} */
export const storedKey = () => settings.get("key");

/** @param {string | null} key */
export const storeKey = (key) => settings.set("key", key);

/**
 * fetch throws on a header with other characters.
 * @param {string} key
 */
export const fitsInHeader = (key) => /^[\x20-\x7e]+$/.test(key);

/** Stores the key of a `#key=KEY` link, and takes it out of the address bar. */
export function takeKeyFromAddress() {
  if (!location.hash.startsWith("#key=")) return;
  // A key may hold "+", which a query string would read as a space.
  const key = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("key");
  if (key && fitsInHeader(key)) storeKey(key);
  history.replaceState(null, "", location.pathname + location.search);
}

/** @param {string} key */
export const linkWithKey = (key) =>
  `${location.origin}${location.pathname}#key=${encodeURIComponent(key)}`;
