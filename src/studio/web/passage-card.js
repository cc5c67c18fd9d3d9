import { credit } from "./credit.js";
import { card, heading } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { SpanPicker } from "./span-picker.js" */
/** @import { Passage } from "./types.js" */

/**
 * A passage with its title and credit.
 * @param {Passage} passage
 * @param {SpanPicker} picker
 * @param {...Child} below
 */
export const passageCard = (passage, picker, ...below) =>
  card(heading(passage.title || "Passage"), picker.element, credit(passage.metadata), ...below);
