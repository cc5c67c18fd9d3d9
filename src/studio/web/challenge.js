// The challenge page: ask about a passage, see the model's answer, and confirm or correct it.

import { actChoice, answerText, noAnswer } from "./acts.js";
import { get, post } from "./api.js";
import { announce, element, fill } from "./dom.js";
import { number } from "./format.js";
import { randomId } from "./identity.js";
import { spanOf } from "./offsets.js";
import { passageCard } from "./passage-card.js";
import { SpanPicker } from "./span-picker.js";
import { drafts } from "./storage.js";
import { openTutorial, tutorialSeen } from "./tutorial.js";
import {
  Notice,
  button,
  card,
  field,
  form,
  heading,
  hint,
  noPassages,
  row,
  submitButton,
  textInput,
} from "./widgets.js";

/** @import { Acts, Page, Passage, Span } from "./types.js" */

/**
 * @typedef {object} Round One question about one passage.
 * @property {Passage & {question_type: string}} task
 * @property {string} question
 * @property {string} idempotencyKey Changes with the question, so only a true retry repeats it.
 * @property {any} prediction
 * @property {Span | null} span
 * @property {Acts} acts
 * @property {string | null} outcome What the person is told once their answer is stored.
 */

/**
 * @param {number} [skip]
 * @returns {Promise<Round>}
 */
async function drawRound(skip) {
  return {
    task: await get(skip === undefined ? "task" : `task?skip=${skip}`),
    question: "",
    idempotencyKey: randomId(),
    prediction: null,
    span: null,
    acts: {},
    outcome: null,
  };
}

/** @param {number} f1 */
function outcomeOf(f1) {
  if (f1 >= 100) return "The model had it right.";
  if (f1 <= 0) return "You stumped the model.";
  return `The model was partly right: ${number(f1)} F1 against your answer.`;
}

class RoundView {
  #round;
  #notice;
  #onNext;
  #picker;
  #panel = card();

  /**
   * @param {Round} round
   * @param {Notice} notice
   * @param {() => void} onNext
   */
  constructor(round, notice, onNext) {
    this.#round = round;
    this.#notice = notice;
    this.#onNext = onNext;
    this.#picker = new SpanPicker(round.task.text, {
      onChange: (span) => this.#save({ span }),
      onEnter: () => this.#saveSelection(),
    });
    const passage = passageCard(round.task, this.#picker);
    this.element = element("div", { class: "columns" }, passage, this.#panel);
    this.#save();
    this.#draw();
  }

  /** Moves the focus to the next thing to do. */
  focus() {
    const { prediction, outcome } = this.#round;
    if (outcome) this.#panel.querySelector("button")?.focus();
    else if (prediction) this.#picker.focus();
    else this.#panel.querySelector("input")?.focus({ preventScroll: true });
  }

  /** @param {Partial<Round>} [changes] */
  #save(changes) {
    drafts.set("challenge", Object.assign(this.#round, changes));
  }

  #draw() {
    const { prediction, span, outcome } = this.#round;
    this.#picker.showOther(prediction && spanOf(prediction), "Model");
    this.#picker.span = span;
    this.#picker.enable(Boolean(prediction) && !outcome);
    const step = outcome ? this.#outcomeStep() : prediction ? this.#judgeStep() : this.#askStep();
    fill(this.#panel, step, this.#notice.element);
  }

  #askStep() {
    const type = this.#round.task.question_type;
    const input = textInput({
      value: this.#round.question,
      required: true,
      placeholder: `${type[0].toUpperCase()}${type.slice(1)} …?`,
      "aria-label": `Your question, a “${type}” question`,
      "aria-describedby": this.#notice.element.id,
      oninput: () => this.#save({ question: input.value, idempotencyKey: randomId() }),
    });
    return [
      heading("Ask a ", element("span", { class: "question-type" }, type), " question"),
      hint("Use your own words, and not the passage’s: that is what the model finds hard."),
      form(
        () => this.#notice.run(() => this.#predict()),
        field("Your question", input, submitButton("Ask")),
      ),
    ];
  }

  async #predict() {
    const { task, question, idempotencyKey } = this.#round;
    const request = { passage_id: task.passage_id, question, require_type: task.question_type };
    const prediction = await post("predict", request, { idempotencyKey });
    this.#save({ question, prediction });
    this.#draw();
    this.focus();
    announce(`The model’s answer: ${prediction.answer ?? "none"}`);
  }

  #exchange() {
    const { question, prediction } = this.#round;
    return element(
      "dl",
      { class: "exchange" },
      element("dt", {}, "You asked"),
      element("dd", { class: "asked", dir: "auto" }, question),
      element("dt", {}, "The model answered"),
      element("dd", {}, answerText(prediction, "No answer. It found none in the passage.")),
    );
  }

  #judgeStep() {
    const { acts } = this.#round;
    const save = () => this.#save();
    return [
      heading("Is the model right?"),
      this.#exchange(),
      element(
        "div",
        { class: "actions" },
        button("The model is right", () => this.#correct({ ...acts, confirm: true }), { key: "R" }),
        button("Save my selection", () => this.#saveSelection(), { key: "S", kind: "needs-span" }),
        button("The passage does not say", () => this.#correct(noAnswer(acts)), { key: "N" }),
      ),
      element(
        "details",
        { open: Object.keys(acts).length > 0 },
        element("summary", {}, "Yes/no and follow-up (optional)"),
        actChoice("affirmation", acts, save),
        actChoice("continuation", acts, save),
      ),
    ];
  }

  #saveSelection() {
    const { span, acts } = this.#round;
    if (span) return this.#correct({ ...acts, ...span }, span);
    this.#notice.show("Select the answer in the passage first.");
    return this.#picker.focus();
  }

  /**
   * @param {object} answer
   * @param {Span | null} [span] The one that stays marked.
   */
  #correct(answer, span = null) {
    return this.#notice.run(async () => {
      const { token } = this.#round.prediction;
      const { f1 } = await post("correction", { token, ...answer }, { repeatable: true });
      this.#save({ span, outcome: outcomeOf(f1) });
      this.#draw();
      this.focus();
      announce(`Saved. ${this.#round.outcome}`);
    });
  }

  #outcomeStep() {
    return [
      heading("Saved. Thank you."),
      this.#exchange(),
      element("p", { class: "feedback good" }, this.#round.outcome),
      row(button("Next passage", this.#onNext, { kind: "primary" })),
    ];
  }
}

/** @param {Page} page */
export async function showChallenge({ body, tools, info, signal }) {
  if (info.passages === 0) return fill(body, noPassages());
  const notice = new Notice();
  /** @type {Round} */
  let round = drafts.get("challenge") ?? (await drawRound());
  if (signal.aborted) return;

  const next = () =>
    notice.run(async () => {
      round = await drawRound(round.task.passage_id);
      view = new RoundView(round, notice, next);
      fill(body, view.element);
      scrollTo(0, 0);
      view.focus();
    });
  let view = new RoundView(round, notice, next);

  fill(body, view.element);
  fill(
    tools,
    button("How it works", () => openTutorial(), { key: "?" }),
    button("Another passage", next, { key: "A" }),
  );
  if (!tutorialSeen()) openTutorial(() => view.focus());
}
