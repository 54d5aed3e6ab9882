// The Functions view: a sortable, searchable table.

import {beforeLatency, eachColumn, figureColumn, itemColumns, latencyColumns, nameColumn, textColumn, totalColumn} from './columns.js';
import {controlBar, hint, searchBox, statusLine} from './controls.js';
import {functionDetail} from './detail.js';
import {html, onKeys, setChildren} from './dom.js';
import {counted, formatCount, formatExact, formatShare, formatTime, largest} from './format.js';
import {Grid} from './grid.js';
import {controlSetting} from './place.js';
import {baseName, distinctMeasures, estimated, functionMark, functionPlace, functions, itemName, markLegend, measureFormat, profile} from './profile.js';
import {showValues} from './values.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./profile.js').Series} Series */
/** @typedef {import('./profile.js').Spread} Spread */
/** @typedef {import('./place.js').View} View */

const item = itemName(functions.listed);

/**
 * @param {Spread['scope']} scope
 * @returns {Column[]}
 */
function spreadColumns(scope) {
  return functions.spreads.filter(spread => spread.scope === scope).map(({over, cost, slowest}) => {
    const label = `${scope} imbalance, ${over}`;
    const column = figureColumn(label, cost, formatTime, {bar: true, estimates: estimated});
    const letters = Math.max(label.length, largest(slowest.map(name => name.length)) + 11);
    return {
      ...column,
      kind: 'figure first',
      width: `${letters * 6.8 + 26}px`,
      text: row => [slowest[row], column.text(row)].filter(Boolean).join(': '),
    };
  });
}

/**
 * @param {Series} series
 * @param {number} position
 * @param {Series[]} all
 * @returns {Column[]}
 */
function measureColumns(series, position, all) {
  const isTime = profile.times.includes(series.name), {calls, items} = functions;
  return [
    totalColumn(series),
    figureColumn(
        'Self', series.self, measureFormat(series.name), {bar: true, errors: series.selfError}),
    ...functions.ratios.filter(({measure}) => measure === series.name)
        .map(
            ({name, values, isShare}) => figureColumn(
                name, values, isShare ? formatShare : formatCount, {estimates: estimated})),
    ...(isTime && position === 0 ? [eachColumn('Per call', series, calls)] : []),
    ...(position === 0 ? itemColumns(functions, item) : []),
    ...(items && (!isTime || position === 0) ? [eachColumn(`Per ${item}`, series, items)] : []),
    ...(position === 0 ? spreadColumns('Self') : []),
    ...(series === beforeLatency(all) ? latencyColumns(functions) : []),
  ];
}

/** @returns {Column[]} */
function functionColumns() {
  return [
    nameColumn('Function', functions.name),
    figureColumn('Calls', functions.calls, formatCount, {bar: true}),
    ...(functions.measures.length ? [] : itemColumns(functions, item)),
    ...distinctMeasures(functions.measures).flatMap(measureColumns),
    ...spreadColumns('Inclusive'),
    ...functions.metrics.map(
        ({name, values, isTime}) =>
            figureColumn(name, values, isTime ? formatTime : formatCount, {estimates: estimated})),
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
  const values = new Grid('Values', () => {});
  values.element.hidden = true;
  const grid = new Grid('Functions', row => {
    setChildren(detail, functionDetail(row));
    showValues(values, row);
    grid.reveal(row, 0);
  }, functionMark);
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
    functions.spreads.length > 0 && 'Imbalance is the slowest’s wall-clock time less the mean',
    ...markLegend(),
  ].filter(Boolean).join('  ·  ');
  return {
    parts: [
      controlBar([search, status, hint(legend)]),
      html(
          'div', {class: 'split'},
          [html('div', {class: 'tables'}, [grid.element, values.element]), detail]),
    ],
    shown: () => grid.selected,
    settings:
        {search: controlSetting(search), sort: grid.sortSetting(), values: values.sortSetting()},
    show: row => {
      if (all.includes(row) && !grid.rows.includes(row)) {
        search.value = '';
        list(all);
      }
      grid.pick([row, grid.selected, grid.rows[0]].find(at => grid.rows.includes(at)) ?? -1);
    },
  };
}
