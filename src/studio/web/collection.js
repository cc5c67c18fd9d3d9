// The collection page: find a partner, hold a dialogue, and rate it.

import { get, post } from "./api.js";
import { dialogueView, isMyMove } from "./dialogue-view.js";
import { element, fill } from "./dom.js";
import { repeat } from "./timing.js";
import { transcript, turnBubbles } from "./transcript.js";
import {
  Notice,
  button,
  card,
  emptyState,
  heading,
  hint,
  noPassages,
  openDialog,
  row,
} from "./widgets.js";

/** @import { Move } from "./dialogue-view.js" */
/** @import { Dialogue, Page } from "./types.js" */

const POLL_SECONDS = 1;

const ROLES = [
  [
    "asker",
    "Join as the asker",
    "You see a problem, and ask about it until you understand the answer.",
  ],
  ["expert", "Join as the expert", "You see a passage, and answer by selecting from it."],
  ["any", "Join as either", "The quickest way to find a partner."],
];

const ENDINGS = {
  turns: "You used every turn.",
  unanswered: "Too many questions had no answer.",
  time: "The time ran out.",
  left: "One of you left.",
};

/**
 * @param {Dialogue | null} last
 * @param {Move} move
 */
function lobby(last, move) {
  const choices = ROLES.map(([role, label, duty]) =>
    button([element("b", {}, label), element("span", {}, duty)], () => move("", { role })),
  );
  return card(
    heading(last ? "Thank you. Another dialogue?" : "Choose your part"),
    element("div", { class: "roles" }, choices),
    hint("A dialogue needs two people, so ask someone else to open this page too."),
  );
}

/**
 * @param {Dialogue} dialogue
 * @param {Move} move
 */
function waitingRoom({ role }, move) {
  return emptyState(
    `Waiting for ${{ asker: "an expert", expert: "an asker", any: "a partner" }[role]}…`,
    "Keep this page open. The dialogue starts as soon as someone joins.",
    button("Stop waiting", () => move("/leave")),
  );
}

/**
 * @param {Dialogue} dialogue
 * @param {Move} move
 */
function ratingForm({ id, ending, counts, turns }, move) {
  const log = transcript("Dialogue");
  fill(log, turns.flatMap(turnBubbles));
  const ratings = [1, 2, 3, 4, 5].map((rating) => {
    const choice = button(String(rating), () => move(`/${id}/rating`, { rating }));
    choice.setAttribute("aria-label", `${rating} out of 5`);
    return choice;
  });
  const summary = card(
    heading("The dialogue has ended"),
    hint(
      ending && ENDINGS[ending],
      counts
        ? " It is now in the data set."
        : " It is too short to count: that takes two turns and one answer.",
    ),
    element(
      "fieldset",
      {},
      element("legend", {}, "How did it go, from 1 (badly) to 5 (very well)?"),
      element("div", { class: "row ratings" }, ratings),
    ),
  );
  return element("div", { class: "columns even" }, summary, turns.length > 0 && card(log));
}

/** @param {Move} move */
function confirmLeaving(move) {
  const leave = () => {
    dialog.close();
    move("/leave");
  };
  const dialog = openDialog(
    "Leave the dialogue?",
    hint("It will end for your partner too."),
    row(
      button("Stay", () => dialog.close()),
      button("Leave", leave, { kind: "primary" }),
    ),
  );
}

/** @param {Dialogue | null} dialogue */
function stageOf(dialogue) {
  if (!dialogue) return "lobby";
  if (dialogue.state === "waiting") return "waiting";
  if (dialogue.state !== "ended") return "open";
  return dialogue.rating ? "lobby" : "rating";
}

/** @param {Page} page */
export async function showCollection({ body, tools, info, signal }) {
  if (info.passages === 0) return fill(body, noPassages());
  const notice = new Notice();
  const title = document.title;
  let stage = "";
  /** @type {number | undefined} */
  let shownId;
  /** @type {ReturnType<typeof dialogueView> | null} */
  let view = null;
  let moves = 0;

  /** @type {Move} */
  const move = (path, request) =>
    notice.run(async () => {
      const { dialogue } = await post(`dialogues${path}`, request, { repeatable: true });
      moves++;
      show(dialogue);
      // The button that was pressed is now disabled, and would take the focus with it.
      view?.focus();
    });

  /** @param {Dialogue | null} dialogue */
  function show(dialogue) {
    if (signal.aborted) return;
    if (stageOf(dialogue) !== stage || dialogue?.id !== shownId) enterStage(dialogue);
    if (dialogue) view?.update(dialogue);
    document.title = dialogue && isMyMove(dialogue) ? `Your move · ${title}` : title;
  }

  /** @param {Dialogue | null} dialogue */
  function enterStage(dialogue) {
    const isFirst = stage === "";
    stage = stageOf(dialogue);
    shownId = dialogue?.id;
    view = dialogue && stage === "open" ? dialogueView(dialogue, move, notice) : null;
    document.querySelector("dialog")?.close();
    fill(tools, view && button("Leave the dialogue", () => confirmLeaving(move)));
    if (view) fill(body, view.element);
    else if (!dialogue || stage === "lobby") fill(body, lobby(dialogue, move), notice.element);
    else
      fill(body, (stage === "waiting" ? waitingRoom : ratingForm)(dialogue, move), notice.element);
    if (!isFirst) (view ?? body.querySelector("h2"))?.focus();
  }

  async function refresh() {
    const movesBefore = moves;
    const { dialogue } = await get("dialogues/current");
    // A poll that crossed a move may be older than that move's reply.
    if (moves === movesBefore) show(dialogue);
  }

  await refresh();
  repeat(POLL_SECONDS, signal, async () => {
    if (stage === "waiting" || stage === "open") await notice.poll(refresh);
  });
}
