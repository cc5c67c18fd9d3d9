// The verification page: a second answer, given without seeing the first.

import { actChoice, answerText, noAnswer } from "./acts.js";
import { get, post } from "./api.js";
import { announce, element, fill } from "./dom.js";
import { number } from "./format.js";
import { quote, spanOf } from "./offsets.js";
import { passageCard } from "./passage-card.js";
import { SpanPicker } from "./span-picker.js";
import { drafts } from "./storage.js";
import { transcript, turnBubbles } from "./transcript.js";
import { Notice, button, card, emptyState, heading, hint, row } from "./widgets.js";

/** @import { Acts, Page, Passage, Span, Turn } from "./types.js" */

/**
 * @typedef {object} Check
 * @property {Passage & {question_id: number, question: string, history: Turn[]}} task
 * @property {Span | null} span
 * @property {Acts} acts
 */

const NO_ANSWER = "The passage does not say.";

/** @param {{f1: number, same_yes_no: boolean | null}} result */
function agreementOf({ f1, same_yes_no: same }) {
  const degree = f1 >= 100 ? "You agree" : f1 > 0 ? "You partly agree" : "You differ";
  const yesNo = same === null ? "" : ` On yes or no, you ${same ? "agree" : "differ"}.`;
  return `${degree}: ${number(f1)} F1.${yesNo}`;
}

/**
 * @param {Check} check
 * @param {Notice} notice
 * @param {() => void} next
 */
function checkView(check, notice, next) {
  const { task, acts } = check;
  const save = () => drafts.set("verification", check);
  const picker = new SpanPicker(task.text, {
    onChange(span) {
      check.span = span;
      save();
    },
    onEnter: saveSelection,
  });
  picker.span = check.span;
  picker.enable(true);

  function saveSelection() {
    if (check.span) return submit(check.span);
    notice.show("Select the answer in the passage first.");
    return picker.focus();
  }

  /** @param {Span | null} span */
  function submit(span) {
    return notice.run(async () => {
      const answer = span ? { ...acts, ...span } : noAnswer(acts);
      const request = { question_id: task.question_id, ...answer };
      const result = await post("verification", request, { repeatable: true });
      drafts.set("verification", null);
      showAgreement(span, result);
    });
  }

  /**
   * @param {Span | null} span
   * @param {any} result
   */
  function showAgreement(span, result) {
    picker.enable(false);
    picker.span = span;
    picker.showOther(spanOf(result.first), "First answer");
    const mine = { ...acts, answer: span && quote(task.text, span) };
    const nextButton = button("Next question", next, { kind: "primary" });
    fill(
      panel,
      heading("Saved. Thank you."),
      element(
        "dl",
        { class: "exchange" },
        element("dt", {}, "The first answer"),
        element("dd", {}, answerText(result.first, NO_ANSWER)),
        element("dt", {}, "Your answer"),
        element("dd", {}, answerText(mine, NO_ANSWER)),
      ),
      element("p", { class: "feedback" }, agreementOf(result)),
      row(nextButton),
      notice.element,
    );
    nextButton.focus();
    announce(agreementOf(result));
  }

  const history = transcript("The dialogue so far");
  fill(history, task.history.flatMap(turnBubbles));
  const question = card(
    task.history.length > 0 && [hint("Earlier in the dialogue"), history],
    element("div", {}, hint("The question"), heading(task.question)),
  );
  const panel = card(
    heading("Your answer"),
    actChoice("affirmation", acts, save),
    element(
      "div",
      { class: "actions" },
      button("Save my selection", saveSelection, { key: "S", kind: "needs-span" }),
      button("The passage does not say", () => submit(null), { key: "N" }),
      button("Skip this question", next, { key: "A" }),
    ),
    notice.element,
  );
  const columns = element("div", { class: "columns" }, passageCard(task, picker), panel);
  return {
    element: element("div", { class: "stack" }, question, columns),
    focus() {
      picker.focus();
      announce(task.question);
    },
  };
}

/** @param {Page} page */
export async function showVerification({ body }) {
  const notice = new Notice();

  /**
   * @param {number} [after]
   * @returns {Promise<Check | null>}
   */
  async function fetchCheck(after) {
    const { task } = await get(
      after === undefined ? "verification" : `verification?after=${after}`,
    );
    drafts.set("verification", null);
    return task && { task, span: null, acts: {} };
  }

  /**
   * @param {Check | null} check
   * @returns {{focus(): void} | null}
   */
  function show(check) {
    const next = () =>
      notice.run(async () => show(await fetchCheck(check?.task.question_id))?.focus());
    if (check) {
      const view = checkView(check, notice, next);
      fill(body, view.element);
      return view;
    }
    const nextStep =
      "Questions arrive here when other people answer them, in the challenge or in a dialogue. " +
      "You are never given your own.";
    fill(
      body,
      emptyState("Nothing to verify", nextStep, button("Check again", next)),
      notice.element,
    );
    return body.querySelector("h2");
  }

  show(drafts.get("verification") ?? (await fetchCheck()));
}
