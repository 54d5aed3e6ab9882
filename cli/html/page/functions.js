// The Functions view: a sortable, searchable table.

import {controlBar, hint, searchBox, statusLine} from './controls.js';
import {functionDetail} from './detail.js';
import {html, onKeys, setChildren} from './dom.js';
import {counted, formatCount, formatExact, formatShare} from './format.js';
import {figureColumn, Grid, textColumn, totalColumn} from './grid.js';
import {rememberPlace} from './place.js';
import {baseName, distinctMeasures, functionPlace, functions, measureFormat, perCount, tooShort} from './profile.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./profile.js').Series} Series */
/** @typedef {import('./place.js').View} View */

/**
 * @param {Series} series
 * @returns {Column[]}
 */
function measureColumns(series) {
  const format = measureFormat(series.name);
  const columns = [
    totalColumn(series),
    figureColumn('Self', series.self, format, {bar: true, errors: series.selfError}),
    ...functions.ratios.filter(({measure}) => measure === series.name)
        .map(
            ({name, values, isShare}) =>
                figureColumn(name, values, isShare ? formatShare : formatCount)),
  ];
  if (series.name !== 'time_ns') return columns;
  return [
    ...columns,
    figureColumn('Per call', perCount(series.total, functions.calls), format),
    ...functions.latency.filter(({name}) => name.startsWith('p'))
        .map(({name, values}) => figureColumn(name, values, format)),
  ];
}

/** @returns {Column[]} */
function functionColumns() {
  return [
    {
      ...textColumn('Function', 'minmax(220px, 3fr)', row => functions.name[row]),
      kind: 'code name'
    },
    figureColumn('Calls', functions.calls, formatCount, {bar: true}),
    ...distinctMeasures(functions.measures).flatMap(measureColumns),
    {
      ...textColumn('Source', 'minmax(130px, 1fr)', row => baseName(functionPlace(row))),
      kind: 'code first muted',
      title: functionPlace,
    },
  ];
}

/** @returns {View} */
export function functionsView() {
  const all = functions.listed;
  const detail = html('aside', {class: 'detail', 'aria-label': 'Selected function'});
  const status = statusLine('');
  const grid = new Grid('Functions', row => {
    setChildren(detail, functionDetail(row));
    rememberPlace('functions', row);
  }, row => tooShort.has(row) ? 'short' : '');
  const list = (/** @type {number[]} */ rows) => {
    grid.setRows(rows);
    status.textContent =
        (rows === all ? '' : `${formatExact(rows.length)} of `) + counted(all.length, 'function');
  };
  const search = searchBox('Search names and files', matches => {
    const text = (/** @type {number} */ row) =>
        `${functions.name[row]} ${functions.symbol[row]} ${functions.file[row]}`;
    list(matches ? all.filter(row => matches(text(row))) : all);
    if (grid.rows.length && !grid.rows.includes(grid.selected)) grid.pick(grid.rows[0]);
  });
  onKeys(search, {ArrowDown: () => grid.element.focus(), Enter: () => grid.element.focus()});
  const columns = functionColumns();
  grid.setColumns(columns, Math.max(1, columns.findIndex(column => column.label === 'Self')));
  list(all);
  const legend = [
    functions.measures.length > 0 && 'Self leaves out instrumented callees',
    functions.measures.some(series => series.totalError) && '≈ estimated from samples',
    tooShort.size > 0 && '* too short to time well',
  ].filter(Boolean).join('  ·  ');
  return {
    parts: [
      controlBar([search, status, hint(legend)]),
      html('div', {class: 'split'}, [grid.element, detail]),
    ],
    show: row => {
      if (all.includes(row) && !grid.rows.includes(row)) {
        search.value = '';
        list(all);
      }
      grid.pick([row, grid.selected, grid.rows[0]].find(at => grid.rows.includes(at)) ?? -1);
    },
  };
}
