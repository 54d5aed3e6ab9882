// Building elements. Users' text only ever enters the page as text nodes and attribute values.

/** @typedef {Record<string, string|number|boolean|null|undefined>} Attributes */
/** @typedef {Node|string|null|false} Child */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
export function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) node.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) node.append(child);
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 * @returns {void}
 */
export function setChildren(parent, children) {
  parent.replaceChildren();
  fill(parent, {}, children);
}

/**
 * The number in the data-index of the nearest element around the event's target, or -1.
 * @param {Event} event
 * @returns {number}
 */
export function indexAt(event) {
  const found = event.target instanceof Element && event.target.closest('[data-index]');
  return found ? Number(found.getAttribute('data-index')) : -1;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, () => void>} actions by the name of the key
 * @returns {void}
 */
export function onKeys(element, actions) {
  element.addEventListener('keydown', event => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/**
 * @param {number} length
 * @returns {number[]} 0, 1, ... length - 1
 */
export function range(length) {
  return Array.from({length}, (_, index) => index);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 * @returns {number}
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
