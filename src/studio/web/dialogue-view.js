// An open dialogue. It is built once and updated in place, so a poll never disturbs the person.

import { actChoice, noAnswer } from "./acts.js";
import { credit } from "./credit.js";
import { element, fill, setText } from "./dom.js";
import { countdown } from "./format.js";
import { quote } from "./offsets.js";
import { passageCard } from "./passage-card.js";
import { SpanPicker } from "./span-picker.js";
import { drafts } from "./storage.js";
import { addBubbles, questionBubble, transcript, turnBubbles } from "./transcript.js";
import {
  button,
  card,
  field,
  form,
  heading,
  hint,
  row,
  submitButton,
  textInput,
} from "./widgets.js";

/** @import { Acts, Dialogue, Span } from "./types.js" */
/** @import { Notice } from "./widgets.js" */

/**
 * @typedef {(path: string, body?: object) => Promise<void>} Move Posts under /api/dialogues.
 * @typedef {object} Desk What one role works with.
 * @property {HTMLElement} reference
 * @property {HTMLElement} controls
 * @property {(dialogue: Dialogue) => void} update
 * @property {() => void} focus
 */

/** @param {Dialogue} dialogue */
export const isMyMove = ({ role, state }) => state === (role === "asker" ? "asking" : "answering");

/** @param {Dialogue} dialogue */
const background = ({ background: text }) =>
  text && element("p", { class: "background", dir: "auto", tabindex: 0 }, text);

/**
 * @param {Dialogue} dialogue
 * @param {Move} move
 * @returns {Desk}
 */
function askerDesk(dialogue, move) {
  const { id } = dialogue;
  const saved = drafts.get("asker");
  const save = () => drafts.set("asker", { id, question: input.value });
  const input = textInput({
    value: saved?.id === id && saved.question,
    required: true,
    oninput: save,
  });
  const send = submitButton("Ask");

  async function ask() {
    const question = input.value.trim();
    if (question) await move(`/${id}/questions`, { turn: dialogue.turns.length, question });
  }

  return {
    reference: card(
      heading(dialogue.title),
      background(dialogue),
      credit(dialogue.metadata),
      hint(
        "Imagine that this is your problem. Only the expert can see the passage that answers it.",
      ),
    ),
    controls: form(ask, field("Your next question", input, send)),
    update(latest) {
      dialogue = latest;
      send.disabled = !isMyMove(dialogue);
      // The draft goes once the server has it, even if the reply to sending it was lost.
      if (dialogue.question && dialogue.question === input.value.trim()) {
        input.value = "";
        save();
      }
    },
    focus: () => input.focus(),
  };
}

/**
 * @param {Dialogue} dialogue
 * @param {Move} move
 * @param {Notice} notice
 * @returns {Desk}
 */
function expertDesk(dialogue, move, notice) {
  const { id, text } = dialogue;
  /** @type {{id: number, turn: number, span: Span | null, wording: string, acts: Acts}} */
  let draft;
  const save = () => drafts.set("expert", draft);
  const wording = element("textarea", { rows: 2, dir: "auto" });
  wording.addEventListener("input", () => {
    draft.wording = wording.value;
    save();
  });
  const quoted = () => (draft.span ? quote(text, draft.span) : "");
  const picker = new SpanPicker(text, {
    onChange(span) {
      const edited = draft.wording.trim() !== "" && draft.wording !== quoted();
      draft.span = span;
      if (!edited) wording.value = draft.wording = quoted();
      save();
    },
    onEnter: sendSelection,
  });
  picker.enable(true);

  function sendSelection() {
    if (!isMyMove(dialogue)) return;
    if (!draft.span) {
      notice.show("Select the answer in the passage first.");
      picker.focus();
      return;
    }
    // A text area turns "\r\n" into "\n", which is no rewording.
    const plain = (/** @type {string} */ words) => words.replace(/\s+/g, " ").trim();
    const reworded = plain(draft.wording) && plain(draft.wording) !== plain(quoted());
    send({ ...draft.acts, ...draft.span, wording: reworded ? draft.wording.trim() : undefined });
  }

  const send = (/** @type {object} */ answer) =>
    move(`/${id}/answers`, { turn: draft.turn, ...answer });
  const choices = element("div", { class: "stack" });
  const buttons = [
    button("Send the answer", sendSelection, { key: "S", kind: "needs-span" }),
    button("I don’t know", () => send(noAnswer(draft.acts)), { key: "N" }),
  ];

  /** @param {number} turn */
  function beginTurn(turn) {
    const saved = drafts.get("expert");
    draft =
      saved?.id === id && saved.turn === turn
        ? saved
        : { id, turn, span: null, wording: "", acts: {} };
    picker.span = draft.span;
    wording.value = draft.wording;
    fill(
      choices,
      actChoice("affirmation", draft.acts, save),
      actChoice("continuation", draft.acts, save),
    );
  }

  beginTurn(dialogue.turns.length);
  const context =
    dialogue.background &&
    element("details", {}, element("summary", {}, "What the asker knows"), background(dialogue));
  // On a narrow screen the dialogue is out of sight, below the passage.
  const reminder = element("p", { class: "feedback asked reminder", dir: "auto" });
  const reference = passageCard(dialogue, picker, context);
  picker.element.before(reminder);
  return {
    reference,
    controls: element(
      "div",
      { class: "stack" },
      field("Your answer (reword it if that reads better)", wording),
      choices,
      row(buttons),
    ),
    update(latest) {
      dialogue = latest;
      if (dialogue.turns.length !== draft.turn) beginTurn(dialogue.turns.length);
      setText(reminder, dialogue.question ?? "Waiting for the next question…");
      for (const control of buttons) control.disabled = !isMyMove(dialogue);
    },
    focus: () => picker.focus(),
  };
}

/**
 * @param {Dialogue} first
 * @param {Move} move
 * @param {Notice} notice
 */
export function dialogueView(first, move, notice) {
  const desk = (first.role === "asker" ? askerDesk : expertDesk)(first, move, notice);
  const partner = first.role === "asker" ? "expert" : "asker";
  const log = transcript("Dialogue");
  const whoseMove = element("p", { class: "move", role: "status" });
  const progress = element("span", { class: "hint" });
  const clock = element("span", { class: "badge", role: "timer" });
  const talk = card(
    element("div", { class: "row spread" }, element("h2", {}, `You are the ${first.role}`), clock),
    progress,
    log,
    whoseMove,
    desk.controls,
    notice.element,
  );
  requestAnimationFrame(() => addBubbles(log));

  return {
    element: element("div", { class: "columns even dialogue" }, desk.reference, talk),
    focus: desk.focus,
    /** @param {Dialogue} dialogue */
    update(dialogue) {
      const { turns, question } = dialogue;
      const bubbles = turns.flatMap(turnBubbles);
      if (question) bubbles.push(questionBubble(question));
      const fresh = bubbles.slice(log.children.length);
      if (fresh.length > 0) addBubbles(log, ...fresh);

      const unanswered = turns.filter((turn) => turn.answer === null).length;
      const turn = `Turn ${turns.length + 1} of ${dialogue.max_turns}`;
      setText(progress, `${turn} · ${unanswered} of ${dialogue.max_unanswered} unanswered`);
      setText(clock, `${countdown(dialogue.seconds_left)} left`);
      setText(whoseMove, isMyMove(dialogue) ? "Your move." : `Waiting for the ${partner}…`);
      whoseMove.classList.toggle("mine", isMyMove(dialogue));
      desk.update(dialogue);
    },
  };
}
