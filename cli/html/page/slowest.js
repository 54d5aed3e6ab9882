// A function's slowest calls: when and where each ran, and what it spent its time on.

import {formatMoment, timeOfDay} from './clock.js';
import {definitions, sectionTitle} from './controls.js';
import {html, range} from './dom.js';
import {formatExact, formatTime} from './format.js';
import {measureFormat, measureLabel, profile, rankingFirst, readBlock, sampled} from './profile.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * Each function's are together, the slowest first.
 * @typedef {object} SlowCalls
 * @property {number[]} function
 * @property {number[]} at when it began
 * @property {string[]} thread
 * @property {string[]} callpath
 * @property {string[]} cause
 * @property {string[]} value
 * @property {import('./format.js').Figure[]} items
 * @property {import('./profile.js').Series[]} measures
 */

/** @type {SlowCalls|null} */
const calls = readBlock('slowest');

/**
 * @param {SlowCalls} table
 * @param {number} row
 * @returns {HTMLElement}
 */
function slowCall({at, thread, callpath, cause, value, items, measures}, row) {
  const time = measures.find(({name}) => name === 'time_ns')?.total[row] ?? null;
  /** @type {[string, string][]} */
  const facts = [
    ['Began', timeOfDay(profile.startNs, at[row])],
    ['On', thread[row]],
    ['Call path', callpath[row].replaceAll(';', ' › ')],
    ['Value', value[row]],
    ['Items', items[row] === null ? '' : formatExact(items[row])],
  ];
  for (const {name, total} of rankingFirst(measures)) {
    if (total[row] !== null && name !== 'time_ns' && name !== 'real_cycles')
      facts.push([measureLabel(name), measureFormat(name)(total[row])]);
  }
  return html('details', {}, [
    html(
        'summary', {},
        [
          html('strong', {}, [formatTime(time)]),
          html('span', {}, [cause[row]]),
          html('span', {}, [`at ${formatMoment(at[row], at[row] / 1000)}`]),
          html('span', {}, [thread[row]]),
        ]),
    definitions(facts.filter(([, text]) => text)),
  ]);
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
export function slowestSection(index) {
  const rows = range(calls?.function.length ?? 0).filter(row => calls?.function [row] === index);
  if (!calls || !rows.length) return [];
  return [
    sectionTitle(sampled.has(index) ? 'Slowest of the sampled calls' : 'Slowest calls'),
    html('div', {class: 'slowest'}, rows.map(row => slowCall(calls, row))),
  ];
}
