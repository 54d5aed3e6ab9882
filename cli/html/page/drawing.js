// One control-flow graph as SVG, on the geometry that Graphviz gave it.

import {entersHandler} from './coverage.js';
import {fill, range, svg} from './dom.js';
import {formatCount, formatExact, largest, ratio} from './format.js';
import {Labels} from './labels.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @typedef {object} FlowGraph
 * @property {Nodes} nodes
 * @property {{from: number[], to: number[], kind: string[], label: string[], count: Figure[]}}
 * edges
 * @property {Paths} paths
 * @property {number[][]} leaving the edges out of each node
 */
/**
 * @typedef {object} Nodes
 * @property {number[]} id
 * @property {string[]} kind
 * @property {string[]} files that places refer to
 * @property {Figure[]} place where each starts
 * @property {number[][]} covered the places of all its code
 * @property {Figure[]} count
 * @property {Series[]} measures
 */
/**
 * @typedef {object} Paths
 * @property {string[]} id
 * @property {string[]} start
 * @property {string[]} end
 * @property {string[]} nodes space-separated ids
 * @property {string[]} lines
 * @property {Figure[]} count
 * @property {Series[]} measures
 */
/**
 * @typedef {object} Layout
 * @property {number[]} size
 * @property {number[]} nodeSize
 * @property {number[][]} nodes centres; empty for a node that is left out
 * @property {number[][]} edges x and y of Bézier points; none for an edge that was not routed
 */

/** @typedef {{text: (place: Figure) => string, label: (place: Figure) => string}} Sources */

const NODE_LETTERS = 21;
const LABEL_LETTERS = 14;
/** With more ways out of a node than this, labels near it would cover each other. */
const FEW_WAYS = 2;

/**
 * @param {string} text
 * @param {number} most
 * @returns {string}
 */
function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : text;
}

/**
 * How hot a figure is, from 0 to 1. The root keeps lukewarm code apart from cold.
 * @param {Figure} value
 * @param {number} most
 * @returns {number}
 */
export function heat(value, most) {
  return Math.sqrt(Math.max(0, ratio(value, most) ?? 0));
}

/**
 * A curve for an edge that Graphviz did not route: a bow on the right of its ends.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} halfWidth
 * @returns {number[]}
 */
function bow([x1, y1], [x2, y2], halfWidth) {
  const out = halfWidth + 40;
  return [x1 + halfWidth, y1 + 8, x1 + out, y1 + 24, x2 + out, y2 - 24, x2 + halfWidth + 8, y2 - 8];
}

/**
 * @param {number[]} points
 * @returns {string} the outline of an arrowhead that carries on from the curve's end
 */
function arrowhead(points) {
  const [x0, y0, x, y] = points.slice(-4);
  const angle = Math.atan2(y - y0, x - x0), dx = Math.cos(angle), dy = Math.sin(angle);
  return [
    x + 7 * dx, y + 7 * dy, x - dx - 4 * dy, y - dy + 4 * dx, x - dx + 4 * dy, y - dy - 4 * dx
  ].map(value => value.toFixed(1))
      .join(' ');
}

/**
 * @param {FlowGraph} graph
 * @param {number} node
 * @returns {Figure} its condition if it branches, else its start
 */
export function namingPlace({nodes, edges, leaving}, node) {
  const branches = nodes.kind[node] === 'block' &&
      leaving[node].some(edge => edges.label[edge] && edges.kind[edge] !== 'abnormal');
  return (branches && nodes.covered[node].at(-1)) || nodes.place[node];
}

export class Drawing {
  /**
   * @param {FlowGraph} graph
   * @param {Layout} layout
   * @param {boolean} onlyRan whether the layout leaves out what never ran
   * @param {Sources} sources
   */
  constructor(graph, layout, onlyRan, sources) {
    this.graph = graph;
    this.layout = layout;
    this.entry = Math.max(0, graph.nodes.id.indexOf(0));
    const {from, count} = graph.edges;
    const drawn = (/** @type {number} */ edge) => !(onlyRan && count[edge] === 0);
    this.ways = graph.leaving.map(edges => edges.filter(drawn).length);
    this.hasUnrouted = new Set(from.filter((_, edge) => drawn(edge) && !layout.edges[edge].length));
    this.busiestEdge = largest(count);
    this.figures = graph.nodes.id.map(() => svg('text', {class: 'value'}));
    const [halfWidth, halfHeight] = layout.nodeSize.map(size => size / 2);
    this.labels =
        new Labels(layout.nodes.filter(centre => centre.length).map(([x, y]) => ({
                                                                      left: x - halfWidth,
                                                                      right: x + halfWidth,
                                                                      top: y - halfHeight,
                                                                      bottom: y + halfHeight
                                                                    })));
    this.edges = from.map((_, edge) => drawn(edge) ? this.drawEdge(edge) : svg('g'));
    this.nodes =
        layout.nodes.map((centre, node) => centre.length ? this.drawNode(node, sources) : svg('g'));
    this.element = svg('g', {class: 'cfg'}, [...this.edges, ...this.nodes]);
  }

  /**
   * @param {number} edge
   * @returns {SVGElement}
   */
  drawEdge(edge) {
    const {from, to, kind, label, count} = this.graph.edges, {nodes, nodeSize, edges} = this.layout;
    const routed = edges[edge].length > 0;
    const points = routed ? edges[edge] : bow(nodes[from[edge]], nodes[to[edge]], nodeSize[0] / 2);
    // One way on has its node's count.
    const ways = this.ways[from[edge]], hasCount = ways > 1 && count[edge] !== null;
    const lines = [
      shortened(label[edge].replace(/^catch (\w+::)+/, 'catch '), LABEL_LETTERS),
      hasCount ? formatCount(count[edge]) : ''
    ];
    return svg(
        'g', {
          class: `edge ${routed ? '' : 'unrouted'} ${count[edge] === 0 ? 'cold' : ''}`,
          'data-kind': entersHandler(this.graph, edge) ? 'exception' : kind[edge],
          style: `--weight:${(1 + 2.5 * heat(count[edge], this.busiestEdge)).toFixed(1)}px`,
        },
        [
          svg('title', {}, [`${label[edge] || 'Edge'}, count ${formatExact(count[edge])}`]),
          svg('path', {d: `M${points.slice(0, 2)}C${points.slice(2)}`}),
          svg('polygon', {points: arrowhead(points)}),
          ...this.labels.place(routed ? lines.filter(Boolean) : [], points, ways > FEW_WAYS),
        ]);
  }

  /**
   * @param {number} node
   * @param {Sources} sources
   * @returns {SVGElement}
   */
  drawNode(node, sources) {
    const {id, kind, count} = this.graph.nodes;
    const [width, height] = this.layout.nodeSize, [x, y] = this.layout.nodes[node];
    const named = namingPlace(this.graph, node);
    const terminal = kind[node] === 'entry' || kind[node] === 'exit';
    const title = terminal || kind[node] === 'unwinding' ?
        kind[node] :
        sources.text(named).trim() || `${kind[node]} ${id[node]}`;
    const where = `${kind[node] === 'loop' ? 'loop ' : ''}${sources.label(named)}`;
    return svg(
        'g', {
          class: `node ${count[node] === 0 ? 'cold' : ''}`,
          transform: `translate(${x - width / 2} ${y - height / 2})`,
          'data-index': node,
          'data-kind': kind[node],
        },
        [
          svg('rect', {width, height, rx: terminal ? 12 : 3}),
          svg('text', {x: 8, y: 14}, [shortened(title, NODE_LETTERS)]),
          svg('text', {x: 8, y: height - 7, class: 'place'},
              [where.length > LABEL_LETTERS ? `…${where.slice(1 - LABEL_LETTERS)}` : where]),
          fill(this.figures[node], {x: width - 8, y: height - 7}, []),
          this.hasUnrouted.has(node) && svg('circle', {cx: width, cy: height / 2 + 8, r: 3}),
        ]);
  }

  /**
   * @param {number} node
   * @returns {boolean} whether it is drawn
   */
  has(node) {
    return this.layout.nodes[node]?.length > 0;
  }

  /**
   * @param {Figure[]} values
   * @param {(node: number) => string} text
   * @returns {void}
   */
  colour(values, text) {
    const most = largest(values);
    this.nodes.forEach((shape, node) => {
      shape.style.setProperty('--heat', `${(heat(values[node], most) * 100).toFixed(0)}%`);
      this.figures[node].textContent = text(node);
    });
  }

  /**
   * @param {number[]} nodes in order; none puts the lights out
   * @returns {void}
   */
  light(nodes) {
    const {from, to} = this.graph.edges, onPath = new Set(nodes);
    const steps = new Set(nodes.slice(1).map((node, at) => `${nodes[at]} ${node}`));
    this.element.classList.toggle('dimmed', nodes.length > 0);
    this.nodes.forEach((shape, node) => shape.classList.toggle('lit', onPath.has(node)));
    this.edges.forEach(
        (shape, edge) => shape.classList.toggle('lit', steps.has(`${from[edge]} ${to[edge]}`)));
  }

  /**
   * @param {number} current -1 for none
   * @returns {void}
   */
  mark(current) {
    const {from, to} = this.graph.edges;
    this.nodes.forEach((shape, node) => shape.classList.toggle('current', node === current));
    this.edges.forEach(
        (shape, edge) =>
            shape.classList.toggle('current', from[edge] === current || to[edge] === current));
  }

  /**
   * The node at the other end of the lit edge, or else the busiest, that leads down or up.
   * @param {number} node
   * @param {1|-1} direction
   * @returns {number|undefined}
   */
  follow(node, direction) {
    const {from, to, count} = this.graph.edges, centres = this.layout.nodes;
    const [near, far] = direction > 0 ? [from, to] : [to, from];
    const ways = range(from.length)
                     .filter(
                         edge => near[edge] === node &&
                             (centres[far[edge]][1] - centres[node][1]) * direction > 0);
    const lit = ways.find(edge => this.edges[edge].classList.contains('lit'));
    return far[lit ?? ways.sort((a, b) => (count[b] ?? 0) - (count[a] ?? 0))[0]];
  }

  /**
   * @param {number} node
   * @param {1|-1} direction
   * @returns {number|undefined} the next node in the same rank
   */
  beside(node, direction) {
    const centres = this.layout.nodes;
    const rank = range(centres.length).filter(other => centres[other][1] === centres[node][1]);
    rank.sort((a, b) => centres[a][0] - centres[b][0]);
    return rank[rank.indexOf(node) + direction];
  }
}
