// One function's calls, split by the value that `by=` names.

import {beforeLatency, eachColumn, figureColumn, itemColumns, latencyColumns, nameColumn, totalColumn} from './columns.js';
import {hint} from './controls.js';
import {range} from './dom.js';
import {formatCount, sum} from './format.js';
import {distinctMeasures, functions, rankingFirst, readBlock, seriesOfRows} from './profile.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./profile.js').Calls & {function: number[], value: string[]}} Values */

/** Parts are rounded one by one, so they may come to a little more than their whole. */
const ROUNDING = 1.001;

/** @type {Values|null} */
const all = readBlock('values');

/**
 * @param {Values} values
 * @param {number[]} rows
 * @returns {Column[]} whose row N is rows[N]
 */
function valueColumns(values, rows) {
  /** @type {<T>(column: T[]) => T[]} */
  const pick = column => rows.map(row => column[row]);
  const names = pick(values.value), items = pick(values.items ?? []);
  const table = {
    calls: pick(values.calls),
    items: items.some(Boolean) ? items : undefined,
    measures: distinctMeasures(values.measures.map(series => seriesOfRows(series, rows))),
    latency: values.latency.map(({name, values}) => ({name, values: pick(values)})),
    sampled: range(rows.length).filter(at => values.sampled.includes(rows[at])),
  };
  return [
    {
      ...nameColumn('Value', names),
      key: row => names[row].replace(/^\d+$/, text => text.padStart(20))
    },
    figureColumn('Calls', table.calls, formatCount, {bar: true}),
    ...itemColumns(table, 'item'),
    ...table.measures.flatMap(
        series =>
            [totalColumn(series),
             eachColumn('Per call', series, table.calls),
             ...(table.items ? [eachColumn('Per item', series, table.items)] : []),
             ...(series === beforeLatency(table.measures) ? latencyColumns(table) : []),
  ]),
  ];
}

/**
 * @param {number} index
 * @returns {number[]} the function's
 */
function rowsOf(index) {
  return range(all?.function.length ?? 0).filter(row => all?.function [row] === index);
}

/**
 * @param {number} index
 * @returns {import('./dom.js').Child}
 */
export function valuesNote(index) {
  const series = rankingFirst(all?.measures ?? []).at(0);
  const whole = functions.measures.find(({name}) => name === series?.name)?.total[index] ?? null;
  const parts = sum(rowsOf(index).map(row => series?.total[row] ?? null));
  return whole !== null && parts > whole * ROUNDING &&
      hint('The values come to more than Total: they add up whole calls, also recursive ones ' +
           'and those that began before a window.');
}

/**
 * Hides the grid if the function has no values.
 * @param {import('./grid.js').Grid} grid
 * @param {number} index
 * @returns {void}
 */
export function showValues(grid, index) {
  const rows = rowsOf(index);
  const columns = all && rows.length ? valueColumns(all, rows) : [];
  grid.element.hidden = rows.length === 0;
  grid.setColumns(columns, Math.max(1, columns.findIndex(({kind}) => kind.includes('first'))));
  grid.fitRows(rows.length);
  grid.setRows(range(rows.length));
}
