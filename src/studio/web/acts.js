// What goes with an answer: yes or no, and whether to follow up.

import { element, uniqueId } from "./dom.js";

/** @import { Acts } from "./types.js" */

const QUESTIONS = {
  affirmation: {
    legend: "Does the answer mean yes or no?",
    choices: { "": "Not set", yes: "Yes", no: "No", neither: "Neither" },
  },
  continuation: {
    legend: "Is it worth a follow-up question?",
    choices: { "": "Not set", follow_up: "Yes", maybe_follow_up: "Maybe", dont_follow_up: "No" },
  },
};

/**
 * @param {keyof Acts} act
 * @param {Acts} acts Changed in place.
 * @param {() => void} onChange
 */
export function actChoice(act, acts, onChange) {
  const { legend, choices } = QUESTIONS[act];
  const name = uniqueId();
  const options = Object.entries(choices).map(([value, label]) => {
    const onchange = () => {
      if (value) acts[act] = value;
      else delete acts[act];
      onChange();
    };
    const checked = value === (acts[act] ?? "");
    const radio = element("input", { type: "radio", name, value, checked, onchange });
    return element("label", {}, radio, label);
  });
  return element(
    "fieldset",
    {},
    element("legend", {}, legend),
    element("div", { class: "choices" }, options),
  );
}

/**
 * No answer cannot also be a yes or a no.
 * @param {Acts} acts
 */
export const noAnswer = (acts) => ({
  ...acts,
  no_answer: true,
  affirmation: acts.affirmation && "neither",
});

/**
 * @param {Acts & {answer: string | null}} reply
 * @param {string} otherwise For no answer.
 */
export function answerText({ answer, affirmation }, otherwise) {
  if (answer === null) return element("p", { class: "answer none" }, otherwise);
  const verdict = affirmation === "yes" ? "Yes. " : affirmation === "no" ? "No. " : "";
  return element(
    "p",
    { class: "answer", dir: "auto" },
    verdict && element("b", {}, verdict),
    answer,
  );
}
