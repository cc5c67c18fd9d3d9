// Selects words of a passage by mouse, touch or keyboard. Its spans are in UTF-8 bytes.

import { element, fill, uniqueId } from "./dom.js";
import { shortened } from "./format.js";
import { MarkedText } from "./marked-text.js";
import { toBytes, toUnits } from "./offsets.js";
import { splitWords, wordAt } from "./words.js";

/** @import { Units } from "./offsets.js" */
/** @import { Span } from "./types.js" */

const LINES_PER_PAGE = 10;
const QUOTED_CHARACTERS = 60;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

function instructions() {
  const key = (/** @type {string} */ name) => element("kbd", {}, name);
  return element(
    "p",
    { class: "hint", id: uniqueId() },
    element("span", { class: "for-touch" }, "Tap the first word of the answer, then the last."),
    element(
      "span",
      { class: "for-mouse" },
      ["Drag over the answer, or move with ", key("←"), " ", key("→")],
      [" and hold ", key("Shift"), " to extend."],
    ),
  );
}

export class SpanPicker {
  #text;
  #words;
  #view;
  #handlers;
  #help = instructions();
  #legend = element("div", { class: "marks", "aria-live": "polite" });
  #enabled = false;
  /**
   * Indexes of words: where the selection began, and the end that moves.
   * @type {{anchor: number, head: number} | null}
   */
  #selection = null;
  /** @type {{units: Units, owner: string} | null} */
  #other = null;
  #awaitsSecondTap = false;

  /**
   * It starts disabled.
   * @param {string} text
   * @param {{onChange?: (span: Span | null) => void, onEnter?: () => void}} [handlers]
   */
  constructor(text, handlers = {}) {
    this.#text = text;
    this.#words = splitWords(text);
    this.#view = new MarkedText(text);
    this.#handlers = handlers;
    const passage = this.#view.element;
    this.element = element("div", { class: "picker stack" }, passage, this.#legend, this.#help);
    passage.setAttribute("aria-label", "Passage");
    passage.addEventListener("keydown", (event) => this.#onKey(event));
    this.#followPointer(passage);
    this.enable(false);
  }

  /** @returns {Span | null} */
  get span() {
    const units = this.#selectedUnits();
    return units && toBytes(this.#text, units);
  }

  set span(span) {
    const units = span && toUnits(this.#text, span);
    this.#selection = units && {
      anchor: wordAt(this.#words, units.from),
      head: wordAt(this.#words, units.to - 1),
    };
    this.#awaitsSecondTap = false;
    this.#draw();
    this.#revealOnceShown(units);
  }

  /**
   * Marks someone else's answer.
   * @param {Span | null} span
   * @param {string} owner
   */
  showOther(span, owner) {
    this.#other = span && { units: toUnits(this.#text, span), owner };
    this.#draw();
    this.#revealOnceShown(this.#other?.units);
  }

  /** @param {boolean} enabled */
  enable(enabled) {
    this.#enabled = enabled && this.#words.length > 0;
    this.#help.hidden = !this.#enabled;
    const passage = this.#view.element;
    passage.classList.toggle("selectable", this.#enabled);
    // A screen reader passes the arrow keys on to a text box, but not to a region.
    passage.setAttribute("role", this.#enabled ? "textbox" : "region");
    const textBox = { readonly: "true", multiline: "true", describedby: this.#help.id };
    for (const [name, value] of Object.entries(textBox)) {
      if (this.#enabled) passage.setAttribute(`aria-${name}`, value);
      else passage.removeAttribute(`aria-${name}`);
    }
  }

  focus() {
    this.#view.element.focus();
  }

  #selectedUnits() {
    if (!this.#selection) return null;
    const { anchor, head } = this.#selection;
    const [first, last] = [Math.min(anchor, head), Math.max(anchor, head)];
    return { from: this.#words[first].from, to: this.#words[last].to };
  }

  /** @param {Units | null | undefined} units */
  #revealOnceShown(units) {
    if (units) requestAnimationFrame(() => this.#view.reveal(units));
  }

  #draw() {
    const mine = this.#selectedUnits();
    this.#view.draw({ other: this.#other?.units ?? null, mine });
    /**
     * @param {string} kind
     * @param {string} owner
     * @param {Units} units
     */
    const explain = (kind, owner, { from, to }) => {
      const words = shortened(this.#text.slice(from, to), QUOTED_CHARACTERS);
      const sample = element("span", { class: `sample ${kind}` }, owner);
      return element("p", {}, sample, " ", element("q", { dir: "auto" }, words));
    };
    fill(
      this.#legend,
      this.#other && explain("other", this.#other.owner, this.#other.units),
      mine && explain("mine", "You", mine),
    );
  }

  /**
   * @param {number | null} head Null clears the selection.
   * @param {boolean} extend
   */
  #select(head, extend) {
    const old = this.#selection;
    const next = head === null ? null : { anchor: extend && old ? old.anchor : head, head };
    if (next?.anchor === old?.anchor && next?.head === old?.head) return;
    this.#selection = next;
    this.#draw();
    this.#handlers.onChange?.(this.span);
  }

  /** @param {HTMLElement} passage */
  #followPointer(passage) {
    let touched = false;
    passage.addEventListener("pointerdown", (event) => {
      touched = event.pointerType !== "mouse";
      const onScrollbar = event.target === passage && event.offsetX >= passage.clientWidth;
      if (!this.#enabled || touched || event.button !== 0 || onScrollbar) return;
      passage.focus({ preventScroll: true });
      passage.setPointerCapture(event.pointerId);
      this.#selectAt(event, event.shiftKey);
    });
    // The browser's own selection would cover the marks.
    passage.addEventListener("selectstart", (event) => {
      if (this.#enabled) event.preventDefault();
    });
    passage.addEventListener("pointermove", (event) => {
      if (touched || !passage.hasPointerCapture(event.pointerId)) return;
      const { top, bottom } = passage.getBoundingClientRect();
      passage.scrollTop += event.clientY - clamp(event.clientY, top, bottom);
      this.#selectAt(event, true);
    });
    // A touch that scrolls ends in pointercancel, so this is a tap.
    passage.addEventListener("pointerup", (event) => {
      if (!this.#enabled || !touched) return;
      if (this.#selectAt(event, this.#awaitsSecondTap))
        this.#awaitsSecondTap = !this.#awaitsSecondTap;
    });
  }

  /**
   * @param {PointerEvent} event
   * @param {boolean} extend
   * @returns {boolean} Whether it found a word.
   */
  #selectAt(event, extend) {
    const frame = this.#view.element.getBoundingClientRect();
    const x = clamp(event.clientX, frame.left + 2, frame.left + this.#view.element.clientWidth - 2);
    const y = clamp(event.clientY, frame.top + 2, frame.bottom - 2);
    const offset = this.#view.offsetAt(x, y);
    if (offset === null) return false;
    // The offset may lie between two words, and then the nearer one is meant.
    const distance = (/** @type {number} */ index) => {
      const box = this.#view.boxOf(this.#words[index]);
      return Math.hypot(
        x - clamp(x, box.left, box.right),
        100 * (y - clamp(y, box.top, box.bottom)),
      );
    };
    const after = wordAt(this.#words, offset);
    this.#select(after > 0 && distance(after - 1) < distance(after) ? after - 1 : after, extend);
    return true;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#enabled || event.altKey || event.metaKey) return;
    if (event.key === "Enter") {
      if (!event.repeat) this.#handlers.onEnter?.();
    } else if (event.key === "Escape" && this.#selection) {
      this.#select(null, false);
    } else {
      const head = this.#destination(event.key);
      if (head === null) return;
      this.#select(head, event.shiftKey);
      this.#view.reveal(this.#words[head]);
    }
    this.#awaitsSecondTap = false;
    event.preventDefault();
  }

  /**
   * The word that a key moves to.
   * @param {string} key
   */
  #destination(key) {
    const last = this.#words.length - 1;
    if (key === "Home") return 0;
    if (key === "End") return last;
    const rightward = getComputedStyle(this.#view.element).direction === "rtl" ? -1 : 1;
    const words = { ArrowLeft: -rightward, ArrowRight: rightward }[key];
    const lines = { ArrowUp: -1, ArrowDown: 1, PageUp: -LINES_PER_PAGE, PageDown: LINES_PER_PAGE }[
      key
    ];
    if (!words && !lines) return null;
    // A correction is usually near the answer that it corrects.
    if (!this.#selection) return wordAt(this.#words, this.#other?.units.from ?? 0);
    let { head } = this.#selection;
    if (!lines) return clamp(head + (words ?? 0), 0, last);
    for (let i = 0; i < Math.abs(lines); i++) head = this.#wordOnNextLine(head, Math.sign(lines));
    return head;
  }

  /**
   * @param {number} start
   * @param {number} step 1 for the line below, -1 for the one above.
   */
  #wordOnNextLine(start, step) {
    const origin = this.#view.boxOf(this.#words[start]);
    const sameLine = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
      Math.abs(a.top - b.top) < origin.height / 2;
    let nearest = null;
    for (let index = start + step; this.#words[index]; index += step) {
      const box = this.#view.boxOf(this.#words[index]);
      if (sameLine(box, origin)) continue;
      if (nearest && !sameLine(box, nearest.box)) break;
      const distance = Math.abs(box.left - origin.left);
      if (!nearest || distance < nearest.distance) nearest = { index, box, distance };
    }
    return nearest?.index ?? start;
  }
}
