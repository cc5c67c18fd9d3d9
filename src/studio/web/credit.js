// The credit that a forum's licence requires beside its text.

import { element } from "./dom.js";

/** @import { Metadata } from "./types.js" */

const CREDITS = { link: "Source", author: "Author", licence: "Licence" };

/**
 * Any other scheme, such as javascript:, stays text.
 * @param {string} value
 */
function linkIfWeb(value) {
  if (!/^https?:\/\/\S+$/i.test(value)) return value;
  return element("a", { href: value, target: "_blank", rel: "noopener noreferrer" }, value);
}

/** @param {Metadata} [metadata] */
export function credit(metadata = []) {
  const parts = Object.entries(CREDITS).flatMap(([name, label]) =>
    metadata
      .filter((item) => item.name === name)
      .map((item) => element("span", {}, `${label}: `, linkIfWeb(item.value))),
  );
  return parts.length > 0 && element("p", { class: "credit" }, parts);
}
