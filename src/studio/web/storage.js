// JSON values that outlive a reload.

// Studios behind one proxy share an origin, and so its storage.
const PREFIX = `askwell:${new URL(".", location.href).pathname}:`;

/** @param {"localStorage" | "sessionStorage"} area */
function store(area) {
  // Storage may be blocked or full. The page then works until it is reloaded.
  const unsaved = new Map();
  return {
    /**
     * @param {string} name
     * @returns {any} Null if there is none.
     */
    get(name) {
      if (unsaved.has(name)) return unsaved.get(name);
      try {
        return JSON.parse(window[area].getItem(PREFIX + name) ?? "null");
      } catch {
        return null;
      }
    },
    /**
     * @param {string} name
     * @param {unknown} value Null removes it.
     */
    set(name, value) {
      try {
        if (value === null) window[area].removeItem(PREFIX + name);
        else window[area].setItem(PREFIX + name, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

export const settings = store("localStorage");

/** Kept for each tab, so that two tabs do not overwrite each other's work. */
export const drafts = store("sessionStorage");
