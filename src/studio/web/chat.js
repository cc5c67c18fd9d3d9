// The chat page: a conversation with the FAQ and the index, or else about one passage.

import { answerText } from "./acts.js";
import { get, post } from "./api.js";
import { credit } from "./credit.js";
import { element, fill } from "./dom.js";
import { shortened } from "./format.js";
import { spanOf } from "./offsets.js";
import { passageCard } from "./passage-card.js";
import { SpanPicker } from "./span-picker.js";
import { drafts } from "./storage.js";
import { addBubbles, questionBubble, replyBubble, transcript } from "./transcript.js";
import {
  Notice,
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

/** @import { Page, Passage } from "./types.js" */

/**
 * @typedef {object} Chat
 * @property {Passage | null} passage
 * @property {object | null} conversation The server's, sent back with each question.
 * @property {{question: string, reply: any}[]} turns
 * @property {string} question The one being typed.
 */

const NEAREST_CHARACTERS = 240;

/**
 * @param {Passage | null} passage
 * @returns {Chat}
 */
const newChat = (passage) => ({ passage, conversation: null, turns: [], question: "" });

/** @param {any} place A reply or a hit. */
function citation({ kind, label, source, line, title, heading: section }) {
  if (kind === "faq") return element("p", { class: "credit" }, `From the FAQ: ${label}`);
  const file = source && line ? `${source}:${line}` : source;
  const text = [file, section || title].filter(Boolean).join(", ");
  return text && element("p", { class: "credit" }, `From ${text}`);
}

/** @param {any[]} hits */
function nearestPassages(hits) {
  const items = hits.map((hit) =>
    element(
      "blockquote",
      {},
      element("p", { dir: "auto" }, shortened(hit.text, NEAREST_CHARACTERS)),
      citation(hit),
      credit(hit.metadata),
    ),
  );
  return element("details", {}, element("summary", {}, "The nearest passages"), items);
}

/**
 * @param {any} reply
 * @param {boolean} cite Whether the source is not already on the page.
 */
function bubbleOf(reply, cite) {
  return replyBubble(
    answerText(reply, `No answer. I found none in the ${cite ? "sources" : "passage"}.`),
    cite && reply.answer !== null && citation(reply),
    cite && credit(reply.metadata),
    reply.question_shortened && hint("The question was too long, so only part of it was read."),
    reply.nearest?.length > 0 && nearestPassages(reply.nearest),
  );
}

/**
 * @param {Chat} chat
 * @param {Notice} notice
 * @param {SpanPicker | null} picker
 */
function conversationCard(chat, notice, picker) {
  const { passage } = chat;
  const save = () => drafts.set("chat", chat);
  const log = transcript("Conversation");
  const input = textInput({ value: chat.question, required: true, enterkeyhint: "send" });
  input.addEventListener("input", () => {
    chat.question = input.value;
    save();
  });

  const showTurn = (/** @type {Chat["turns"][0]} */ { question, reply }) => {
    addBubbles(log, questionBubble(question), bubbleOf(reply, !passage));
    picker?.showOther(spanOf(reply), "Model");
  };

  const ask = async () => {
    const typed = input.value;
    const question = typed.trim();
    if (!question) return;
    const about =
      passage?.passage_id === undefined
        ? { passage: passage?.text }
        : { passage_id: passage.passage_id };
    const request = { question, conversation: chat.conversation, ...about };
    const { conversation, ...reply } = await post("chat", request);
    chat.conversation = conversation;
    chat.turns.push({ question, reply });
    // The person may have begun their next question.
    if (input.value.startsWith(typed)) input.value = input.value.slice(typed.length);
    chat.question = input.value;
    save();
    showTurn({ question, reply });
  };

  chat.turns.forEach(showTurn);
  requestAnimationFrame(() => addBubbles(log));
  const conversation = card(
    log,
    form(() => notice.run(ask), field("Your question", input, submitButton("Ask"))),
    notice.element,
  );
  conversation.classList.add("chat");
  return conversation;
}

/** @param {Page} page */
export async function showChat({ body, tools, info }) {
  const needsPassage = !info.faq && !info.index;
  const notice = new Notice();

  /** @param {Passage | null} passage */
  function start(passage) {
    const chat = newChat(passage);
    drafts.set("chat", chat);
    show(chat);
    body.querySelector("input")?.focus();
  }

  /** @param {Chat} chat */
  function show(chat) {
    const { passage } = chat;
    fill(
      tools,
      button("New conversation", () => notice.run(async () => start(passage))),
    );
    if (!passage) return fill(body, conversationCard(chat, notice, null));
    const picker = new SpanPicker(passage.text);
    const skip = passage.passage_id === undefined ? "" : `?skip=${passage.passage_id}`;
    const another = async () => start(await get(`task${skip}`));
    const paste = async () => showPasteForm(() => show(chat));
    const choices = row(
      info.passages > 0 && button("Another passage", () => notice.run(another)),
      button("Paste a passage", () => notice.run(paste)),
    );
    const columns = [passageCard(passage, picker, choices), conversationCard(chat, notice, picker)];
    fill(body, element("div", { class: "columns even" }, columns));
  }

  /** @param {(() => void) | null} cancel */
  function showPasteForm(cancel) {
    const text = element("textarea", { rows: 10, required: true, dir: "auto" });
    fill(tools);
    fill(
      body,
      card(
        heading("Paste a passage to talk about"),
        hint("This studio has no FAQ and no index, so the model answers from one passage."),
        form(
          () => start({ text: text.value, title: "Your passage" }),
          field("Passage", text),
          row(submitButton("Talk about it"), cancel && button("Cancel", cancel)),
        ),
      ),
    );
    if (cancel) text.focus();
  }

  /** @type {Chat | null} */
  const saved = drafts.get("chat");
  if (saved && Boolean(saved.passage) === needsPassage) show(saved);
  else if (!needsPassage) show(newChat(null));
  else if (info.passages > 0) show(newChat(await get("task")));
  else showPasteForm(null);
}
