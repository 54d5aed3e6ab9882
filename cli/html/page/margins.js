// The figures beside the source's lines.

import {range} from './dom.js';
import {formatCount, largest, marked, sum} from './format.js';
import {errorsOf, measureFormat} from './profile.js';
import {backEdges, reachable} from './walks.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./drawing.js').FlowGraph} FlowGraph */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @typedef {object} Margin
 * @property {string} label
 * @property {Map<number, number>} figures by place
 * @property {(place: number) => string} text for a place that has a figure
 */

/**
 * How often each node's lines ran. A call that does not return leaves from some line of its node,
 * so for all but the first only bounds are known. A throw, or an exit, is the node's last line.
 * @param {FlowGraph} graph
 * @returns {{least: (node: number, place: number) => number, most: (node: number) => number}}
 */
function runsOfNodes({nodes, edges, leaving}) {
  const lost = leaving.map(
      ways => sum(ways.map(
          edge => edges.kind[edge] === 'abnormal' && nodes.id[edges.to[edge]] === 1 ?
              edges.count[edge] :
              0)));
  const unreturned = sum(lost);
  const most = (/** @type {number} */ node) =>
      (nodes.count[node] ?? 0) - (nodes.id[node] === 1 ? unreturned : 0);
  return {
    most,
    least: (node, place) =>
        most(node) - (place === nodes.place[node] || leaving[node].length === 1 ? 0 : lost[node]),
  };
}

/**
 * A line ran as often as its busiest node, or as its first nodes together, of which one pass
 * through the function or a loop meets only one. A collapsed loop's count says nothing of its body.
 * @param {FlowGraph} graph
 * @returns {Margin}
 */
export function countMargin(graph) {
  const {nodes, edges, leaving} = graph, runs = runsOfNodes(graph), back = backEdges(graph);
  /** @type {Map<number, number[]>} */
  const nodesAt = new Map();
  nodes.covered.forEach((places, node) => {
    for (const place of nodes.count[node] === null ? [] : places) {
      if (nodes.kind[node] !== 'loop' || place === nodes.place[node])
        nodesAt.set(place, [...nodesAt.get(place) ?? [], node]);
    }
  });
  const forward = (/** @type {number} */ edge) => !back.has(edge);
  const figures = new Map(), least = new Map();
  for (const [place, all] of nodesAt) {
    const next = all.flatMap(node => leaving[node].filter(forward)).map(edge => edges.to[edge]);
    const later = reachable(graph, all.length > 1 ? next : [], forward);
    const first = edges.from.length ? all.filter(node => !later.has(node)) : [];
    const total = (/** @type {(node: number) => number} */ count) =>
        Math.max(largest(all.map(count)), sum(first.map(count)));
    figures.set(place, total(runs.most));
    least.set(place, total(node => runs.least(node, place)));
  }
  const bounds = (/** @type {number} */ place) => [least.get(place), figures.get(place)];
  return {
    label: 'Count',
    figures,
    text: place => [...new Set(bounds(place).map(formatCount))].join('–'),
  };
}

/**
 * A line costs what the rows that are placed on it cost together.
 * @param {string} label
 * @param {Figure[]} places of the rows
 * @param {Series} series
 * @param {'total'|'self'} part
 * @returns {Margin}
 */
export function costMargin(label, places, series, part) {
  const figures = new Map(), estimated = new Set(), format = measureFormat(series.name);
  for (const row of range(places.length)) {
    if (places[row] === null || series[part][row] === null) continue;
    figures.set(places[row], sum([figures.get(places[row]), series[part][row]]));
    if (errorsOf(series, part)?.[row]) estimated.add(places[row]);
  }
  return {label, figures, text: place => marked(format(figures.get(place)), estimated.has(place))};
}
