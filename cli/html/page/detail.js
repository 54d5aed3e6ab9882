// Everything about one function, beside the table.

import {controlBar, definitions, hint, sectionTitle} from './controls.js';
import {html} from './dom.js';
import {counted, formatExact, formatTime, marked, ratio} from './format.js';
import {bucketsOf, drawHistogram} from './histogram.js';
import {withLane} from './lanes.js';
import {listings, listingsLabel} from './listings.js';
import {neighbourSections, recursiveCalls} from './neighbours.js';
import {linkTo} from './place.js';
import {countedOnly, estimated, figureText, functionPlace, functions, hasBlock, itemName, measureFormat, measureLabel, profile, rankingFirst, readBlock, sampled, tooShort} from './profile.js';
import {slowestSection} from './slowest.js';
import {valuesNote} from './values.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./profile.js').Calls} Calls */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @type {Calls & {function: number[]}|null} the calls that had items, where by= tells them apart
 */
const busy = readBlock('busy');

/**
 * @param {string[]} headings
 * @param {string[][]} rows each begins with its name
 * @returns {HTMLElement}
 */
function table(headings, rows) {
  const row = (/** @type {string[]} */[name, ...cells], /** @type {'th'|'td'} */ tag) => html(
      'tr', {},
      [html('th', {}, [name]), ...cells.map(text => html(tag, {}, [text.replace(' ±', '\n±')]))]);
  return html('table', {}, [row(['', ...headings], 'th'), ...rows.map(cells => row(cells, 'td'))]);
}

/**
 * @param {Series} series
 * @param {number} index
 * @param {Figure} count
 * @returns {string} the function's total over that count
 */
function totalOver({name, total, totalError}, index, count) {
  return marked(measureFormat(name)(ratio(total[index], count)), totalError?.[index]);
}

/**
 * @param {number} index
 * @returns {Child}
 */
function recursionNote(index) {
  const recursive = recursiveCalls(index), outermost = (functions.calls[index] ?? 0) - recursive;
  const [series] = rankingFirst(functions.measures);
  return recursive > 0 &&
      hint(`${formatExact(recursive)} of the calls are recursive. Total counts each moment once, ` +
           'and Per call divides it by all the calls. Per outermost call: ' +
           `${totalOver(series, index, outermost)} (${measureLabel(series.name)}). ` +
           'Latency is of every call, with those inside it.');
}

/**
 * @param {Calls} table
 * @param {number} row
 * @param {string} item what its items are called
 * @param {('total'|'self')[]} parts
 * @returns {HTMLElement}
 */
function costTable({calls, items, measures}, row, item, parts) {
  const counts =
      [['call', calls[row]], [item, items?.[row] ?? null]].filter(([, count]) => count !== null);
  return table(
      [
        ...parts.map(part => part === 'self' ? 'Self' : 'Total'),
        ...counts.map(([unit]) => `Per ${unit}`)
      ],
      rankingFirst(measures).map(
          series =>
              [measureLabel(series.name),
               ...parts.map(part => figureText(series, part, row)),
               ...counts.map(([, count]) => totalOver(series, row, Number(count))),
  ]));
}

/**
 * @param {Calls} table
 * @param {number} row
 * @returns {[string, string][]}
 */
function latencies({latency, sampled}, row) {
  return latency.filter(({values}) => values[row] !== null)
      .map(({name, values}) => [name, marked(formatTime(values[row]), sampled.includes(row))]);
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
function busySection(index) {
  const row = busy?.function.indexOf(index) ?? -1;
  if (!busy || row < 0 || busy.calls[row] === functions.calls[index]) return [];
  return [
    sectionTitle('Without the empty calls', counted(busy.calls[row] ?? 0, 'call')),
    costTable(busy, row, 'item', ['total']),
    definitions(latencies(busy, row)),
  ];
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
function processSection(index) {
  const rows = rankingFirst(functions.most ?? []).map(({name, total}) => {
    const [sums, least] = [functions.measures, functions.least].map(
        measures => measures?.find(series => series.name === name));
    const mean = ratio(sums?.total[index] ?? null, profile.processes);
    const text = (/** @type {Figure} */ value) =>
        marked(measureFormat(name)(value), sums?.totalError?.[index]);
    return [measureLabel(name), ...[least?.total[index] ?? null, mean, total[index]].map(text)];
  });
  if (!rows.length) return [];
  return [
    sectionTitle(`Over ${profile.processes} processes`, 'inclusive'),
    table(['Least', 'Mean', 'Most'], rows),
  ];
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
function spreadSection(index) {
  const text = (/** @type {Figure[]} */ values) =>
      marked(formatTime(values[index]), estimated.has(index));
  const rows =
      functions.spreads.filter(({slowest}) => slowest[index])
          .map(({over,
                 scope,
                 mean,
                 most,
                 slowest}) => [`${scope}, ${over}`, text(mean), text(most), slowest[index]]);
  return rows.length ?
      [sectionTitle('Imbalance', 'wall-clock time'), table(['Mean', 'Most', 'Slowest'], rows)] :
      [];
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
    sectionTitle(sampled.has(index) ? 'Latency of the sampled calls' : 'Latency'),
    buckets.length > 0 &&
        drawHistogram(buckets, known.filter(({name}) => name === 'p50' || name === 'p99')),
    definitions(latencies(functions, index)),
  ];
}

/**
 * @param {number} index
 * @param {boolean} isMeasured
 * @returns {Child[]}
 */
function heading(index, isMeasured) {
  const listing = listings.findIndex(listing => listing.function === index);
  const items = functions.items?.[index] ?? null;
  return [
    html('h2', {class: 'code'}, [functions.name[index]]),
    hint(functions.symbol[index]),
    hint(functionPlace(index)),
    controlBar([
      html(
          'strong', {},
          [
            `Calls: ${formatExact(functions.calls[index])}`,
            items !== null && `, ${itemName([index])}s: ${formatExact(items)}`,
          ]),
      isMeasured && hasBlock('calls') && linkTo('flame', index, ['In the flame graph']),
      withLane.has(index) && linkTo('timeline', index, ['Over time']),
      listing >= 0 && linkTo('flow', listing, [listingsLabel]),
    ]),
  ];
}

/**
 * @param {number} index
 * @returns {Child[]}
 */
export function functionDetail(index) {
  if (functions.measures.every(series => series.total[index] === null)) {
    const why =
        ' It was too short to time, or built count-only. Its cost is in its callers’ self figures.';
    return [
      ...heading(index, false),
      hint(`Calls were counted; nothing else was measured.${countedOnly.has(index) ? why : ''}`),
      ...neighbourSections(index),
    ];
  }
  const limit = formatTime(functions.shortLimitNs);
  return [
    ...heading(index, true),
    tooShort.has(index) &&
        html(
            'p', {class: 'warning'},
            [`A typical call takes under ${
                limit}, too short to time within 10%. The count is exact.`]),
    costTable(functions, index, itemName([index]), ['total', 'self']),
    recursionNote(index),
    valuesNote(index),
    ...busySection(index),
    ...spreadSection(index),
    ...latencySection(index),
    ...neighbourSections(index),
    ...slowestSection(index),
    ...processSection(index),
  ];
}
