// Draws a passage with marks that may overlap, and maps between its offsets and the screen.

import { element } from "./dom.js";

/** @import { Units } from "./offsets.js" */

export class MarkedText {
  element = element("div", { class: "passage", dir: "auto", tabindex: 0 });
  #text;
  /**
   * A few text nodes, since an element for each word would be slow at 100 KB.
   * @type {{from: number, node: Text}[]}
   */
  #pieces = [];

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
    this.draw({});
  }

  /** @param {Record<string, Units | null>} marks By class name. */
  draw(marks) {
    const edges = Object.values(marks).flatMap((mark) => (mark ? [mark.from, mark.to] : []));
    const cuts = [...new Set([0, ...edges, this.#text.length])].sort((a, b) => a - b);
    this.#pieces = cuts
      .slice(0, -1)
      .map((from, i) => ({ from, node: new Text(this.#text.slice(from, cuts[i + 1])) }));
    this.element.replaceChildren(
      ...this.#pieces.map(({ from, node }) => {
        const names = Object.entries(marks)
          .filter(([, mark]) => mark && mark.from <= from && from < mark.to)
          .map(([name]) => name);
        return names.length > 0 ? element("mark", { class: names.join(" ") }, node) : node;
      }),
    );
  }

  /**
   * The gap between characters that is nearest to a point.
   * @param {number} x
   * @param {number} y
   */
  offsetAt(x, y) {
    const position = document.caretPositionFromPoint?.(x, y);
    const range = position ? null : document.caretRangeFromPoint?.(x, y);
    const node = position?.offsetNode ?? range?.startContainer;
    const piece = this.#pieces.find((candidate) => candidate.node === node);
    return piece ? piece.from + (position?.offset ?? range?.startOffset ?? 0) : null;
  }

  /** @param {Units} units */
  boxOf({ from, to }) {
    const first = this.#pieces.findLast((piece) => piece.from <= from);
    const last = this.#pieces.findLast((piece) => piece.from < to);
    const range = new Range();
    if (first && last) {
      range.setStart(first.node, from - first.from);
      range.setEnd(last.node, to - last.from);
    }
    return range.getBoundingClientRect();
  }

  /**
   * Scrolls the passage, and not the page.
   * @param {Units} units
   */
  reveal(units) {
    const margin = 40;
    const frame = this.element.getBoundingClientRect();
    const box = this.boxOf(units);
    const below = Math.max(0, box.bottom + margin - frame.bottom);
    this.element.scrollTop += Math.min(below, box.top - margin - frame.top);
  }
}
