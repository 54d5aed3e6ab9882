// Everything about one function, beside the table.

import {neighboursOf} from './calltree.js';
import {controlBar, definitions, hint} from './controls.js';
import {html} from './dom.js';
import {counted, formatExact, formatTime, ratio} from './format.js';
import {bucketsOf, drawHistogram} from './histogram.js';
import {linkTo} from './place.js';
import {figureText, functionPlace, functions, graphs, hasBlock, measureFormat, measureLabel, profile, tooShort} from './profile.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./profile.js').Series} Series */

const MOST_NEIGHBOURS = 8;

/**
 * @param {string[]} headings
 * @param {(series: Series) => string[]} cells
 * @returns {HTMLElement} a row for each measure
 */
function measureTable(headings, cells) {
  const row =
      (/** @type {string} */ name, /** @type {'th'|'td'} */ tag, /** @type {string[]} */ texts) =>
          html('tr', {}, [html('th', {}, [name]), ...texts.map(text => html(tag, {}, [text]))]);
  return html('table', {}, [
    row('', 'th', headings),
    ...functions.measures.map(series => row(measureLabel(series.name), 'td', cells(series))),
  ]);
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
function costSection(index) {
  if (functions.measures.every(series => series.total[index] === null))
    return [hint('Calls were counted; nothing else was measured.')];
  const costs = measureTable(
      ['Total', 'Self', 'Per call'],
      series =>
          [figureText(series, 'total', index),
           figureText(series, 'self', index),
           measureFormat(series.name)(ratio(series.total[index], functions.calls[index])),
  ]);
  if (profile.processes === 1) return [costs];
  const spread = measureTable(['Least', 'Mean', 'Most'], ({name, total}) => {
    const [least, most] = [functions.least, functions.most].map(
        extremes => extremes?.find(series => series.name === name)?.total[index] ?? null);
    return [least, ratio(total[index], profile.processes), most].map(measureFormat(name));
  });
  return [costs, html('h3', {}, [`Over ${profile.processes} processes`]), spread];
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
function latencySection(index) {
  const buckets = bucketsOf(index);
  const known = functions.latency.flatMap(({name, values}) => {
    const value = values[index];
    return value === null ? [] : [{name, value}];
  });
  if (!buckets.length && !known.length) return [];
  return [
    html('h3', {}, ['Latency']),
    buckets.length > 0 && drawHistogram(buckets, known.filter(({name}) => name.startsWith('p'))),
    definitions(known.map(({name, value}) => [name, formatTime(value)])),
  ];
}

/**
 * @param {string} title
 * @param {[number, number][]} neighbours
 * @returns {Child[]}
 */
function neighbourSection(title, neighbours) {
  if (!neighbours.length) return [];
  const items = neighbours.slice(0, MOST_NEIGHBOURS)
                    .map(([index, calls]) => html('li', {}, [
                           linkTo('functions', index, [functions.name[index]], {class: 'code'}),
                           html('span', {}, [counted(calls, 'call')]),
                         ]));
  const rest = neighbours.length - items.length;
  return [
    html('h3', {}, [title]),
    html('ul', {}, items),
    rest > 0 && hint(`and ${formatExact(rest)} more`),
  ];
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
export function functionDetail(index) {
  const graph = graphs.findIndex(summary => summary.function === index);
  const {callers, callees} = hasBlock('calls') ? neighboursOf(index) : {callers: [], callees: []};
  return [
    html('h2', {class: 'code'}, [functions.name[index]]),
    hint(functions.symbol[index]),
    hint(functionPlace(index)),
    controlBar([
      html('strong', {}, [`Calls: ${formatExact(functions.calls[index])}`]),
      hasBlock('calls') && linkTo('flame', index, ['In the flame graph']),
      graph >= 0 && linkTo('flow', graph, ['Control flow']),
    ]),
    tooShort.has(index) &&
        html(
            'p', {class: 'warning'},
            ['A call is short beside the cost of its probes. Trust the count, not the time.']),
    ...costSection(index),
    ...latencySection(index),
    ...neighbourSection('Called by', callers),
    ...neighbourSection('Calls', callees),
  ];
}
