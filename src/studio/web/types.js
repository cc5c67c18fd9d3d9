// The shapes that several modules share. openapi.json describes their fields.

/**
 * @typedef {{start: number, end: number}} Span A half-open range of UTF-8 bytes.
 * @typedef {{name: string, value: string}[]} Metadata
 * @typedef {{affirmation?: string | null, continuation?: string | null}} Acts
 * @typedef {{text: string, title?: string, metadata?: Metadata, passage_id?: number}} Passage
 * @typedef {{label: string, answer: string}} Entry
 * @typedef {Acts & {question: string, answer: string | null}} Turn
 *
 * @typedef {object} Dialogue
 * @property {"waiting" | "asking" | "answering" | "ended"} state
 * @property {"asker" | "expert" | "any"} role
 * @property {number} id
 * @property {string} title
 * @property {string} background
 * @property {string} text
 * @property {Metadata} metadata
 * @property {Turn[]} turns
 * @property {string | null} question
 * @property {number} max_turns
 * @property {number} max_unanswered
 * @property {number} seconds_left
 * @property {"turns" | "unanswered" | "time" | "left" | null} ending
 * @property {boolean} counts
 * @property {number | null} rating
 *
 * @typedef {object} Info
 * @property {string} version
 * @property {boolean} admin
 * @property {boolean} faq
 * @property {boolean} index
 * @property {number} passages
 * @property {string | null} access_key
 *
 * @typedef {object} Page What the shell gives to a page.
 * @property {HTMLElement} body
 * @property {HTMLElement} tools The place for buttons beside the heading.
 * @property {Info} info
 * @property {AbortSignal} signal Aborted when the person leaves the page.
 */

export {};
