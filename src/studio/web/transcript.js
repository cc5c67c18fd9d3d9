// The bubbles of a conversation.

import { answerText } from "./acts.js";
import { element } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Turn } from "./types.js" */

/** @type {Record<string, string>} */
const ADVICE = {
  follow_up: "There is more to ask about this.",
  maybe_follow_up: "There may be more to ask about this.",
  dont_follow_up: "Better to ask about something else.",
};

/** @param {string} label */
export const transcript = (label) =>
  element("div", { class: "transcript", role: "log", tabindex: 0, "aria-label": label });

/** @param {string} question */
export const questionBubble = (question) =>
  element("p", { class: "bubble question", dir: "auto" }, question);

/** @param {...Child} children */
export const replyBubble = (...children) => element("div", { class: "bubble reply" }, ...children);

/**
 * The expert's half of a turn.
 * @param {Turn} turn
 */
function expertBubble(turn) {
  const advice = ADVICE[turn.continuation ?? ""];
  return replyBubble(
    answerText(turn, "I don’t know."),
    advice && element("p", { class: "hint" }, advice),
  );
}

/** @param {Turn} turn */
export const turnBubbles = (turn) => [questionBubble(turn.question), expertBubble(turn)];

/**
 * @param {HTMLElement} log
 * @param {...Node} bubbles
 */
export function addBubbles(log, ...bubbles) {
  log.append(...bubbles);
  log.scrollTop = log.scrollHeight;
}
