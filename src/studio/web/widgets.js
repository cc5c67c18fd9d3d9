// Small parts that the pages share.

import { ApiError } from "./api.js";
import { element, setText, uniqueId } from "./dom.js";
import { sentence } from "./format.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} action
 * @param {{kind?: string, key?: string, name?: string}} [options] `key` is a shortcut, which
 *   shortcuts.js finds here. `name` is for a screen reader, if the label needs its context.
 */
export function button(label, action, { kind, key, name } = {}) {
  return element(
    "button",
    {
      type: "button",
      class: kind,
      "aria-keyshortcuts": key,
      "aria-label": name,
      onclick: () => action(),
    },
    label,
    key && element("kbd", { "aria-hidden": "true" }, key),
  );
}

/** @param {string} label */
export const submitButton = (label) => element("button", { class: "primary" }, label);

/**
 * @param {() => unknown} action
 * @param {...(Child | Child[])} children
 */
export function form(action, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    action();
  };
  return element("form", { class: "stack", onsubmit }, ...children);
}

/** @param {Record<string, any>} [attributes] */
export const textInput = (attributes) =>
  element("input", { type: "text", autocomplete: "off", dir: "auto", ...attributes });

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {...Child} beside
 */
export function field(label, control, ...beside) {
  control.id ||= uniqueId();
  return element(
    "div",
    { class: "field" },
    element("label", { for: control.id }, label),
    element("div", {}, control, ...beside),
  );
}

/** @param {...(Child | Child[])} children */
export const row = (...children) => element("div", { class: "row" }, ...children);

/** @param {...(Child | Child[])} children */
export const card = (...children) => element("section", { class: "card stack" }, ...children);

/** @param {...(Child | Child[])} children */
export const hint = (...children) => element("p", { class: "hint" }, ...children);

/**
 * A heading that can take the focus.
 * @param {...Child} children
 */
export const heading = (...children) => element("h2", { tabindex: -1, dir: "auto" }, ...children);

/**
 * @param {string} title
 * @param {Child | Child[]} nextStep
 * @param {...Child} actions
 */
export function emptyState(title, nextStep, ...actions) {
  return element(
    "section",
    { class: "card stack empty" },
    heading(title),
    hint(nextStep),
    actions.length > 0 && row(...actions),
  );
}

export const noPassages = () =>
  emptyState("There are no passages yet", [
    "Whoever runs this studio can add documents, threads or a data set by starting it with ",
    element("code", {}, "--import PATH"),
    ".",
  ]);

/** Runs a person's actions one at a time, and shows why one failed. */
export class Notice {
  element = element("p", { class: "notice", role: "alert", id: uniqueId() });
  #busy = false;
  #pollFailed = false;

  /** @param {string} message */
  show(message) {
    setText(this.element, message);
  }

  /** @param {unknown} error */
  #showError(error) {
    if (!(error instanceof ApiError)) throw error;
    this.show(sentence(error.message));
  }

  /**
   * Does nothing while another action runs, so a double click counts once.
   * @param {() => Promise<unknown>} action
   */
  async run(action) {
    if (this.#busy) return;
    this.#setBusy(true);
    this.show("");
    try {
      await action();
    } catch (error) {
      this.#showError(error);
    } finally {
      this.#setBusy(false);
    }
  }

  /**
   * Runs a background request, whose error shows until one succeeds.
   * @param {() => Promise<unknown>} request
   */
  async poll(request) {
    try {
      await request();
      if (this.#pollFailed) this.show("");
      this.#pollFailed = false;
    } catch (error) {
      this.#pollFailed = true;
      this.#showError(error);
    }
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.#busy = busy;
    this.element.classList.toggle("working", busy);
  }
}

/**
 * Opens a modal dialog over the page. Closing it returns the focus.
 * @param {string} title
 * @param {...Child} children
 */
export function openDialog(title, ...children) {
  const id = uniqueId();
  const dialog = element(
    "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    element("div", { class: "stack" }, element("h2", { id }, title), ...children),
  );
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} caption
 * @param {string[]} columns
 * @param {(Child | Child[])[][]} rows
 */
export function table(caption, columns, rows) {
  const header = columns.map((name) => element("th", { scope: "col" }, name));
  const lines = rows.map((cells) =>
    element(
      "tr",
      {},
      cells.map((cell) => element("td", {}, cell)),
    ),
  );
  return element(
    "div",
    { class: "table", role: "region", tabindex: 0, "aria-label": caption },
    element(
      "table",
      {},
      element("thead", {}, element("tr", {}, header)),
      element("tbody", {}, lines),
    ),
  );
}
