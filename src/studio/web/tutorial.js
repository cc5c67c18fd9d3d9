// A one-step exercise in selecting a span.

import { element } from "./dom.js";
import { quote } from "./offsets.js";
import { SpanPicker } from "./span-picker.js";
import { settings } from "./storage.js";
import { button, hint, openDialog, row } from "./widgets.js";

const PASSAGE = "The ferry leaves from the north pier at dawn, and the crossing takes two hours.";
const QUESTION = "How long is the crossing?";
const ANSWER = "two hours";
const TRY_IT = "Select the fewest words that answer it.";

/** @param {string} selected */
function feedbackOn(selected) {
  if (selected === ANSWER) return "That’s it: the whole answer, and nothing more.";
  if (selected.includes(ANSWER)) return "The answer is in there. Now try it with fewer words.";
  if (ANSWER.includes(selected)) return "That is part of it. Extend the selection.";
  return "Not there. Look for a length of time.";
}

export const tutorialSeen = () => Boolean(settings.get("tutorial-seen"));

/** @param {() => void} [onClose] */
export function openTutorial(onClose) {
  const feedback = element("p", { class: "feedback", role: "status" }, TRY_IT);
  const picker = new SpanPicker(PASSAGE, {
    onChange(span) {
      const selected = span && quote(PASSAGE, span);
      feedback.textContent = selected ? feedbackOn(selected) : TRY_IT;
      feedback.classList.toggle("good", selected === ANSWER);
    },
    onEnter: () => dialog.close(),
  });
  picker.enable(true);
  const dialog = openDialog(
    "How it works",
    hint(
      "You ask a question about a passage, and the model marks its answer. ",
      "If it is wrong, you mark the right one. Try it here:",
    ),
    element("p", { class: "asked" }, QUESTION),
    picker.element,
    feedback,
    row(button("Start", () => dialog.close(), { kind: "primary" })),
  );
  dialog.addEventListener("close", () => {
    settings.set("tutorial-seen", true);
    onClose?.();
  });
  picker.focus();
}
