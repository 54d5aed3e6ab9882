// Fills in what a function's profiles imply about those that it was built without.

import {trimCoverage} from './coverage.js';
import {numbersIn, sum} from './format.js';
import {listings} from './listings.js';
import {functions, readBlock} from './profile.js';

/** @typedef {import('./drawing.js').FlowGraph} FlowGraph */

/**
 * Gives edges their counts, if no paths were summed away.
 * @param {FlowGraph} graph
 * @returns {void}
 */
function inferFromPaths({nodes, edges, paths}) {
  const byId = new Map(nodes.id.map((id, node) => [id, node]));
  const keepCounts = edges.count.some(count => count !== null) || paths.id.includes('other');
  const byEnds = new Map(edges.from.map((from, edge) => [`${from} ${edges.to[edge]}`, edge]));
  paths.nodes.forEach((text, path) => {
    const steps = numbersIn(text).map(id => byId.get(id) ?? -1);
    steps.forEach((node, at) => {
      const edge = byEnds.get(`${steps[at - 1]} ${node}`);
      if (keepCounts || edge === undefined) return;
      edges.count[edge] = sum([edges.count[edge], paths.count[path]]);
      if (at === 1 && paths.start[path] === 'resume') edges.kind[edge] = 'abnormal';
    });
  });
}

/**
 * A node ran as often as it was entered, and the entry as often as it was left other than to resume
 * after a jump.
 * @param {FlowGraph} graph
 * @returns {void}
 */
function inferNodeCounts({nodes, edges}) {
  edges.count.forEach((count, edge) => {
    const from = edges.from[edge], to = edges.to[edge];
    const called = nodes.id[from] === 0 && edges.kind[edge] !== 'abnormal';
    for (const node of count === null ? [] : called ? [from, to] : [to])
      nodes.count[node] = sum([nodes.count[node], count]);
  });
}

/**
 * @param {string} file
 * @returns {Omit<FlowGraph, 'leaving'>}
 */
function emptyGraph(file) {
  return {
    nodes: {id: [], kind: [], files: [file], place: [], covered: [], count: [], measures: []},
    edges: {from: [], to: [], kind: [], label: [], count: []},
    paths: {id: [], start: [], end: [], nodes: [], lines: [], count: [], measures: []},
  };
}

/**
 * @param {number} index into the listings
 * @returns {FlowGraph} empty if the function has none
 */
export function readGraph(index) {
  /** @type {FlowGraph} */
  const graph = readBlock(`graph-${index}`) ?? emptyGraph(functions.file[listings[index].function]);
  const {nodes, edges} = graph, hasNodeRows = nodes.kind.some(Boolean);
  graph.leaving = nodes.id.map(() => []);
  edges.from.forEach((node, edge) => graph.leaving[node].push(edge));
  if (!hasNodeRows || !edges.kind.some(Boolean)) inferFromPaths(graph);
  if (!hasNodeRows) inferNodeCounts(graph);
  nodes.kind =
      nodes.kind.map((kind, node) => kind || (['entry', 'exit'][nodes.id[node]] ?? 'block'));
  trimCoverage(graph);
  return graph;
}
