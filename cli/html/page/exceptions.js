// The code that GCC adds for exceptions has the lines of its neighbours. This takes it off them.

import {range} from './dom.js';

/** @typedef {import('./drawing.js').FlowGraph} FlowGraph */

/**
 * @param {FlowGraph} graph
 * @param {number[]} starts
 * @param {(edge: number) => boolean} takes
 * @returns {Set<number>} the starts, and the nodes that such edges lead to from them
 */
export function reachable({edges, leaving}, starts, takes) {
  const nodes = new Set(starts);
  for (const node of nodes) {
    for (const edge of leaving[node]) {
      if (takes(edge)) nodes.add(edges.to[edge]);
    }
  }
  return nodes;
}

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
 * @param {FlowGraph} graph
 * @returns {void}
 */
export function separateExceptions(graph) {
  const handlers = graph.edges.to.filter((_, edge) => entersHandler(graph, edge));
  markUnwinding(graph, handlers);
  handlers.forEach(handler => giveLineToHandler(graph, handler));
}
