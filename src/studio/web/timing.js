/**
 * @param {number} seconds
 * @returns {Promise<void>}
 */
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/**
 * Runs a task with a pause before each run, so that slow runs never overlap.
 * @param {number} seconds
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} task
 */
export async function repeat(seconds, signal, task) {
  for (await pause(seconds); !signal.aborted; await pause(seconds)) await task();
}
