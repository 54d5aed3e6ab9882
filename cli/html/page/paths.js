// The table of one function's paths.

import {eachColumn, figureColumn, textColumn, totalColumn} from './columns.js';
import {formatCount, formatShare, largest, ratio, sum} from './format.js';
import {distinctMeasures} from './profile.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./drawing.js').Paths} Paths */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @param {Paths} paths
 * @returns {Column[]}
 */
export function pathColumns(paths) {
  const total = sum(paths.count);
  // Neighbouring paths differ only in their last digits.
  const idWidth = `${Math.max(72, largest(paths.id.map(id => id.length)) * 7.5 + 16)}px`;
  const measure = (/** @type {Series} */ series) =>
      [totalColumn(series),
       eachColumn('Each', series, paths.count),
  ];
  return [
    {...textColumn('Path', idWidth, row => paths.id[row]), key: row => paths.id[row].padStart(20)},
    figureColumn('Count', paths.count, formatCount, {bar: true}),
    figureColumn('Share', paths.count.map(count => ratio(count, total)), formatShare),
    ...distinctMeasures(paths.measures).flatMap(measure),
    {
      ...textColumn(
          'From, to', '124px',
          row => paths.start[row] && `${paths.start[row]} → ${paths.end[row]}`),
      kind: 'code first'
    },
    textColumn('Lines', 'minmax(200px, 1fr)', row => paths.lines[row]),
  ];
}
