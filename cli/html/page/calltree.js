// The call paths, as a tree. Row 0 stands for the whole run, and a parent comes
// before its children.

import {functions, rankingFirst, readBlock} from './profile.js';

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

/** @typedef {{index: number, calls: number, cost: Figure, isEstimate: boolean}} Neighbour */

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
  const sums = own.map(value => Math.max(0, value ?? 0));
  for (let row = sums.length - 1; row > 0; row--) sums[parent[row]] += sums[row];
  return sums;
}

/**
 * Who calls a function and whom it calls, with the first measure of those calls, costliest first.
 * @param {number} index
 * @returns {{callers: Neighbour[], callees: Neighbour[]}}
 */
export function neighboursOf(index) {
  const tree = callTree(), series = tree.measures[0];
  /** @type {Map<number, Neighbour>[]} */
  const [callers, callees] = [new Map(), new Map()];
  const add =
      (/** @type {Map<number, Neighbour>} */ all, /** @type {number} */ other,
       /** @type {number} */ row) => {
        const neighbour = all.get(other) ?? {index: other, calls: 0, cost: 0, isEstimate: false};
        const cost = series?.total[row] ?? null;
        neighbour.calls += tree.calls[row] ?? 0;
        neighbour.cost = cost === null || neighbour.cost === null ? null : neighbour.cost + cost;
        neighbour.isEstimate ||= Boolean(series?.totalError?.[row]);
        all.set(other, neighbour);
      };
  tree.function.forEach((callee, row) => {
    const caller = tree.function [tree.parent[row]] ?? -1;
    if (callee === index && caller >= 0) add(callers, caller, row);
    if (caller === index) add(callees, callee, row);
  });
  const ranked = (/** @type {Map<number, Neighbour>} */ all) => [...all.values()].sort(
      (a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.calls - a.calls);
  return {callers: ranked(callers), callees: ranked(callees)};
}
