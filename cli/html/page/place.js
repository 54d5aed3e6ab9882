// The address ends in #VIEW or #VIEW/INDEX, so links, bookmarks and the Back button work.

import {html} from './dom.js';

/** @typedef {import('./dom.js').Attributes} Attributes */
/** @typedef {import('./dom.js').Child} Child */

/** @typedef {{parts: Child[], show?: (index: number) => void}} View */

/**
 * @param {string} view
 * @param {number} index
 * @returns {void}
 */
export function rememberPlace(view, index) {
  history.replaceState(null, '', `#${view}/${index}`);
}

/**
 * @param {string} view
 * @param {number} index
 * @param {Child[]} children
 * @param {Attributes} attributes
 * @returns {HTMLElement}
 */
export function linkTo(view, index, children, attributes = {}) {
  return html('a', {href: `#${view}/${index}`, ...attributes}, children);
}
