// Single-key shortcuts. A key presses the button that names it, so it works only while that shows.

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";

/** @param {KeyboardEvent} event */
export function pressShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (event.target instanceof Element && event.target.matches(TYPING)) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  for (const button of scope.querySelectorAll("button")) {
    const key = button.getAttribute("aria-keyshortcuts");
    if (key && key === event.key?.toUpperCase() && button.offsetParent) {
      event.preventDefault();
      button.click();
      return;
    }
  }
}
