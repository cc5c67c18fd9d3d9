// The review page: the admin decides about live questions, one group of wordings at a time.

import { get, post } from "./api.js";
import { element, fill } from "./dom.js";
import { entryText, openEntryForm, openEntrySearch } from "./entry-dialogs.js";
import { counted, number } from "./format.js";
import { Notice, button, card, emptyState, heading, hint } from "./widgets.js";

/** @import { Entry, Page } from "./types.js" */

/**
 * @typedef {object} Group
 * @property {{id: number, text: string, times: number, leftOut?: boolean}[]} questions
 * @property {string | null} reason
 * @property {(Entry & {score: number})[]} candidates
 */

const NUMBER_KEYS = 9;

/** @type {Record<string, string>} */
const REASONS = {
  answered: "The FAQ answered, but was unsure.",
  ambiguous: "The FAQ could not choose between entries.",
  unsupported: "No entry seemed to answer this.",
  out_of_domain: "This seemed to be on another subject.",
  not_a_question: "This did not seem to be a question.",
};

class Review {
  #page;
  #notice = new Notice();
  #status = element("p", { class: "feedback good", role: "status" });
  /** @type {{waiting: number, rebuilding: boolean, error: string | null, groups: Group[]}} */
  #queue = { waiting: 0, rebuilding: false, error: null, groups: [] };
  /** @type {{group: Group, questions: number[]}[]} */
  #decided = [];
  #view = element("div", { class: "stack" });

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    fill(page.body, this.#view, this.#notice.element, this.#status);
  }

  async start() {
    this.#queue = await get("review");
    this.#draw();
  }

  /** Shows the next group, from a fresh batch if this one is used up. */
  async #advance() {
    try {
      if (this.#queue.groups.length === 0) this.#queue = await get("review");
    } finally {
      this.#draw();
      this.#view.querySelector("h2")?.focus();
    }
  }

  #draw() {
    const { groups, waiting, error } = this.#queue;
    const editAny = () => this.#search("Edit an entry", (entry) => this.#edit(entry));
    const undo = button("Undo", () => this.#notice.run(() => this.#undo()), { key: "U" });
    undo.disabled = this.#decided.length === 0;
    fill(
      this.#page.tools,
      element("span", { class: "badge" }, `${number(waiting)} waiting`),
      undo,
      button("Edit an entry", editAny, { key: "E" }),
    );
    fill(
      this.#view,
      error && element("p", { class: "notice" }, `The FAQ could not be rebuilt: ${error}`),
      groups.length > 0
        ? element(
            "div",
            { class: "columns even" },
            this.#wordings(groups[0]),
            this.#choices(groups[0]),
          )
        : emptyState(
            "The queue is empty",
            "Questions arrive here when the chat or the API is unsure of them or cannot answer them.",
            button("Check again", () => this.#notice.run(() => this.#advance())),
          ),
    );
  }

  /** @param {Group} group */
  #wordings({ questions, reason }) {
    const wordings = questions.map((question) => {
      const onchange = () => (question.leftOut = !question.leftOut);
      return element(
        "label",
        { class: "wording" },
        element("input", { type: "checkbox", checked: !question.leftOut, onchange }),
        element("span", { dir: "auto" }, question.text),
        element("small", {}, counted(question.times, "time")),
      );
    });
    const legend = element(
      "legend",
      {},
      "Untick a wording that does not belong. It stays in the queue.",
    );
    return card(
      heading(questions[0].text),
      hint(
        `Asked ${counted(
          questions.reduce((sum, { times }) => sum + times, 0),
          "time",
        )}. `,
        REASONS[reason ?? ""],
      ),
      questions.length > 1 && element("fieldset", {}, legend, wordings),
    );
  }

  /** @param {Group} group */
  #choices(group) {
    /**
     * @param {object} decision
     * @param {string} done
     */
    const decide = (decision, done) =>
      this.#notice.run(async () => {
        await this.#record(group, decision, done);
        await this.#advance();
      });
    const assign = (/** @type {Entry} */ { label }) =>
      decide({ decision: "assign", label }, `Assigned to “${label}”`);
    const candidates = group.candidates.slice(0, NUMBER_KEYS).map((entry, i) =>
      element(
        "div",
        { class: "candidate" },
        button(entryText(entry), () => assign(entry), { key: String(i + 1) }),
        button("Edit", () => this.#edit(entry), { kind: "link", name: `Edit “${entry.label}”` }),
      ),
    );
    return card(
      element("h3", {}, "Which entry answers it?"),
      element("div", { class: "actions" }, candidates),
      this.#queue.rebuilding && hint("These may not reflect your latest decisions yet."),
      element(
        "div",
        { class: "actions pairs" },
        button("Another entry", () => this.#search("Assign to an entry", assign), { key: "/" }),
        button("New entry", () => this.#create(group), { key: "N" }),
        button("Out of scope", () => decide({ decision: "out_of_scope" }, "Marked out of scope"), {
          key: "O",
        }),
        button("Dismiss", () => decide({ decision: "dismiss" }, "Dismissed"), { key: "D" }),
      ),
      hint("The FAQ learns to refuse what is out of scope. Dismissing teaches it nothing."),
    );
  }

  /**
   * @param {Group} group
   * @param {object} decision
   * @param {string} done
   */
  async #record(group, decision, done) {
    const included = group.questions.filter((question) => !question.leftOut);
    if (included.length === 0) return this.#notice.show("Tick at least one wording.");
    const questions = included.map(({ id }) => id);
    this.#queue.waiting = (await post("review", { questions, ...decision })).waiting;
    this.#queue.groups = this.#queue.groups.filter((other) => other !== group);
    this.#decided.push({ group, questions });
    this.#status.textContent = `${done}: ${included[0].text}`;
  }

  async #undo() {
    const { group, questions } = this.#decided[this.#decided.length - 1];
    const reply = await post("review", { questions, decision: "undo" }, { repeatable: true });
    this.#decided.pop();
    this.#queue.waiting = reply.waiting;
    // A wording that was left out may have come back in a group of its own.
    const ids = new Set(group.questions.map(({ id }) => id));
    const others = this.#queue.groups.filter(
      (other) => !other.questions.some(({ id }) => ids.has(id)),
    );
    this.#queue.groups = [group, ...others];
    this.#status.textContent = "Undone.";
    await this.#advance();
  }

  /**
   * @param {string} title
   * @param {(entry: Entry) => void} onPick
   */
  async #search(title, onPick) {
    /** @type {Entry[] | undefined} */
    let entries;
    await this.#notice.run(async () => ({ entries } = await get("faq/entries")));
    if (entries && !this.#page.signal.aborted) openEntrySearch(title, entries, onPick);
  }

  /** @param {Group} group */
  #create(group) {
    const first = group.questions.find((question) => !question.leftOut);
    if (!first) return this.#notice.show("Tick at least one wording.");
    openEntryForm(
      { label: first.text, answer: "" },
      {
        isNew: true,
        save: (entry) => this.#record(group, { decision: "new", ...entry }, "Added as a new entry"),
        onSaved: () => this.#notice.run(() => this.#advance()),
      },
    );
  }

  /** @param {Entry} entry */
  #edit(entry) {
    const save = async (/** @type {Entry} */ edited) => {
      await post("faq/entries", edited, { repeatable: true });
      const groups = [...this.#queue.groups, ...this.#decided.map(({ group }) => group)];
      for (const candidate of groups.flatMap((group) => group.candidates)) {
        if (candidate.label === edited.label) candidate.answer = edited.answer;
      }
      this.#status.textContent = `Changed the answer of “${edited.label}”.`;
    };
    openEntryForm(entry, {
      isNew: false,
      save,
      onSaved: () => this.#notice.run(() => this.#advance()),
    });
  }
}

/** @param {Page} page */
export const showReview = (page) => new Review(page).start();
