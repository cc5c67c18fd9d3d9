// The dashboard's figures, each drawn from one reply of the server.

import { element } from "./dom.js";
import { counted, dateAndTime, number, percentage, sentence } from "./format.js";
import { plotFigure } from "./plot.js";
import { button, card, emptyState, hint, table } from "./widgets.js";

const QUESTION_TYPES = ["what", "where", "when", "who", "why", "how", "other"];

/**
 * @param {string} kind
 * @param {string[][]} pairs Names and values.
 */
function facts(kind, pairs) {
  const items = pairs.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", { class: kind }, items);
}

/**
 * @param {any} stats
 * @param {any} dataSet
 */
export function totals(stats, dataSet) {
  return facts("tiles", [
    ["Challenge questions", number(stats.responses)],
    ["Corrected or confirmed", number(stats.corrections)],
    ["Dialogues", number(dataSet.dialogues)],
    ["Second answers", number(dataSet.agreement.pairs)],
  ]);
}

/** @param {any[]} snapshots */
export function plots(snapshots) {
  if (snapshots.length === 0) {
    const nextStep = "The server takes them on a schedule, and the admin can take one below.";
    return emptyState("No snapshots yet", nextStep);
  }
  const times = snapshots.map(({ time }) => time);
  /**
   * @param {string} name
   * @param {(snapshot: any) => number | null | undefined} read
   */
  const line = (name, read) => ({ name, values: snapshots.map(read) });
  const byType = (/** @type {string} */ set) =>
    QUESTION_TYPES.map((type) => line(type, (snapshot) => snapshot[set]?.by_type[type]?.f1));
  const needs = (/** @type {string} */ set) => `Start the server with --${set} FILE to see this.`;
  const scored = (/** @type {string} */ set) => snapshots.some((snapshot) => snapshot[set]);
  const figures = [
    {
      title: "Counts",
      series: [
        line("Questions", (snapshot) => snapshot.responses),
        line("Corrections", (snapshot) => snapshot.corrections),
        line("Dialogues", (snapshot) => snapshot.dialogues),
        line("Second answers", (snapshot) => snapshot.verifications),
      ],
      scores: false,
      whenEmpty: "",
    },
    {
      title: "The model’s F1",
      series: [
        line("Against people", (snapshot) => snapshot.user_model_f1),
        line("Dev", (snapshot) => snapshot.dev?.all.f1),
        line("Test", (snapshot) => snapshot.test?.all.f1),
      ],
      whenEmpty: "Correct an answer in the challenge, or start the server with --dev FILE.",
    },
    { title: "Dev F1 by type of question", series: byType("dev"), whenEmpty: needs("dev") },
    { title: "Test F1 by type of question", series: byType("test"), whenEmpty: needs("test") },
  ].slice(0, scored("dev") || scored("test") ? 4 : 2);
  const drawn = figures.map((figure) => plotFigure({ times, scores: true, ...figure }));
  return element("div", { class: "columns even level" }, drawn);
}

/** @param {any} dataSet */
export function dataSetCard(dataSet) {
  const { agreement } = dataSet;
  const title = element("h2", {}, "Data set");
  if (dataSet.questions === 0) {
    return card(
      title,
      hint("Nothing has been collected yet. Try the challenge, or hold a dialogue."),
    );
  }
  return card(
    title,
    facts("facts", [
      ["Questions", number(dataSet.questions)],
      [
        "Questions per dialogue",
        number(dataSet.dialogues > 0 ? dataSet.questions_per_dialogue : null, 1),
      ],
      ["Words per question", number(dataSet.words_per_question, 1)],
      ["Words per answer", number(dataSet.words_per_answer, 1)],
      ["Extractive answers", percentage(dataSet.extractive)],
      ["Yes/no questions", percentage(dataSet.yes_no)],
      ["Unanswered questions", percentage(dataSet.unanswered)],
      ["Askers’ rating, out of 5", number(dataSet.asker_rating, 1)],
      ["Experts’ rating, out of 5", number(dataSet.expert_rating, 1)],
      [`Agreement on spans, F1 (${counted(agreement.pairs, "pair")})`, number(agreement.f1, 1)],
      [
        `Agreement on yes/no (${counted(agreement.yes_no_pairs, "pair")})`,
        percentage(agreement.yes_no),
      ],
    ]),
  );
}

/** @param {any} stats */
export function typesCard({ by_type: counts, type_weights: weights }) {
  const total = Object.values(weights).reduce((sum, weight) => sum + weight, 0);
  const rows = QUESTION_TYPES.map((type) => [
    type,
    number(counts[type]?.responses ?? 0),
    number(counts[type]?.corrections ?? 0),
    percentage(type in weights ? (100 * weights[type]) / total : null),
  ]);
  return card(
    element("h2", {}, "Types of question"),
    table("Types of question", ["Type", "Asked", "Checked", "Chance"], rows),
    hint("The challenge asks more often for the types that are rare, or hard for the model."),
  );
}

/** @param {any} learning */
export function trainingState({ state, stage, done, total, waiting, batch, current, error }) {
  const training = state === "training";
  const text = training
    ? `Training${stage ? `: ${stage}` : ""}. Version ${current} answers meanwhile.`
    : `Version ${current} is answering. New answers: ${waiting} of the ${batch} that start a run.`;
  const progress = training
    ? { "aria-label": "Training", max: total || null, value: total ? done : null }
    : { "aria-label": "Answers towards the next run", max: batch, value: waiting };
  return [
    element("p", {}, text),
    element("progress", progress),
    error && element("p", { class: "notice" }, `The last run failed. ${sentence(error)}`),
  ];
}

/**
 * @param {any} learning
 * @param {((version: number) => void) | null} serve Null but for the admin.
 */
export function versionsTable({ versions, current }, serve) {
  const status = (/** @type {any} */ { version, accepted }) => {
    if (version === current) return element("span", { class: "badge" }, "Answering");
    if (!accepted) return "Not kept";
    const label = version < current ? "Roll back" : "Switch";
    const name = `${label} to version ${version}`;
    return serve ? button(label, () => serve(version), { name }) : "Kept";
  };
  const rows = versions.map((/** @type {any} */ entry) => [
    String(entry.version),
    status(entry),
    [entry.dev_before !== null && `${number(entry.dev_before, 1)} → `, number(entry.dev_after, 1)],
    entry.parent === null
      ? "Given"
      : `Version ${entry.parent} + ${counted(entry.answers, "answer")}`,
    dateAndTime(entry.time),
  ]);
  return table("Model versions", ["Version", "Status", "Dev F1", "From", "Made"], rows.reverse());
}
