// The Functions view: a sortable, searchable table.

import {controlBar, hint, searchBox, statusLine} from './controls.js';
import {functionDetail} from './detail.js';
import {html, onKeys, setChildren} from './dom.js';
import {counted, formatCount, formatExact, formatShare, formatTime, marked} from './format.js';
import {eachColumn, figureColumn, Grid, textColumn, totalColumn} from './grid.js';
import {controlSetting} from './place.js';
import {baseName, countedOnly, distinctMeasures, functionPlace, functions, measureFormat, profile, sampled, tooShort} from './profile.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./profile.js').Series} Series */
/** @typedef {import('./place.js').View} View */

/** @returns {Column[]} */
function latencyColumns() {
  return functions.latency.filter(({name}) => name === 'p50' || name === 'p99')
      .map(({name, values}) => ({
             ...figureColumn(name, values, formatTime, {errors: sampled.size ? [] : undefined}),
             text: row => marked(formatTime(values[row]), sampled.has(row)),
           }));
}

/**
 * @param {Series} series
 * @param {number} position
 * @param {Series[]} all
 * @returns {Column[]}
 */
function measureColumns(series, position, all) {
  const timeAt = Math.max(0, all.findIndex(({name}) => name === 'time_ns'));
  const isTime = profile.times.includes(series.name);
  return [
    totalColumn(series),
    figureColumn(
        'Self', series.self, measureFormat(series.name), {bar: true, errors: series.selfError}),
    ...functions.ratios.filter(({measure}) => measure === series.name)
        .map(
            ({name, values, isShare}) =>
                figureColumn(name, values, isShare ? formatShare : formatCount)),
    ...(isTime && position === 0 ? [eachColumn('Per call', series, functions.calls)] : []),
    ...(isTime && position === timeAt ? latencyColumns() : []),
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
    ...functions.imbalances.map(
        ({name, values, slowest}) => ({
          ...figureColumn(`Self imbalance, ${name}`, values, formatTime),
          width: '210px',
          text: (/** @type {number} */ row) => [slowest[row], formatTime(values[row])]
                                                   .filter(Boolean)
                                                   .join(': '),
        })),
    ...functions.metrics.map(
        ({name, values, isTime}) => figureColumn(name, values, isTime ? formatTime : formatCount)),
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
  const grid = new Grid(
      'Functions', row => setChildren(detail, functionDetail(row)),
      row => tooShort.has(row) ? 'short' :
          countedOnly.has(row) ? 'counted' :
                                 '');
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
    functions.measures.length > 0 && 'Self leaves out timed callees',
    functions.imbalances.length > 0 && 'Imbalance is the slowest less the mean',
    functions.measures.some(series => series.totalError) && '≈ estimated from samples',
    tooShort.size > 0 && '~ too short to time within 10%',
    countedOnly.size > 0 && '# only counted',
  ].filter(Boolean).join('  ·  ');
  return {
    parts: [
      controlBar([search, status, hint(legend)]),
      html('div', {class: 'split'}, [grid.element, detail]),
    ],
    shown: () => grid.selected,
    settings: {search: controlSetting(search), sort: grid.sortSetting()},
    show: row => {
      if (all.includes(row) && !grid.rows.includes(row)) {
        search.value = '';
        list(all);
      }
      grid.pick([row, grid.selected, grid.rows[0]].find(at => grid.rows.includes(at)) ?? -1);
    },
  };
}
