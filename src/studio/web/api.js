// Requests to the server, and their retries.

import { contributor, storedKey } from "./identity.js";
import { pause } from "./timing.js";

const ATTEMPTS = 5;
const LONGEST_PAUSE_SECONDS = 30;
const TIMEOUT_SECONDS = 60;
const UNREACHABLE = 0;
const REFUSED_FOR_NOW = [429, 503];
const OUTCOME_UNKNOWN = [UNREACHABLE, 502, 504];

/** Sends "unauthorized", and "delay" with a sentence that is empty once the delay is over. */
export const apiEvents = new EventTarget();

export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {number} [retryAfter] In seconds.
   */
  constructor(status, message, retryAfter = 0) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

/**
 * @typedef {object} Options
 * @property {boolean} [repeatable] The server counts it once, however often it arrives.
 * @property {string} [idempotencyKey] Makes it repeatable.
 * @property {string} [key] One to try in place of the stored key.
 * @property {boolean} [file] The reply is a Blob, and may take any time.
 */

/**
 * @param {string} path
 * @param {RequestInit} init
 * @param {boolean} file
 */
async function sendOnce(path, init, file) {
  const signal = file ? null : AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  let response;
  try {
    response = await fetch(`api/${path}`, { ...init, signal });
    if (response.ok) return await (file ? response.blob() : response.json());
  } catch {
    throw new ApiError(UNREACHABLE, "The server cannot be reached.");
  }
  const problem = await response.json().catch(() => null);
  throw new ApiError(
    response.status,
    problem?.error ?? `The server replied with status ${response.status}.`,
    Number(response.headers.get("Retry-After")) || 0,
  );
}

/** @param {string} sentence */
const reportDelay = (sentence) =>
  apiEvents.dispatchEvent(new CustomEvent("delay", { detail: sentence }));

/**
 * @param {string} method
 * @param {string} path
 * @param {object | undefined} body
 * @param {Options} options
 */
async function send(method, path, body, { repeatable, idempotencyKey, key, file = false }) {
  const headers = new Headers({ "X-Contributor": contributor() });
  const bearer = key ?? storedKey();
  if (bearer) headers.set("Authorization", `Bearer ${bearer}`);
  if (body) headers.set("Content-Type", "application/json");
  if (idempotencyKey) headers.set("Idempotency-Key", idempotencyKey);

  let attempt = 1;
  try {
    for (; ; attempt++) {
      try {
        return await sendOnce(path, { method, headers, body: JSON.stringify(body) }, file);
      } catch (error) {
        const { status, retryAfter } = /** @type {ApiError} */ (error);
        if (status === 401 && !key) apiEvents.dispatchEvent(new Event("unauthorized"));
        const busy = REFUSED_FOR_NOW.includes(status);
        const safe = busy || (OUTCOME_UNKNOWN.includes(status) && (repeatable || idempotencyKey));
        if (!safe || attempt === ATTEMPTS || retryAfter > LONGEST_PAUSE_SECONDS) throw error;
        reportDelay(`The server ${busy ? "is busy" : "cannot be reached"}. Trying again…`);
        // The jitter keeps everyone who was refused from returning at once.
        await pause((retryAfter || 2 ** attempt / 8) + Math.random() / 4);
      }
    }
  } finally {
    if (attempt > 1) reportDelay("");
  }
}

/**
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export const get = (path, options) =>
  send("GET", path, undefined, { repeatable: true, ...options });

/**
 * @param {string} path
 * @param {object} [body]
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export const post = (path, body = {}, options = {}) => send("POST", path, body, options);

/**
 * A plain link could not carry the key.
 * @param {string} path
 * @param {string} fileName
 */
export async function download(path, fileName) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await get(path, { file: true }));
  link.download = fileName;
  link.click();
  pause(TIMEOUT_SECONDS).then(() => URL.revokeObjectURL(link.href));
}
