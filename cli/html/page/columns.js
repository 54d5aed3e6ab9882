// Columns for tables of figures.

import {formatCount, formatExact, formatShare, formatTime, largest, marked, ratio} from './format.js';
import {nameParts} from './names.js';
import {measureFormat, measureLabel, perCount} from './profile.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./format.js').Format} Format */
/** @typedef {import('./profile.js').Calls} Calls */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @typedef {object} Options
 * @property {boolean} [bar]
 * @property {Figure[]} [errors]
 * @property {Set<number>} [estimates] rows that are estimates with no known error
 */

/**
 * @param {string} label
 * @param {Figure[]} values
 * @param {Format} format
 * @param {Options} options
 * @returns {Column}
 */
export function figureColumn(label, values, format, {bar, errors, estimates} = {}) {
  const most = bar ? largest(values) : 0;
  const exact =
      format === formatTime ? (/** @type {Figure} */ ns) => `${formatExact(ns)} ns` : formatExact;
  const precise = (/** @type {Figure} */ value) =>
      Number.isInteger(value) && format !== formatShare ? exact(value) : format(value);
  return {
    label,
    kind: 'figure',
    width: `${Math.max(errors || estimates?.size ? 90 : 76, label.length * 7.4 + 26)}px`,
    key: row => values[row],
    bar: row => ratio(values[row], most),
    text: row => marked(format(values[row]), errors?.[row] || estimates?.has(row)),
    title: row => values[row] === null ? 'Not measured' :
        errors?.[row]                  ? `${precise(values[row])} ± ${format(errors[row])}` :
                                         marked(precise(values[row]), estimates?.has(row)),
  };
}

/**
 * @param {string} label
 * @param {string} width
 * @param {(row: number) => string} text
 * @returns {Column}
 */
export function textColumn(label, width, text) {
  return {label, width, text, kind: 'code', key: text, title: text};
}

/**
 * @param {string} label
 * @param {string} width
 * @param {(row: number) => string} name
 * @returns {Column}
 */
export function scopedColumn(label, width, name) {
  return {...textColumn(label, width, name), parts: row => nameParts(name(row))};
}

/**
 * @param {string} label
 * @param {string[]} names
 * @returns {Column} one that stays in sight
 */
export function nameColumn(label, names) {
  const width = 'minmax(var(--name-width, 220px), 3fr)';
  return {...scopedColumn(label, width, row => names[row]), kind: 'code name'};
}

/**
 * @param {Series} series
 * @returns {Column} the first of a measure's columns
 */
export function totalColumn({name, total, totalError}) {
  const options = {bar: true, errors: totalError};
  return {
    ...figureColumn(measureLabel(name), total, measureFormat(name), options),
    kind: 'figure first'
  };
}

/**
 * @param {string} label
 * @param {Series} series
 * @param {Figure[]} counts
 * @returns {Column} its total for each call, pass or item
 */
export function eachColumn(label, {name, total, totalError}, counts) {
  const errors = totalError && perCount(totalError, counts);
  return figureColumn(label, perCount(total, counts), measureFormat(name), {errors});
}

/**
 * @param {Calls} table
 * @param {string} item what the table's items are called
 * @returns {Column[]}
 */
export function itemColumns({items}, item) {
  return items ? [figureColumn(`${item[0].toUpperCase()}${item.slice(1)}s`, items, formatCount)] :
                 [];
}

/**
 * @param {Series[]} measures
 * @returns {Series} the one whose columns the latencies follow: they are wall-clock times
 */
export function beforeLatency(measures) {
  return measures.find(({name}) => name === 'time_ns') ?? measures[0];
}

/**
 * @param {Calls} table
 * @returns {Column[]}
 */
export function latencyColumns({latency, sampled}) {
  const estimates = new Set(sampled);
  return latency
      .filter(({name, values}) => /^(p50|p99|max)$/.test(name) && values.some(ns => ns !== null))
      .map(({name, values}) => figureColumn(name, values, formatTime, {estimates}));
}
