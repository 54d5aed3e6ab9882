// The functions whose source can be shown: those with a graph, and those with simulated events on
// their lines.

import {sum} from './format.js';
import {functions, readBlock, seriesOfRows} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {number} function index into Functions
 * @property {Figure} steps how often its nodes ran, summed; null if it has no graph
 */
/** @typedef {{file: string[], line: number[], measures: Series[]}} Lines */

/** @type {Lines & {function: number[]}} */
const lines = readBlock('lines') ?? {function: [], file: [], line: [], measures: []};

/** @type {Map<number, number[]>} */
const rowsOfFunction = new Map(lines.function.map(index => [index, []]));
lines.function.forEach((index, row) => rowsOfFunction.get(index)?.push(row));

/** @type {Listing[]} */
export const graphs = readBlock('graphs');
const graphed = new Set(graphs.map(graph => graph.function));

/** The graphs come first, so each has the same index in both. */
export const listings =
    graphs.concat([...rowsOfFunction.keys()]
                      .filter(index => !graphed.has(index))
                      .map(index => ({name: functions.name[index], function: index, steps: null})));

export const lineEvents = lines.measures.map(({name}) => name);
export const listingsLabel = graphs.length ? 'Control flow' : 'Source';

/**
 * @param {Listing} listing
 * @returns {Lines}
 */
export function linesOf(listing) {
  const rows = rowsOfFunction.get(listing.function) ?? [];
  return {
    file: rows.map(row => lines.file[row]),
    line: rows.map(row => lines.line[row]),
    measures: lines.measures.map(series => seriesOfRows(series, rows)),
  };
}

/**
 * @param {Listing} listing
 * @returns {number} the first event, on all its lines
 */
export function eventsOnLines(listing) {
  return sum(linesOf(listing).measures[0].total);
}
