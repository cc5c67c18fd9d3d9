// The dashboard page: keeps its figures fresh, and gives the admin their controls.

import { get, post } from "./api.js";
import {
  dataSetCard,
  plots,
  totals,
  trainingState,
  typesCard,
  versionsTable,
} from "./dashboard-sections.js";
import { exportCard, invitationCard } from "./data-tools.js";
import { announce, element, fill } from "./dom.js";
import { keyForm } from "./key-form.js";
import { repeat } from "./timing.js";
import { Notice, button, card, heading, row } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Page } from "./types.js" */

const BUSY_POLL_SECONDS = 1;
const IDLE_POLL_SECONDS = 15;

/**
 * A place that is redrawn only when its data changes, so that it keeps the focus.
 * @param {string} kind
 * @param {(...data: any[]) => Child | Child[]} draw
 */
function slot(kind, draw) {
  const place = element("div", { class: kind });
  let drawn = "";
  return {
    element: place,
    /** @param {...any} data */
    update(...data) {
      const latest = JSON.stringify(data);
      if (latest !== drawn) fill(place, draw(...data));
      drawn = latest;
    },
  };
}

/** @param {Page} page */
export async function showDashboard({ body, info, signal }) {
  const notice = new Notice();
  const modelHeading = heading("Model");
  const status = element("p", { class: "hint", role: "status" });
  let training = false;
  let snapshotCount = 0;
  let awaitsSnapshot = false;

  const serve = (/** @type {number} */ version) =>
    notice.run(async () => {
      showLearning(await post("rollback", { version }, { repeatable: true }));
      modelHeading.focus();
      announce(`Version ${version} is answering.`);
    });
  const counts = slot("stack", totals);
  const history = slot("stack", plots);
  const details = slot("columns even level", (stats, dataSet) => [
    dataSetCard(dataSet),
    typesCard(stats),
  ]);
  const state = slot("stack", trainingState);
  const versions = slot("stack", (learning) => versionsTable(learning, info.admin ? serve : null));

  /** @param {any} learning */
  function showLearning(learning) {
    if (training && learning.state === "idle") announce("Training has finished.");
    training = learning.state === "training";
    state.update(learning);
    versions.update({ versions: learning.versions, current: learning.current });
  }

  async function refreshProgress() {
    const [learning, { snapshots }] = await Promise.all([get("learning"), get("snapshots")]);
    showLearning(learning);
    history.update(snapshots);
    if (awaitsSnapshot && snapshots.length > snapshotCount) {
      awaitsSnapshot = false;
      status.textContent = "The snapshot is in the plots.";
    }
    snapshotCount = snapshots.length;
  }

  async function refreshCounts() {
    const [stats, dataSet] = await Promise.all([get("stats"), get("data-set")]);
    counts.update(stats, dataSet);
    details.update(stats, dataSet);
  }

  const train = async () => showLearning(await post("train"));
  const takeSnapshot = async () => {
    await refreshProgress();
    await post("snapshots");
    awaitsSnapshot = true;
    status.textContent = "Taking a snapshot…";
  };

  const refreshAll = () => Promise.all([refreshProgress(), refreshCounts()]);
  await refreshAll();
  const controls = row(
    button("Train now", () => notice.run(train), { kind: "primary" }),
    button("Take a snapshot", () => notice.run(takeSnapshot)),
    status,
  );
  const adminCards = info.admin
    ? [exportCard(), info.access_key && invitationCard(info.access_key)]
    : keyForm({
        title: "Train, export or back up",
        admin: true,
        onAccepted: () => location.reload(),
      });
  fill(
    body,
    counts.element,
    history.element,
    card(modelHeading, state.element, info.admin && controls, notice.element, versions.element),
    details.element,
    element("div", { class: "columns even level" }, adminCards),
  );

  repeat(IDLE_POLL_SECONDS, signal, async () => {
    if (!document.hidden) await notice.poll(refreshAll);
  });
  repeat(BUSY_POLL_SECONDS, signal, async () => {
    if (!document.hidden && (training || awaitsSnapshot)) await notice.poll(refreshProgress);
  });
}
