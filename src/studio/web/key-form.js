// Asks for a key, and stores it once the server has accepted it.

import { ApiError, get } from "./api.js";
import { element } from "./dom.js";
import { fitsInHeader, storeKey } from "./identity.js";
import { Notice, card, field, form, heading, hint, submitButton } from "./widgets.js";

/**
 * @param {string} key
 * @returns {Promise<import("./types.js").Info | null>} Null for a wrong key.
 */
async function tryKey(key) {
  if (!fitsInHeader(key)) return null;
  try {
    return await get("info", { key });
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}

/** @param {{title: string, admin: boolean, onAccepted: () => void}} options */
export function keyForm({ title, admin, onAccepted }) {
  const notice = new Notice();
  const input = element("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    "aria-describedby": notice.element.id,
  });
  const submit = async () => {
    const key = input.value.trim();
    const info = await tryKey(key);
    if (info && (info.admin || !admin)) {
      storeKey(key);
      onAccepted();
    } else {
      notice.show(admin ? "That is not the admin key." : "That key is not right.");
      input.select();
    }
  };
  const keyCard = card(
    heading(title),
    hint(!admin && "Open your invitation link, or enter the access key or the admin key. ", [
      "The admin key is in the file ",
      element("code", {}, "admin.key"),
      " of the data folder.",
    ]),
    form(
      () => notice.run(submit),
      field(admin ? "Admin key" : "Key", input, submitButton("Continue")),
      notice.element,
    ),
  );
  keyCard.classList.add("key-form");
  return keyCard;
}
