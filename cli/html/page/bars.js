// The Charts view: for each measure, a bar chart of the functions that have most of it.

import {chooser, controlBar, hint} from './controls.js';
import {html, range, setChildren} from './dom.js';
import {formatCount, formatShare, largest, marked, ratio, sum} from './format.js';
import {nameParts} from './names.js';
import {controlSetting, linkTo} from './place.js';
import {distinctMeasures, errorsOf, functionMark, functionPlace, functions, markLegend, measureFormat, measureLabel, perCount} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./format.js').Format} Format */
/** @typedef {import('./profile.js').Series} Series */
/** @typedef {import('./place.js').View} View */

const MOST_BARS = 12;

/** @typedef {{label: string, part: 'total'|'self', perCall: boolean}} Ranking */

/** @type {Ranking[]} */
const RANKINGS = [
  {label: 'Self', part: 'self', perCall: false},
  {label: 'Total', part: 'total', perCall: false},
  {label: 'Self per call', part: 'self', perCall: true},
  {label: 'Total per call', part: 'total', perCall: true},
];

/**
 * @param {string} title
 * @param {Figure[]} values
 * @param {Format} format
 * @param {{errors?: Figure[], adds: boolean}} options adds: whether shares of the sum make sense
 * @returns {HTMLElement}
 */
function barChart(title, values, format, {errors, adds}) {
  const value = (/** @type {number} */ row) => values[row] ?? 0;
  const error = (/** @type {number} */ row) => errors?.[row] ?? 0;
  const top =
      range(values.length).filter(value).sort((a, b) => value(b) - value(a)).slice(0, MOST_BARS);
  const scale = 100 / largest(top.map(row => value(row) + error(row))), total = sum(values);
  const isEstimate = errors?.some(Boolean);
  const bars = top.map(row => {
    const low = Math.max(0, value(row) - error(row)) * scale,
          high = (value(row) + error(row)) * scale;
    return linkTo(
        'functions', row,
        [
          html('span', {class: `code ${functionMark(row)}`}, nameParts(functions.name[row])),
          html(
              'span', {class: 'track'},
              [
                html('span', {class: 'fill', style: `width:${value(row) * scale}%`}),
                error(row) > 0 &&
                    html('span', {class: 'error', style: `left:${low}%;width:${high - low}%`}),
              ]),
          html('span', {class: 'figure'}, [marked(format(value(row)), error(row))]),
          adds && html('span', {class: 'figure muted'}, [marked(
                                                            formatShare(ratio(value(row), total)),
                                                            isEstimate)]),
        ],
        {class: 'bar', title: `${functions.name[row]}\n${functionPlace(row)}`});
  });
  const none = values.some(figure => figure !== null) ? 'Zero in every function.' : 'Not measured.';
  return html('section', {class: 'card', 'aria-label': title}, [
    html(
        'h2', {},
        [
          title,
          adds && bars.length > 0 &&
              html('span', {}, [`${marked(format(total), isEstimate)} in all`])
        ]),
    ...bars,
    !bars.length && hint(none),
  ]);
}

/**
 * @param {Series} series
 * @param {Ranking} ranking
 * @returns {HTMLElement}
 */
function measureChart(series, {part, perCall}) {
  const scale = (/** @type {Figure[]} */ values) =>
      perCall ? perCount(values, functions.calls) : values;
  const errors = errorsOf(series, part);
  return barChart(
      measureLabel(series.name), scale(series[part]), measureFormat(series.name),
      {errors: errors && scale(errors), adds: part === 'self' && !perCall});
}

/** @returns {View} */
export function chartsView() {
  const cards = html('div', {class: 'cards'});
  const draw = (/** @type {number} */ ranking) => setChildren(cards, [
    ...distinctMeasures(functions.measures).map(series => measureChart(series, RANKINGS[ranking])),
    barChart('Calls', functions.calls, formatCount, {adds: true}),
  ]);
  const ranking = chooser('Rank by', RANKINGS.map(({label}) => label), draw);
  draw(0);
  return {
    parts: [
      functions.measures.length > 0 && controlBar([ranking, hint(markLegend().join('  ·  '))]),
      cards
    ],
    settings: {rank: controlSetting(ranking)},
  };
}
