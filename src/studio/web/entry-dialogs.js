// The dialogs in which the admin finds, makes and edits the FAQ's entries.

import { element, fill } from "./dom.js";
import { counted } from "./format.js";
import {
  Notice,
  button,
  field,
  form,
  openDialog,
  row,
  submitButton,
  textInput,
} from "./widgets.js";

/** @import { Entry } from "./types.js" */

const MOST_MATCHES = 20;

/** @param {Entry} entry */
export function entryText({ label, answer }) {
  return element(
    "span",
    { class: "entry-text" },
    element("b", { dir: "auto" }, label),
    element("span", { dir: "auto" }, answer),
  );
}

/**
 * Those with every word of the query, and first those with them in the label.
 * @param {Entry[]} entries
 * @param {string} query
 */
function search(entries, query) {
  const words = query.toLowerCase().split(/\s+/);
  const holdsAll = (/** @type {string} */ text) =>
    words.every((word) => text.toLowerCase().includes(word));
  return entries
    .filter(({ label, answer }) => holdsAll(`${label} ${answer}`))
    .sort((a, b) => Number(holdsAll(b.label)) - Number(holdsAll(a.label)));
}

/**
 * @param {string} title
 * @param {Entry[]} entries
 * @param {(entry: Entry) => void} onPick
 */
export function openEntrySearch(title, entries, onPick) {
  const input = textInput({ oninput: showMatches });
  const count = element("p", { class: "hint", role: "status" });
  const list = element("div", { class: "actions matches" });

  function showMatches() {
    const matches = search(entries, input.value);
    const pick = (/** @type {Entry} */ entry) => () => {
      dialog.close();
      onPick(entry);
    };
    fill(
      list,
      matches.slice(0, MOST_MATCHES).map((entry) => button(entryText(entry), pick(entry))),
    );
    count.textContent =
      matches.length === 0
        ? "No entry matches."
        : `${counted(matches.length, "result")}. Enter picks the first, and the arrows move.`;
  }

  showMatches();
  const dialog = openDialog(
    title,
    form(() => list.querySelector("button")?.click(), field("Search the entries", input)),
    count,
    list,
    row(button("Cancel", () => dialog.close())),
  );
  dialog.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [input, ...list.querySelectorAll("button")];
    stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
  });
}

/**
 * @param {Entry} entry
 * @param {{isNew: boolean, save: (entry: Entry) => Promise<void>, onSaved: () => void}} options
 *   The dialog stays open if `save` fails.
 */
export function openEntryForm(entry, { isNew, save, onSaved }) {
  const notice = new Notice();
  const label = textInput({ value: entry.label, required: true, readonly: !isNew });
  const answer = element("textarea", { rows: 5, required: true, dir: "auto" }, entry.answer);
  const submit = async () => {
    await save({ label: isNew ? label.value.trim() : entry.label, answer: answer.value.trim() });
    dialog.close();
    onSaved();
  };
  const entryForm = form(
    () => notice.run(submit),
    field("Label", label),
    field("Answer", answer),
    notice.element,
    row(
      submitButton(isNew ? "Add the entry" : "Save the answer"),
      button("Cancel", () => dialog.close()),
    ),
  );
  answer.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) entryForm.requestSubmit();
  });
  const dialog = openDialog(isNew ? "New entry" : "Edit the answer", entryForm);
  answer.focus();
  answer.setSelectionRange(answer.value.length, answer.value.length);
}
