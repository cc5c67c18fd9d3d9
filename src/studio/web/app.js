// The shell: shows the page that the address names, or asks for the key that it needs.

import { ApiError, apiEvents, get } from "./api.js";
import { showChallenge } from "./challenge.js";
import { showChat } from "./chat.js";
import { showCollection } from "./collection.js";
import { showDashboard } from "./dashboard.js";
import { element, fill, setText } from "./dom.js";
import { sentence } from "./format.js";
import { storeKey, storedKey, takeKeyFromAddress } from "./identity.js";
import { keyForm } from "./key-form.js";
import { showReview } from "./review.js";
import { pressShortcut } from "./shortcuts.js";
import { showVerification } from "./verification.js";
import { button, emptyState, hint } from "./widgets.js";

/** @import { Info } from "./types.js" */

const PAGES = [
  { hash: "#/chat", title: "Chat", show: showChat, purpose: "Ask a question, and follow it up." },
  {
    hash: "#/challenge",
    title: "Challenge",
    show: showChallenge,
    purpose: "Try to stump the model. It learns from your corrections.",
  },
  {
    hash: "#/review",
    title: "Review",
    show: showReview,
    purpose: "Teach the FAQ what it could not answer.",
    admin: true,
  },
  {
    hash: "#/collection",
    title: "Collection",
    show: showCollection,
    purpose: "Hold a dialogue with a partner: one asks, and one answers from a passage.",
  },
  {
    hash: "#/verification",
    title: "Verification",
    show: showVerification,
    purpose: "Answer someone else’s question, then see whether you agree.",
  },
  {
    hash: "#/dashboard",
    title: "Dashboard",
    show: showDashboard,
    purpose: "What has been collected, and how the model is doing.",
  },
];

const part = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

let visit = new AbortController();

function currentPage() {
  return PAGES.find((page) => page.hash === location.hash) ?? PAGES[0];
}

/** Ends the last visit, and puts up an empty page. What the last one still draws is not seen. */
function beginVisit() {
  visit.abort();
  visit = new AbortController();
  const { hash, title, purpose } = currentPage();
  document.title = `${title} · askwell studio`;
  for (const link of part("nav").querySelectorAll("a")) {
    link.setAttribute("aria-current", link.hash === hash ? "page" : "false");
  }
  const tools = element("div", { class: "row" });
  const body = element("div", { class: "page stack" });
  const titles = element("div", {}, element("h1", { tabindex: -1 }, title), hint(purpose));
  fill(part("main"), element("div", { class: "page-head" }, titles, tools), body);
  return { body, tools, signal: visit.signal };
}

/** @param {Info | null} info */
function showFooter(info) {
  const forget = () => {
    storeKey(null);
    navigate();
  };
  fill(
    part("footer"),
    info && element("span", {}, `askwell ${info.version}`),
    element("a", { href: "openapi.json" }, "API"),
    storedKey() && button(`Forget the ${info?.admin ? "admin " : ""}key`, forget, { kind: "link" }),
  );
}

/** @param {boolean} admin */
function askForKey(admin) {
  const { body } = beginVisit();
  const title = admin ? "This page needs the admin key" : "This studio needs a key";
  fill(body, keyForm({ title, admin, onAccepted: navigate }));
  body.querySelector("input")?.focus();
}

async function showPage() {
  takeKeyFromAddress();
  const page = currentPage();
  const { body, tools, signal } = beginVisit();
  try {
    const info = await get("info");
    if (signal.aborted) return;
    showFooter(info);
    if (page.admin && !info.admin) askForKey(true);
    else await page.show({ body, tools, info, signal });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const retry = button("Try again", navigate, { kind: "primary" });
    fill(body, emptyState("This page could not be loaded", sentence(error.message), retry));
  }
}

function navigate() {
  showPage();
  part("h1").focus();
}

fill(
  part("nav"),
  PAGES.map(({ hash, title }) => element("a", { href: hash }, title)),
);
part("#skip").addEventListener("click", () => part("h1").focus());
addEventListener("hashchange", navigate);
addEventListener("keydown", pressShortcut);
apiEvents.addEventListener("unauthorized", () => {
  showFooter(null);
  askForKey(Boolean(currentPage().admin));
});
apiEvents.addEventListener("delay", (event) =>
  setText(part("#connection"), /** @type {CustomEvent} */ (event).detail),
);
showPage();
