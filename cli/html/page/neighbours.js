// Who calls a function, and whom it calls.

import {functionLink, hint, sectionTitle} from './controls.js';
import {html, range} from './dom.js';
import {counted, formatExact, marked, sum} from './format.js';
import {facts, functions, measureFormat, measureLabel, rankingFirst, readBlock} from './profile.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * A row for each caller and callee.
 * @typedef {object} Pairs
 * @property {number[]} caller -1 stands for code that is not timed
 * @property {number[]} callee
 * @property {number[]} calls
 * @property {number[]} recursive those of the calls that found the callee open already
 * @property {import('./profile.js').Series[]} measures of the others
 */

/** @type {Pairs} */
const pairs = readBlock('pairs');
const series = rankingFirst(pairs.measures).at(0);

/**
 * @param {number[]} side the callers or the callees
 * @param {number} index
 * @returns {number[]} the rows that have the function there, costliest first
 */
function rowsWith(side, index) {
  // A recursive call's cost is unknown, and may well be the highest.
  const cost = (/** @type {number} */ row) => series?.total[row] ?? Number.MAX_VALUE;
  return range(side.length)
      .filter(row => side[row] === index)
      .sort((a, b) => cost(b) - cost(a) || pairs.calls[b] - pairs.calls[a]);
}

/** @returns {Set<number>} the functions that have an OpenMP region or task somewhere below them */
function aboveRegions() {
  /** @type {number[][]} */
  const callers = [];
  pairs.callee.forEach((callee, row) => (callers[callee] ??= []).push(pairs.caller[row]));
  const regions = functions.listed.filter(index => / \[omp \d+\]/.test(functions.name[index]));
  const above = new Set(regions.flatMap(index => callers[index] ?? []));
  for (const index of above) callers[index]?.forEach(caller => above.add(caller));
  return above;
}

const startsWorkers = aboveRegions();

/**
 * @param {number} index
 * @returns {number} how many of the function's calls were made inside another of them
 */
export function recursiveCalls(index) {
  return sum(rowsWith(pairs.callee, index).map(row => pairs.recursive[row]));
}

/**
 * @param {number} row
 * @param {number} other the function to name
 * @returns {HTMLElement}
 */
function neighbour(row, other) {
  const calls = pairs.calls[row], recursive = pairs.recursive[row];
  const some = recursive && recursive < calls ? `, ${formatExact(recursive)} recursive` : '';
  const cost = recursive === calls && recursive ?
      'recursive' :
      series && marked(measureFormat(series.name)(series.total[row]), series.totalError?.[row]);
  return html('li', {}, [
    other < 0 ? html('i', {}, ['no timed caller']) : functionLink(other),
    html('span', {}, [counted(calls, 'call') + some]),
    html('span', {class: 'figure'}, [cost ?? '']),
  ]);
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
export function neighbourSections(index) {
  const callers = rowsWith(pairs.callee, index), callees = rowsWith(pairs.caller, index);
  /** @type {(title: string, rows: number[], others: number[]) => Child[]} */
  const section = (title, rows, others) => rows.length ?
      [
        sectionTitle(title, series ? measureLabel(series.name) : ''),
        html('ul', {}, rows.map(row => neighbour(row, others[row]))),
      ] :
      [];
  return [
    ...section('Called by', callers, pairs.caller),
    ...section('Calls', callees, pairs.callee),
    [...callers, ...callees].some(row => pairs.recursive[row]) &&
        hint('What a recursive call costs is listed at the outermost call of its function.'),
    startsWorkers.has(index) &&
        hint(
            'These lists and the flame graph also have the OpenMP workers that it started. ' +
            'Total has only the threads that called it.'),
    facts.get('format') === '1' && callers.length + callees.length > 0 &&
        hint('In results of this version, the outermost caller also has all recursive calls.'),
  ];
}
