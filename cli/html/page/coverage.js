// GCC gives the code that it adds the lines of the code around it. This takes from each node the
// lines that a reader would not say it runs.

import {range} from './dom.js';
import {facts} from './profile.js';
import {backEdges, reachable} from './walks.js';

/** @typedef {import('./drawing.js').FlowGraph} FlowGraph */

/**
 * @param {FlowGraph} graph
 * @param {number} edge
 * @returns {boolean}
 */
export function entersHandler({edges}, edge) {
  return edges.label[edge].startsWith('catch ');
}

/**
 * The nodes between a throw and its handler run no line of the source.
 * @param {FlowGraph} graph
 * @param {number[]} handlers
 * @returns {void}
 */
function markUnwinding(graph, handlers) {
  const {nodes, edges} = graph;
  const starts = range(nodes.id.length).filter(node => nodes.id[node] < 2).concat(handlers);
  const ordinary = reachable(graph, starts, edge => edges.kind[edge] !== 'exception');
  const landings = edges.to.filter((_, edge) => edges.kind[edge] === 'exception');
  for (const node of reachable(graph, landings, () => true)) {
    if (ordinary.has(node)) continue;
    nodes.kind[node] = 'unwinding';
    nodes.covered[node] = [];
  }
}

/**
 * In "} catch (...) {" the brace has the destructors of the block before. Readers take the line for
 * the handler's, so it is, unless it also has a call that can throw.
 * @param {FlowGraph} graph
 * @param {number} handler
 * @returns {void}
 */
function giveLineToHandler(graph, handler) {
  const {nodes, edges, leaving} = graph, place = nodes.place[handler] ?? -1;
  const covers = (/** @type {number} */ node) => nodes.covered[node].includes(place);
  const own = reachable(graph, [handler], edge => covers(edges.to[edge]));
  const others = range(nodes.id.length).filter(node => covers(node) && !own.has(node));
  if (others.some(node => leaving[node].some(edge => edges.kind[edge] === 'exception'))) return;
  for (const node of others) nodes.covered[node] = nodes.covered[node].filter(at => at !== place);
}

/**
 * Where && or ?: runs over several lines, the node that joins the ways has them all. It follows a
 * node that starts on a later line, and that line is the other's.
 * @param {FlowGraph} graph
 * @returns {void}
 */
function trimJoins(graph) {
  const {nodes, edges} = graph, back = backEdges(graph);
  nodes.place.forEach((place, node) => {
    if (place === null || !nodes.covered[node].includes(place)) return;
    const startsBefore = (/** @type {number} */ other) => (nodes.place[other] ?? place) < place;
    const spans = (/** @type {number} */ other) => nodes.covered[other].some(at => at < place);
    const later = reachable(graph, [node], edge => !back.has(edge) && spans(edges.to[edge]));
    for (const join of [...later].filter(startsBefore))
      nodes.covered[join] = nodes.covered[join].filter(at => at !== place);
  });
}

/**
 * @param {FlowGraph} graph
 * @returns {void}
 */
export function trimCoverage(graph) {
  const handlers = graph.edges.to.filter((_, edge) => entersHandler(graph, edge));
  if (facts.get('format') !== '1') markUnwinding(graph, handlers);  // it does not name handlers
  handlers.forEach(handler => giveLineToHandler(graph, handler));
  trimJoins(graph);
}
