// Everything about one function, beside the table.

import {callTree, neighboursOf} from './calltree.js';
import {controlBar, definitions, hint} from './controls.js';
import {html} from './dom.js';
import {counted, formatExact, formatTime, marked, ratio} from './format.js';
import {bucketsOf, drawHistogram} from './histogram.js';
import {linkTo} from './place.js';
import {countedOnly, figureText, functionPlace, functions, graphs, hasBlock, measureFormat, measureLabel, profile, rankingFirst, sampled, tooShort} from './profile.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./calltree.js').Neighbour} Neighbour */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @param {string[]} headings
 * @param {Series[]} measures
 * @param {(series: Series) => string[]} cells
 * @returns {HTMLElement} a row for each measure
 */
function measureTable(headings, measures, cells) {
  const row =
      (/** @type {string} */ name, /** @type {'th'|'td'} */ tag, /** @type {string[]} */ texts) =>
          html('tr', {}, [html('th', {}, [name]), ...texts.map(text => html(tag, {}, [text]))]);
  return html('table', {}, [
    row('', 'th', headings),
    ...measures.map(series => row(measureLabel(series.name), 'td', cells(series))),
  ]);
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
function costSection(index) {
  if (functions.measures.every(series => series.total[index] === null))
    return [hint(
        'Calls were counted; nothing else was measured.' +
        (countedOnly.has(index) ?
             ' It was too short to time, or built count-only. Its cost is in its callers’ self figures.' :
             ''))];
  const costs = measureTable(
      ['Total', 'Self', 'Per call'], rankingFirst(functions.measures),
      series =>
          [figureText(series, 'total', index),
           figureText(series, 'self', index),
           marked(
               measureFormat(series.name)(ratio(series.total[index], functions.calls[index])),
               series.totalError?.[index]),
  ]);
  if (profile.processes === 1) return [costs];
  const withSpread =
      functions.measures.filter(({name}) => functions.most?.some(series => series.name === name));
  const spread =
      measureTable(['Least', 'Mean', 'Most'], withSpread, ({name, total, totalError}) => {
        const [least, most] = [functions.least, functions.most].map(
            extremes => extremes?.find(series => series.name === name)?.total[index] ?? null);
        return [least, ratio(total[index], profile.processes), most].map(
            value => marked(measureFormat(name)(value), totalError?.[index]));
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
    html('h3', {}, [sampled.has(index) ? 'Latency of the sampled calls' : 'Latency']),
    buckets.length > 0 &&
        drawHistogram(buckets, known.filter(({name}) => name === 'p50' || name === 'p99')),
    definitions(
        known.map(({name, value}) => [name, marked(formatTime(value), sampled.has(index))])),
  ];
}

/**
 * @param {string} title
 * @param {Neighbour[]} neighbours
 * @returns {Child[]}
 */
function neighbourSection(title, neighbours) {
  if (!neighbours.length) return [];
  const measure = callTree().measures[0]?.name;
  const items = neighbours.map(
      ({index, calls, cost, isEstimate}) => html('li', {}, [
        linkTo(
            'functions', index, [functions.name[index]],
            {class: 'code', title: functions.name[index]}),
        html('span', {}, [counted(calls, 'call')]),
        Boolean(measure) &&
            html('span', {class: 'figure'}, [marked(measureFormat(measure)(cost), isEstimate)]),
      ]));
  return [
    html('h3', {}, [title, Boolean(measure) && html('span', {}, [measureLabel(measure)])]),
    html('ul', {}, items)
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
      hasBlock('calls') && callTree().function.includes(index) &&
          linkTo('flame', index, ['In the flame graph']),
      graph >= 0 && linkTo('flow', graph, ['Control flow']),
    ]),
    tooShort.has(index) &&
        html(
            'p', {class: 'warning'},
            [`A typical call takes under ${
                formatTime(
                    functions.shortLimitNs)}, too short to time within 10%. The count is exact.`]),
    ...costSection(index),
    ...latencySection(index),
    ...neighbourSection('Called by', callers),
    ...neighbourSection('Calls', callees),
  ];
}
