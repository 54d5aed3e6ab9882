// The call paths, as a tree. Row 0 stands for the whole run, and a parent comes
// before its children.

import {functions, rankingFirst, readBlock} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @typedef {object} CallRows
 * @property {number[]} parent -1 for row 0
 * @property {number[]} function an index into Functions; -1 for row 0
 * @property {Figure[]} calls
 * @property {Figure[]} recursive those of the calls that came from deeper down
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
  return parsedCallTree = {...rows, measures: rankingFirst(rows.measures), children};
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
  const sums = parent.map((_, row) => Math.max(0, own[row] ?? 0));
  for (let row = sums.length - 1; row > 0; row--) sums[parent[row]] += sums[row];
  return sums;
}
