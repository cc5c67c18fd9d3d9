// The admin's exports, backup and invitation link.

import { download } from "./api.js";
import { element } from "./dom.js";
import { linkWithKey } from "./identity.js";
import { Notice, button, card, field, hint, row, textInput } from "./widgets.js";

const EXPORTS = [
  ["SQuAD", "squad", "json"],
  ["QuAC", "quac", "json"],
  ["FriendsQA", "friendsqa", "json"],
  ["CSV", "csv", "csv"],
];

export function exportCard() {
  const notice = new Notice();
  /**
   * @param {string} label
   * @param {string} path
   * @param {string} fileName
   */
  const saving = (label, path, fileName) =>
    button(label, () => notice.run(() => download(path, fileName)));
  const exports = EXPORTS.map(([label, format, extension]) =>
    saving(label, `export?format=${format}`, `askwell-${format}.${extension}`),
  );
  return card(
    element("h2", {}, "Export and backup"),
    hint(
      "An export holds all that people have answered, ready for ",
      element("code", {}, "askwell train"),
      ".",
    ),
    row(exports),
    row(saving("Back up the database", "backup", "askwell-backup.sqlite")),
    notice.element,
  );
}

/** @param {string} accessKey */
export function invitationCard(accessKey) {
  const link = textInput({ value: linkWithKey(accessKey), readonly: true });
  const status = element("p", { class: "hint", role: "status" });
  const copy = () => {
    link.select();
    // navigator.clipboard is missing on plain http.
    status.textContent = document.execCommand("copy") ? "Copied." : "Copy the selected link.";
  };
  const isLoopback = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return card(
    element("h2", {}, "Invite people"),
    hint(
      "Anyone with this link can contribute, with no account. It does not make them an admin.",
      isLoopback &&
        ` For another computer, replace ${location.hostname} with the server’s address.`,
    ),
    field("Invitation link", link, button("Copy", copy)),
    status,
  );
}
