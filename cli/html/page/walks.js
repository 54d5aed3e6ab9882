// Walks through a control-flow graph.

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
 * @returns {Set<number>} the edges that close a loop
 */
export function backEdges({nodes, edges, leaving}) {
  const back = new Set(), entry = Math.max(0, nodes.id.indexOf(0));
  const seen = new Set([entry]), open = new Set([entry]);
  const stack = [{node: entry, rest: [...leaving[entry] ?? []]}];
  for (let top; (top = stack.at(-1));) {
    const edge = top.rest.pop();
    if (edge === undefined) {
      open.delete(top.node);
      stack.pop();
      continue;
    }
    const node = edges.to[edge];
    if (open.has(node)) back.add(edge);
    if (seen.has(node)) continue;
    seen.add(node);
    open.add(node);
    stack.push({node, rest: [...leaving[node]]});
  }
  return back;
}
