// Functions' names where there may be no room for all of one. In C++ many begin alike, so a name's
// namespaces and classes are cut before the rest of it.

import {html} from './dom.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * An operator's name may hold any bracket, or a type with a scope of its own.
 * @param {string} name
 * @returns {number} how many letters come up to the last :: outside brackets, with it
 */
function scopeLength(name) {
  let depth = 0, length = 0;
  for (const {0: token, index = 0} of name.matchAll(/::|[<([{}\])>]|\boperator\b/g)) {
    if (token === 'operator' && depth === 0) break;
    if (token === '::' && depth === 0) length = index + token.length;
    depth += Number('<([{'.includes(token)) - Number('>)]}'.includes(token));
  }
  return length;
}

/**
 * @param {string} name
 * @returns {Child[]}
 */
export function nameParts(name) {
  const length = scopeLength(name);
  if (!length) return [name];
  return [
    html('span', {class: 'scope'}, [name.slice(0, length)]),
    html('span', {class: 'member'}, [name.slice(length)]),
  ];
}
