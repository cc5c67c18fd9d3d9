// Splits a text into the pieces that a person can select.

/** @import { Units } from "./offsets.js" */

// These scripts put no spaces between words, so each character is a piece.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{Script=${script}}`)
  .join("");
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*)`;
// As in "don't", "4.20" and "8:30".
const JOINER = String.raw`(?:['’\u00ad\u200c\u200d]|(?<=\d)[.,:](?=\d))`;
const WORD = `${LETTER}+(?:${JOINER}${LETTER}+)*`;
const FLAG = String.raw`\p{Regional_Indicator}{2}`;
const CHARACTER = String.raw`\S(?:[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]|\u200d\S)*`;
const PIECE = new RegExp(`${WORD}|${FLAG}|${CHARACTER}`, "gu");

/**
 * @param {string} text
 * @returns {Units[]}
 */
export const splitWords = (text) =>
  Array.from(text.matchAll(PIECE), (match) => ({
    from: match.index,
    to: match.index + match[0].length,
  }));

/**
 * The first word that ends after an offset, or else the last.
 * @param {Units[]} words
 * @param {number} offset
 */
export function wordAt(words, offset) {
  const index = words.findIndex((word) => word.to > offset);
  return index < 0 ? words.length - 1 : index;
}
