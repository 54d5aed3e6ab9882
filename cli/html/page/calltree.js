// The chains of instrumented calls, as a tree. Row 0 stands for the whole run, and a parent comes
// before its children.

import {functions, readBlock} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./profile.js').Functions} Functions */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @typedef {object} CallRows
 * @property {number[]} parent -1 for row 0
 * @property {number[]} function an index into Functions; -1 for row 0
 * @property {Figure[]} calls
 * @property {Series[]} measures
 */
/** @typedef {CallRows & {children: number[][]}} CallTree */

/** @type {CallTree|null} */
let parsedCallTree = null;

/** @returns {CallTree} */
export function callTree() {
  if (parsedCallTree) return parsedCallTree;
  /** @type {CallRows} */
  const rows = readBlock('calls');
  /** @type {number[][]} */
  const children = rows.parent.map(() => []);
  rows.parent.forEach((parent, row) => children[parent]?.push(row));
  return parsedCallTree = {...rows, children};
}

/**
 * @param {number} row
 * @returns {string}
 */
export function frameName(row) {
  return functions.name[callTree().function [row]] ?? 'all';
}

/**
 * @param {Figure[]} own
 * @returns {number[]} for each row, the sum at and below it
 */
export function sumBelow(own) {
  const parent = callTree().parent;
  const sums = own.map(value => Math.max(0, value ?? 0));
  for (let row = sums.length - 1; row > 0; row--) sums[parent[row]] += sums[row];
  return sums;
}

/**
 * Who calls a function and whom it calls, as [function, calls], most calls first.
 * @param {number} index
 * @returns {{callers: [number, number][], callees: [number, number][]}}
 */
export function neighboursOf(index) {
  const tree = callTree();
  /** @type {Map<number, number>[]} */
  const [callers, callees] = [new Map(), new Map()];
  tree.function.forEach((callee, row) => {
    const caller = tree.function [tree.parent[row]] ?? -1, calls = tree.calls[row] ?? 0;
    if (caller < 0) return;
    if (callee === index) callers.set(caller, (callers.get(caller) ?? 0) + calls);
    if (caller === index) callees.set(callee, (callees.get(callee) ?? 0) + calls);
  });
  const ranked = (/** @type {Map<number, number>} */ map) => [...map].sort((a, b) => b[1] - a[1]);
  return {callers: ranked(callers), callees: ranked(callees)};
}
