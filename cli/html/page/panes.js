// A function's graph, its source and its paths, each of which follows what is picked in the others.

import {addTooltip, chooser, definitions, hint, statusLine} from './controls.js';
import {html, indexAt, onKeys, range, setChildren} from './dom.js';
import {Drawing, namingPlace} from './drawing.js';
import {counted, formatCount, formatExact, largest, marked, numbersIn} from './format.js';
import {Grid} from './grid.js';
import {readGraph} from './infer.js';
import {graphs, lineEvents, linesOf, listings} from './listings.js';
import {costMargin, countMargin} from './margins.js';
import {pathColumns} from './paths.js';
import {errorsOf, functions, hasBlock, measureFigures, measureFormat, measureLabel, rankingFirst, readBlock} from './profile.js';
import {placeIn, SourcePane} from './source.js';
import {READABLE_SCALE, Viewport} from './viewport.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./drawing.js').FlowGraph} FlowGraph */
/** @typedef {import('./drawing.js').Layout} Layout */
/** @typedef {import('./margins.js').Margin} Margin */
/** @typedef {import('./profile.js').Series} Series */

/**
 * @typedef {object} Colouring
 * @property {string} label
 * @property {Figure[]} values of the nodes
 * @property {(node: number) => string} text
 * @property {() => Margin} margin
 */

/** A narrower window has room for only one event beside the source. */
const WIDE_WINDOW = 860;

/**
 * @param {FlowGraph} graph
 * @returns {Colouring[]}
 */
function colourings(graph) {
  const {count, place, measures} = graph.nodes;
  /** @type {(series: Series, part: 'total'|'self') => Colouring} */
  const colouring = (series, part) => ({
    label: measureLabel(series.name) + (part === 'self' ? ', self' : ''),
    values: series[part],
    text: node =>
        marked(measureFormat(series.name)(series[part][node]), errorsOf(series, part)?.[node]),
    margin: () => costMargin('Cost', place, series, part),
  });
  const parts = (/** @type {Series} */ series) =>
      [colouring(series, 'total'),
       ...(series.self.some((value, node) => value !== series.total[node]) ?
               [colouring(series, 'self')] :
               []),
  ];
  const text = (/** @type {number} */ node) => formatCount(count[node]);
  return [
    {label: 'Count', values: count, text, margin: () => countMargin(graph)},
    ...rankingFirst(measures).flatMap(parts),
  ];
}

/**
 * @param {{count: Figure[], measures: Series[]}} table
 * @param {number} row
 * @returns {HTMLElement}
 */
function figuresOf({count, measures}, row) {
  return definitions([['Count', formatExact(count[row])], ...measureFigures(measures, row)]);
}

export class FlowPanes {
  constructor() {
    this.index = 0;
    this.graph = readGraph(0);
    /** @type {Drawing|null} */
    this.drawing = null;
    this.node = -1;
    /** The place that was picked, or through which the node was. */
    this.line = -1;
    this.colouring = colourings(this.graph)[0];
    this.colourSlot = html('span');
    /** @type {Margin[]} one for each of lineEvents */
    this.events = [];
    this.event = 0;
    this.eventChoice = chooser('Event', lineEvents, index => {
      this.event = index;
      this.annotate();
    });
    this.hideIdle = html('input', {type: 'checkbox', checked: ''});
    this.idleChoice = html('label', {}, [this.hideIdle, 'Only what ran']);
    this.scale = html('span', {class: 'scale'});
    this.status = statusLine('footer');
    this.viewport = new Viewport('Control-flow graph');
    this.source = new SourcePane(place => this.pickLine(place));
    this.paths = new Grid('Paths', path => this.pickPath(path));
    this.element = html(
        'div', {class: 'flow'}, [this.viewport.element, this.source.element, this.paths.element]);
    this.listen();
  }

  /** @returns {void} */
  listen() {
    const canvas = this.viewport.element;
    this.hideIdle.addEventListener('change', () => this.redraw());
    const move = (/** @type {'follow'|'beside'} */ way, /** @type {1|-1} */ direction) => () =>
        this.drawing &&
        this.pickNode(
            this.drawing.has(this.node) ? this.drawing[way](this.node, direction) ?? this.node :
                                          this.drawing.entry);
    canvas.addEventListener('click', event => indexAt(event) >= 0 && this.pickNode(indexAt(event)));
    addTooltip(canvas, event => indexAt(event) < 0 ? null : this.describe(indexAt(event)));
    onKeys(canvas, {
      ArrowDown: move('follow', 1),
      ArrowUp: move('follow', -1),
      ArrowRight: move('beside', 1),
      ArrowLeft: move('beside', -1),
    });
  }

  /**
   * @param {number} index into the listings
   * @returns {void}
   */
  open(index) {
    this.index = index;
    const graph = this.graph = readGraph(index), {files, covered} = graph.nodes;
    const lines = linesOf(listings[index]), head = functions.line[listings[index].function];
    const places = lines.line.map((line, row) => placeIn(files, lines.file[row], line));
    this.events = lines.measures.map(series => costMargin(series.name, places, series, 'total'));
    this.source.open(
        files, [...covered.flat(), ...places, ...(places.length && head ? [head] : [])]);
    this.element.classList.toggle('lines', !(index in graphs));
    this.paths.element.hidden = graph.paths.id.length === 0;
    this.paths.setColumns(pathColumns(graph.paths), 1);
    this.paths.fitRows(graph.paths.id.length);
    const choices = colourings(graph), labels = choices.map(choice => choice.label);
    const kept = Math.max(0, labels.indexOf(this.colouring.label));
    setChildren(this.colourSlot, [chooser('Colour', labels, at => this.colour(choices[at]), kept)]);
    this.colouring = choices[kept];
    this.restore([]);
    this.redraw();
  }

  /** @returns {number[]} the node, the line and the path; -1 for none */
  picked() {
    return [this.node, this.line, this.paths.selected];
  }

  /**
   * @param {number[]} picked as picked() gives it
   * @returns {void}
   */
  restore([node, place, path]) {
    const line = this.source.grid.rows.includes(place) ? place : -1;
    this.clear();
    if (node in this.graph.nodes.id)
      this.pickNode(node, line);
    else if (line >= 0)
      this.pickLine(line);
    if (path in this.graph.paths.id) this.paths.pick(path);
  }

  /** @returns {void} */
  redraw() {
    this.idleChoice.hidden = !hasBlock(`ran-${this.index}`);
    const onlyRan = this.hideIdle.checked && !this.idleChoice.hidden;
    /** @type {Layout|null} */
    const layout = readBlock(`${onlyRan ? 'ran' : 'layout'}-${this.index}`);
    this.drawing = layout && new Drawing(this.graph, layout, onlyRan, this.source);
    if (layout && this.drawing) {
      this.viewport.show(layout.size[0], layout.size[1], [this.drawing.element]);
      this.viewport.fit(READABLE_SCALE);
      this.viewport.frame([this.drawing.nodes[this.drawing.entry]]);
    } else {
      setChildren(this.viewport.element, [hint('Graphviz could not lay out this graph in time.')]);
    }
    this.colour(this.colouring);
    this.restore(this.picked());
  }

  /**
   * @param {Colouring} colouring
   * @returns {void}
   */
  colour(colouring) {
    const {values, text} = this.colouring = colouring, hottest = values.indexOf(largest(values));
    this.drawing?.colour(values, text);
    setChildren(this.scale, hottest < 0 ? [] : ['0', html('i'), text(hottest)]);
    this.annotate();
  }

  /** @returns {void} */
  annotate() {
    const hasGraph = this.index in graphs, hasRoom = !hasGraph && innerWidth > WIDE_WINDOW;
    this.source.annotate([
      ...(hasGraph ? [this.colouring.margin()] : []),
      ...this.events.filter((_, event) => hasRoom || event === this.event),
    ]);
  }

  /** @returns {void} */
  clear() {
    const {nodes, edges, paths} = this.graph, hasGraph = this.index in graphs;
    this.node = this.line = -1;
    this.paths.setRows(range(paths.id.length));
    this.paths.select(-1);
    this.source.mark(-1, []);
    this.light([]);
    this.drawing?.mark(-1);
    setChildren(
        this.status, [[
          paths.id.length > 0 && 'Pick a path to light it up',
          hasGraph && 'Drag to pan; pinch, or Ctrl and wheel, to zoom',
          this.events.length > 0 && 'A line’s events leave out those of its callees',
          hasGraph && !edges.from.length && 'The edge profile would add edges',
          hasGraph && !nodes.place.some(Boolean) && 'The node profile would add source lines',
          this.drawing?.hasUnrouted.size && 'A dot marks edges that show only when picked',
        ].filter(Boolean).join('  ·  ')]);
  }

  /**
   * @param {number[]} steps nodes, in order
   * @returns {void}
   */
  light(steps) {
    this.drawing?.light(steps);
    this.source.light(steps.flatMap(node => this.graph.nodes.covered[node] ?? []));
  }

  /**
   * @param {number} path
   * @returns {void}
   */
  pickPath(path) {
    const {paths, nodes} = this.graph, byId = new Map(nodes.id.map((id, node) => [id, node]));
    const steps = numbersIn(paths.nodes[path]).map(id => byId.get(id) ?? -1);
    const title = steps.length ? `Path ${paths.id[path]}` : 'The paths past the limit, summed';
    setChildren(this.status, [html('strong', {}, [title]), figuresOf(paths, path)]);
    this.light(steps);
    const shapes = (steps.includes(this.node) ? [this.node, ...steps] : steps)
                       .flatMap(node => this.drawing?.nodes[node] ?? []);
    this.viewport.frame(shapes);
  }

  /**
   * @param {number} node
   * @param {number} place the line that was picked, if one was
   * @returns {void}
   */
  pickNode(node, place = -1) {
    const {nodes, paths} = this.graph;
    this.node = node;
    this.line = place;
    const ids = new Set((place < 0 ? [node] : this.nodesAt(place)).map(at => nodes.id[at]));
    this.paths.setRows(range(paths.id.length)
                           .filter(path => numbersIn(paths.nodes[path]).some(id => ids.has(id))));
    if (!this.paths.rows.includes(this.paths.selected)) {
      this.paths.select(-1);
      this.light([]);
    }
    const passing = `${place < 0 ? 'It' : 'The line'} is on ${
        formatExact(this.paths.rows.length)} of ${counted(paths.id.length, 'path')}`;
    setChildren(
        this.status,
        [...this.describe(node), this.eventsAt(place), paths.id.length > 0 && passing]);
    this.drawing?.mark(node);
    this.viewport.frame(this.drawing?.has(node) ? [this.drawing.nodes[node]] : []);
    this.source.mark(place < 0 ? namingPlace(this.graph, node) ?? -1 : place, nodes.covered[node]);
  }

  /**
   * @param {number} place
   * @returns {number[]} the busiest first
   */
  nodesAt(place) {
    const {covered, count} = this.graph.nodes;
    return range(covered.length)
        .filter(node => covered[node].includes(place))
        .sort((a, b) => (count[b] ?? 0) - (count[a] ?? 0));
  }

  /**
   * Picking a line again moves on to its next node. One that never ran is drawn for the purpose.
   * @param {number} place
   * @returns {void}
   */
  pickLine(place) {
    const all = this.nodesAt(place), drawn = all.filter(node => this.drawing?.has(node));
    const nodes = drawn.length ? drawn : all;
    if (nodes.length) {
      this.pickNode(
          nodes[place === this.line ? (nodes.indexOf(this.node) + 1) % nodes.length : 0], place);
      if (!drawn.length && this.drawing) this.hideIdle.click();
      return;
    }
    this.clear();
    this.line = place;
    this.paths.setRows([]);
    setChildren(this.status, [
      html('strong', {}, [this.source.label(place).replace(/^:/, 'Line ')]),
      this.eventsAt(place) || 'Nothing was recorded for it',
    ]);
    this.source.mark(place, []);
  }

  /**
   * Of equals, a block says more than the entry or the exit.
   * @returns {void}
   */
  pickHottest() {
    if (!(this.index in graphs)) {
      const lines = [...this.events[this.event].figures].sort((a, b) => b[1] - a[1]);
      return this.pickLine(lines[0][0]);
    }
    const {values} = this.colouring, most = largest(values);
    const hottest = range(values.length).filter(node => values[node] === most);
    const node = hottest.find(at => this.graph.nodes.id[at] > 1) ?? hottest[0];
    if (node !== undefined) this.pickNode(node);
  }

  /**
   * @param {number} place
   * @returns {HTMLElement|false}
   */
  eventsAt(place) {
    const events = this.events.filter(({figures}) => figures.has(place));
    return events.length > 0 &&
        definitions(events.map(({label, text}) => [`${label} on the line`, text(place)]));
  }

  /**
   * @param {number} node
   * @returns {Child[]}
   */
  describe(node) {
    const {id, kind} = this.graph.nodes;
    const where = this.source.label(namingPlace(this.graph, node)).replace(/^:/, 'line ');
    return [
      html('strong', {}, [`Node ${id[node]}, ${kind[node]}${where && `, ${where}`}`]),
      figuresOf(this.graph.nodes, node),
    ];
  }
}
