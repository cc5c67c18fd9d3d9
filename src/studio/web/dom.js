// Builds elements. A string always becomes a text node, never markup.

/** @typedef {Node | string | false | null | undefined} Child The last three are left out. */

/**
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
}

/**
 * @param {Element} node
 * @param {Record<string, any>} attributes
 * @param {(Child | Child[])[]} children
 */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] Those named `onEVENT` are listeners.
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  build(node, attributes, children);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @param {...(Child | Child[])} children
 */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  build(node, attributes, children);
  return node;
}

/**
 * Leaves the same text alone, since a live region would read it again.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

let lastId = 0;
export const uniqueId = () => `id-${++lastId}`;

/**
 * Tells a screen reader.
 * @param {string} sentence
 */
export function announce(sentence) {
  fill(/** @type {HTMLElement} */ (document.getElementById("announcer")), sentence);
}
