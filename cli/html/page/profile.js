// The data that `papiinstr html` wrote into the page. Tables are stored by column. What only one
// view needs is in a block of its own, which is parsed when that view first shows it.

import {formatCount, formatTime, ratio} from './format.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./format.js').Format} Format */

/**
 * One measure of every row of a table. Only sampled results have errors.
 * @typedef {object} Series
 * @property {string} name
 * @property {Figure[]} total
 * @property {Figure[]} self
 * @property {Figure[]} [totalError]
 * @property {Figure[]} [selfError]
 */

/**
 * What functions and values both have.
 * @typedef {object} Calls
 * @property {Figure[]} calls
 * @property {Figure[]} [items]
 * @property {Series[]} measures
 * @property {{name: string, values: Figure[]}[]} latency minimum, percentiles and maximum
 * @property {number[]} sampled the rows whose latencies are of some calls only
 */

/**
 * Each function's time over ranks or threads.
 * @typedef {object} Spread
 * @property {string} over
 * @property {'Self'|'Inclusive'} scope
 * @property {Figure[]} mean
 * @property {Figure[]} most
 * @property {Figure[]} cost the most less the mean
 * @property {string[]} slowest
 */

/**
 * @typedef {object} Functions
 * @property {number[]} listed those in functions.csv; the others have only a graph
 * @property {string[]} name
 * @property {string[]} symbol empty where it is the name
 * @property {string[]} file
 * @property {Figure[]} line
 * @property {{name: string, values: Figure[], measure: string, isShare: boolean}[]} ratios of self
 *     figures
 * @property {{name: string, values: Figure[], isTime: boolean}[]} metrics those of --metric
 * @property {Spread[]} spreads
 * @property {Series[]} [least] over processes, if there are several
 * @property {Series[]} [most]
 * @property {number[]} tooShort the functions whose typical call takes less than shortLimitNs
 * @property {number} shortLimitNs
 * @property {number[]} countedOnly
 */

/**
 * @typedef {object} Profile
 * @property {[string, string][]} facts
 * @property {string[]} notes
 * @property {{text: string, isSerious: boolean}[]} caveats
 * @property {string[]} times the measures that are in nanoseconds
 * @property {string} ranking the measure that views start with
 * @property {boolean} hasWaiting whether much of the time was off the CPU
 * @property {number} processes
 * @property {string} startNs
 * @property {boolean} isWindow whether it is of part of the run, as the first note then says
 * @property {Functions & Calls} functions
 */

/**
 * @param {string} id
 * @returns {any} null if the page has no such block
 */
export function readBlock(id) {
  return JSON.parse(document.getElementById(`data-${id}`)?.textContent ?? 'null');
}

/**
 * @param {string} id
 * @returns {boolean}
 */
export function hasBlock(id) {
  return document.getElementById(`data-${id}`) !== null;
}

/** @type {Profile} */
export const profile = readBlock('profile');
export const functions = profile.functions;
export const facts = new Map(profile.facts);
export const tooShort = new Set(functions.tooShort);
/** Only where others were timed is that worth a mark. */
export const countedOnly = new Set(functions.measures.length ? functions.countedOnly : []);
export const sampled = new Set(functions.sampled);
/**
 * The functions with some figure that is an estimate, as is whatever follows from their figures.
 */
export const estimated = new Set(functions.listed.filter(
    row => functions.measures.some(
        ({totalError, selfError}) => totalError?.[row] || selfError?.[row])));

/**
 * @param {number} index
 * @returns {string} the class that puts ~ or # before a function's name
 */
export function functionMark(index) {
  return tooShort.has(index) ? 'short' : countedOnly.has(index) ? 'counted' : '';
}

/** @returns {string[]} what the marks mean that this result has */
export function markLegend() {
  return [
    estimated.size > 0 && '≈ estimated from samples',
    tooShort.size > 0 && '~ too short to time within 10%',
    countedOnly.size > 0 && '# only counted',
  ].flatMap(text => text || []);
}

/**
 * @param {number[]} rows of functions
 * @returns {string} what their items are called: a loop's are its rounds
 */
export function itemName(rows) {
  const areRounds = (/** @type {number} */ row) =>
      functions.items?.[row] === null || functions.name[row].includes(' [loop@');
  return rows.every(areRounds) ? 'round' : 'item';
}

/** In the order of display. Events follow. */
const MEASURE_LABELS = new Map([
  ['time_ns', 'Time'],
  ['cpu_ns', 'On the CPU'],
  ['off_cpu_ns', 'Off the CPU'],
  ['blocked_ns', 'Blocked'],
  ['preempted_ns', 'Preempted'],
  ['real_cycles', 'Timer ticks'],
]);

/**
 * @param {string} measure
 * @returns {string}
 */
export function measureLabel(measure) {
  return MEASURE_LABELS.get(measure) ?? measure;
}

/**
 * @param {string} measure
 * @returns {Format}
 */
export function measureFormat(measure) {
  return profile.times.includes(measure) ? formatTime : formatCount;
}

/**
 * @param {Series[]} measures
 * @returns {Series[]} the ranking one first
 */
export function rankingFirst(measures) {
  const order = [profile.ranking, ...MEASURE_LABELS.keys(), ...measures.map(({name}) => name)];
  return [...measures].sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
}

/**
 * Tables and charts give no room to a measure that says the same as others.
 * @param {Series[]} measures
 * @returns {Series[]} the ranking one first
 */
export function distinctMeasures(measures) {
  const has = (/** @type {string} */ name) => measures.some(series => series.name === name);
  const byCpu = profile.ranking === 'cpu_ns' && has('cpu_ns');
  const isSpent = (/** @type {string} */ name) =>
      measures.some(series => series.name === name && series.total.some(Boolean));
  const waits = profile.hasWaiting && isSpent('off_cpu_ns');
  const needed = new Map([
    ['time_ns', !byCpu || waits],
    ['cpu_ns', byCpu],
    ['off_cpu_ns', waits && !has('blocked_ns')],
    ['blocked_ns', waits && isSpent('blocked_ns')],
    ['preempted_ns', waits && isSpent('preempted_ns')],
    ['real_cycles', !has('time_ns')],
  ]);
  return rankingFirst(measures).filter(series => needed.get(series.name) ?? true);
}

/**
 * One figure, with its error if it is an estimate.
 * @param {Series} series
 * @param {'total'|'self'} part
 * @param {number} row
 * @returns {string}
 */
export function figureText(series, part, row) {
  const format = measureFormat(series.name);
  const error = errorsOf(series, part)?.[row];
  return format(series[part][row]) + (error ? ` ± ${format(error)}` : '');
}

/**
 * @param {Series[]} measures
 * @param {number} row
 * @returns {[string, string][]} each measure's name and figures
 */
export function measureFigures(measures, row) {
  return distinctMeasures(measures).filter(({total}) => total[row] !== null).map(series => {
    const differs = series.self[row] !== null && series.self[row] !== series.total[row];
    const self = differs ? `, self ${figureText(series, 'self', row)}` : '';
    return [measureLabel(series.name), figureText(series, 'total', row) + self];
  });
}

/**
 * @param {Series} series
 * @param {'total'|'self'} part
 * @returns {Figure[]|undefined}
 */
export function errorsOf(series, part) {
  return part === 'self' ? series.selfError : series.totalError;
}

/**
 * @param {Series} series
 * @param {number[]} rows
 * @returns {Series} with only those
 */
export function seriesOfRows({name, total, self, totalError, selfError}, rows) {
  const pick = (/** @type {Figure[]} */ values) => rows.map(row => values[row]);
  return {
    name,
    total: pick(total),
    self: pick(self),
    totalError: totalError && pick(totalError),
    selfError: selfError && pick(selfError),
  };
}

/**
 * @param {Figure[]} values
 * @param {Figure[]} counts
 * @returns {Figure[]}
 */
export function perCount(values, counts) {
  return values.map((value, row) => ratio(value, counts[row]));
}

/**
 * @param {number} index
 * @returns {string} FILE:LINE of a function; empty for a region
 */
export function functionPlace(index) {
  const file = functions.file[index];
  return file && functions.line[index] ? `${file}:${functions.line[index]}` : file;
}

/**
 * @param {string} path
 * @returns {string}
 */
export function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}
