// The table of one function's paths.

import {formatCount, formatShare, numbersIn, ratio, sum} from './format.js';
import {figureColumn, textColumn, totalColumn} from './grid.js';
import {distinctMeasures, measureFormat, perCount} from './profile.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./drawing.js').Paths} Paths */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @param {Paths} paths
 * @returns {Column[]}
 */
export function pathColumns(paths) {
  const total = sum(paths.count);
  const measure = (/** @type {Series} */ series) =>
      [totalColumn(series),
       figureColumn('Each', perCount(series.total, paths.count), measureFormat(series.name)),
  ];
  return [
    {...textColumn('Path', '72px', row => paths.id[row]), key: row => paths.id[row].padStart(20)},
    figureColumn('Count', paths.count, formatCount, {bar: true}),
    figureColumn('Share', paths.count.map(count => ratio(count, total)), formatShare),
    ...distinctMeasures(paths.measures).flatMap(measure),
    {
      ...textColumn(
          'From, to', '124px',
          row => paths.start[row] && `${paths.start[row]} → ${paths.end[row]}`),
      kind: 'code first'
    },
    textColumn(
        'Lines', 'minmax(200px, 1fr)',
        row => numbersIn(paths.lines[row])
                   .filter((line, at, lines) => line && line !== lines[at - 1])
                   .join(' ')),
  ];
}
