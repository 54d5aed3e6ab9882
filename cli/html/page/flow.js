// The Control flow view: a function's graph, its source and its paths, each of which follows what
// is picked in the others.

import {addTooltip, button, chooser, controlBar, definitions, hint, searchBox, statusLine} from './controls.js';
import {html, indexAt, onKeys, range, setChildren} from './dom.js';
import {Drawing} from './drawing.js';
import {counted, formatCount, formatExact, largest, marked, numbersIn} from './format.js';
import {figureColumn, Grid, ROW_HEIGHT, textColumn} from './grid.js';
import {readGraph} from './infer.js';
import {pathColumns} from './paths.js';
import {controlSetting} from './place.js';
import {graphs, hasBlock, measureFigures, measureFormat, measureLabel, rankingFirst, readBlock} from './profile.js';
import {SourcePane} from './source.js';
import {READABLE_SCALE, Viewport} from './viewport.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./drawing.js').FlowGraph} FlowGraph */
/** @typedef {import('./format.js').Format} Format */
/** @typedef {import('./drawing.js').Layout} Layout */
/** @typedef {import('./profile.js').Series} Series */
/** @typedef {import('./place.js').View} View */

/** @typedef {{label: string, values: Figure[], format: Format, adds: boolean}} Colouring */

/**
 * @param {FlowGraph} graph
 * @returns {Colouring[]}
 */
function colourings({nodes}) {
  const ofSeries = (/** @type {Series} */ series) => {
    const label = measureLabel(series.name), isEstimate = series.totalError?.some(Boolean);
    /** @type {Format} */
    const format = value => marked(measureFormat(series.name)(value), isEstimate);
    const differs = series.self.some((value, node) => value !== series.total[node]);
    return [
      {label, values: series.total, format, adds: true},
      ...(differs ? [{label: `${label}, self`, values: series.self, format, adds: true}] : []),
    ];
  };
  return [
    {label: 'Count', values: nodes.count, format: formatCount, adds: false},
    ...rankingFirst(nodes.measures).flatMap(ofSeries),
  ];
}

/**
 * A line costs what the nodes that start on it cost together, and ran as often as the busiest node
 * that covers it. A collapsed loop's count says nothing of its body.
 * @param {FlowGraph} graph
 * @param {Colouring} colouring
 * @returns {Map<number, number>}
 */
function lineFigures({nodes}, {values, adds}) {
  const figures = new Map();
  nodes.place.forEach((start, node) => {
    const value = values[node];
    if (start === null || value === null) return;
    for (const place of adds || nodes.kind[node] === 'loop' ? [start] : nodes.covered[node]) {
      const before = figures.get(place) ?? 0;
      figures.set(place, adds ? before + value : Math.max(before, value));
    }
  });
  return figures;
}

class FlowPanes {
  constructor() {
    this.index = 0;
    this.graph = readGraph(0);
    /** @type {Drawing|null} */
    this.drawing = null;
    this.node = -1;
    /** @type {Figure} the place through which the node was picked, if it was */
    this.line = null;
    this.colourLabel = '';
    this.colourSlot = html('span');
    this.hideIdle = html('input', {type: 'checkbox', checked: ''});
    this.idleChoice = html('label', {}, [this.hideIdle, 'Only what ran']);
    this.scale = html('span', {class: 'scale'});
    this.status = statusLine('footer');
    this.viewport = new Viewport('Control-flow graph');
    this.source = new SourcePane(place => this.pickLine(place));
    this.paths = new Grid('Paths', path => this.pickPath(path));
    this.listen();
  }

  /** @returns {void} */
  listen() {
    const canvas = this.viewport.element;
    this.hideIdle.addEventListener('change', () => this.redraw());
    const move = (/** @type {'follow'|'beside'} */ way, /** @type {1|-1} */ direction) => () =>
        this.drawing &&
        this.pickNode(
            this.node < 0 ? this.drawing.entry :
                            this.drawing[way](this.node, direction) ?? this.node);
    canvas.addEventListener('click', event => indexAt(event) >= 0 && this.pickNode(indexAt(event)));
    addTooltip(canvas, event => indexAt(event) < 0 ? null : this.describe(indexAt(event)));
    onKeys(canvas, {
      ArrowDown: move('follow', 1),
      ArrowUp: move('follow', -1),
      ArrowRight: move('beside', 1),
      ArrowLeft: move('beside', -1),
      h: () => this.pickHottest(),
    });
    for (const pane of [canvas, this.paths.element, this.source.element])
      onKeys(pane, {Escape: () => this.clear()});
  }

  /**
   * @param {number} index
   * @returns {void}
   */
  open(index) {
    this.index = index;
    const graph = this.graph = readGraph(index);
    this.source.open(graph.nodes.files, graph.nodes.covered.flat());
    this.paths.element.hidden = graph.paths.id.length === 0;
    this.paths.setColumns(pathColumns(graph.paths), 1);
    this.paths.element.style.height = `${(graph.paths.id.length + 2) * ROW_HEIGHT}px`;
    this.draw();
    const choices = colourings(graph), labels = choices.map(choice => choice.label);
    const kept = Math.max(0, labels.indexOf(this.colourLabel));
    setChildren(this.colourSlot, [chooser('Colour', labels, at => this.colour(choices[at]), kept)]);
    this.colour(choices[kept]);
    this.clear();
  }

  /** @returns {number[]} the node, the line and the path; -1 for none */
  picked() {
    return [this.node, this.line ?? -1, this.paths.selected];
  }

  /**
   * @param {number[]} picked as picked() gives it
   * @returns {void}
   */
  restore([node, place, path]) {
    this.clear();
    if (node in this.graph.nodes.id) this.pickNode(node, this.nodesAt(place).length ? place : null);
    if (path in this.graph.paths.id) this.paths.pick(path);
  }

  /**
   * Keeps the picked node in sight.
   * @param {number} scale
   * @returns {void}
   */
  zoomTo(scale) {
    this.viewport.zoomCentre(scale / this.viewport.scale);
    const shape = this.drawing?.nodes[this.node];
    if (shape?.hasChildNodes()) this.viewport.bringIntoSight(shape.getBoundingClientRect());
  }

  /** @returns {void} */
  redraw() {
    const picked = this.picked();
    this.open(this.index);
    this.restore(picked);
  }

  /** @returns {void} */
  draw() {
    this.idleChoice.hidden = !hasBlock(`ran-${this.index}`);
    const onlyRan = this.hideIdle.checked && !this.idleChoice.hidden;
    /** @type {Layout|null} */
    const layout = readBlock(`${onlyRan ? 'ran' : 'layout'}-${this.index}`);
    this.drawing = layout && new Drawing(this.graph, layout, onlyRan, this.source);
    if (!layout || !this.drawing)
      return setChildren(
          this.viewport.element, [hint('Graphviz could not lay out this graph in time.')]);
    this.viewport.show(layout.size[0], layout.size[1], [this.drawing.element]);
    this.viewport.fit(READABLE_SCALE);
    this.viewport.reveal(this.drawing.nodes[this.drawing.entry]);
  }

  /**
   * @param {Colouring} colouring
   * @returns {void}
   */
  colour(colouring) {
    const {label, values, format} = colouring;
    this.colourLabel = label;
    this.drawing?.colour(values, format);
    this.source.annotate(
        colouring.adds ? 'Cost' : 'Count', lineFigures(this.graph, colouring), format);
    setChildren(this.scale, ['0', html('i'), format(largest(values))]);
  }

  /** @returns {void} */
  clear() {
    this.node = -1;
    this.line = null;
    this.paths.setRows(range(this.graph.paths.id.length));
    this.paths.select(-1);
    this.source.grid.select(-1);
    this.source.light([]);
    this.drawing?.light([]);
    this.drawing?.mark(-1);
    setChildren(
        this.status, [[
          !this.paths.element.hidden && 'Pick a path to light it up',
          'Drag to pan, Ctrl and wheel to zoom, arrows to walk the graph',
          !this.graph.edges.from.length && 'The edge profile would add edges',
          !this.graph.nodes.place.some(Boolean) && 'The node profile would add source lines',
          this.drawing?.hasUnrouted.size && 'A dot marks edges that show only when picked',
        ].filter(Boolean).join('  ·  ')]);
  }

  /**
   * @param {number} path
   * @returns {void}
   */
  pickPath(path) {
    const {paths, nodes} = this.graph, byId = new Map(nodes.id.map((id, node) => [id, node]));
    const steps = numbersIn(paths.nodes[path]).map(id => byId.get(id) ?? -1);
    this.drawing?.light(steps);
    this.viewport.frame(steps.flatMap(node => this.drawing?.nodes[node] ?? []));
    this.source.light(steps.flatMap(node => nodes.covered[node] ?? []));
    setChildren(this.status, [
      html(
          'strong', {},
          [steps.length ? `Path ${paths.id[path]}` : 'The paths past the limit, summed']),
      definitions(this.figuresOf(paths, path)),
    ]);
  }

  /**
   * @param {number} node
   * @param {Figure} place the line that was picked, if one was
   * @returns {void}
   */
  pickNode(node, place = null) {
    const {nodes, paths} = this.graph;
    this.node = node;
    this.line = place;
    this.drawing?.mark(node);
    this.viewport.reveal(this.drawing?.nodes[node]);
    this.source.grid.select(place ?? nodes.place[node] ?? -1);
    const ids = new Set((place === null ? [node] : this.nodesAt(place)).map(at => nodes.id[at]));
    this.paths.setRows(range(paths.id.length)
                           .filter(path => numbersIn(paths.nodes[path]).some(id => ids.has(id))));
    const passing = `${place === null ? 'It' : 'The line'} is on ${
        formatExact(this.paths.rows.length)} of ${counted(paths.id.length, 'path')}; Esc lists all`;
    setChildren(this.status, [...this.describe(node), paths.id.length > 0 && passing]);
  }

  /**
   * @param {number} place
   * @returns {number[]}
   */
  nodesAt(place) {
    return this.graph.nodes.covered.flatMap((places, node) => places.includes(place) ? [node] : []);
  }

  /**
   * Picking a line again moves on to its next node.
   * @param {number} place
   * @returns {void}
   */
  pickLine(place) {
    const nodes = this.nodesAt(place);
    if (nodes.length)
      return this.pickNode(nodes[(nodes.indexOf(this.node) + 1) % nodes.length], place);
    this.clear();
    this.source.grid.select(place);
  }

  /** @returns {void} */
  pickHottest() {
    const {values} = colourings(this.graph).filter(({label}) => label === this.colourLabel)[0];
    const node = values.indexOf(largest(values));
    if (node >= 0) this.pickNode(node);
  }

  /**
   * @param {{count: Figure[], measures: Series[]}} table
   * @param {number} row
   * @returns {[string, string][]}
   */
  figuresOf({count, measures}, row) {
    return [['Count', formatExact(count[row])], ...measureFigures(measures, row)];
  }

  /**
   * @param {number} node
   * @returns {Child[]}
   */
  describe(node) {
    const {id, kind, place} = this.graph.nodes;
    const where = this.source.label(place[node]).replace(/^:/, 'line ');
    return [
      html('strong', {}, [`Node ${id[node]}, ${kind[node]}${where && `, ${where}`}`]),
      definitions(this.figuresOf(this.graph.nodes, node)),
    ];
  }
}

/**
 * @param {(index: number) => void} open
 * @returns {Grid}
 */
function graphList(open) {
  const list = new Grid('Profiled functions', open);
  list.setColumns(
      [
        textColumn('Function', 'minmax(80px, 1fr)', row => graphs[row].name),
        figureColumn('Steps', graphs.map(graph => graph.steps), formatCount, {bar: true}),
      ],
      1);
  list.setRows(range(graphs.length));
  return list;
}

/** @returns {View} */
export function flowView() {
  const panes = new FlowPanes(), {viewport} = panes;
  const title = html('h2', {class: 'code'});
  const list = graphList(index => {
    title.textContent = graphs[index].name;
    panes.open(index);
  });
  const search = searchBox(
      'Search functions',
      matches =>
          list.setRows(range(graphs.length).filter(row => !matches || matches(graphs[row].name))));
  onKeys(search, {ArrowDown: () => list.element.focus(), Enter: () => list.step(-Infinity)});
  const controls = controlBar([
    title, panes.colourSlot, panes.scale, panes.idleChoice,
    html(
        'span', {class: 'group'},
        [
          button('−', () => viewport.zoomCentre(0.8), {'aria-label': 'Zoom out'}),
          button('+', () => viewport.zoomCentre(1.25), {'aria-label': 'Zoom in'}),
          button('Fit', () => viewport.fit(0)),
          button('Hottest', () => panes.pickHottest(), {title: 'Go to the hottest node (h)'}),
          button('Clear', () => panes.clear()),
        ])
  ]);
  return {
    parts: [
      html(
          'div', {class: 'split'},
          [
            graphs.length > 1 &&
                html('aside', {class: 'picker'}, [controlBar([search]), list.element]),
            html(
                'div', {class: 'flow'},
                [controls, viewport.element, panes.source.element, panes.paths.element]),
          ]),
      panes.status,
    ],
    shown: () => panes.index,
    settings: {
      search: controlSetting(search),
      colour: controlSetting(panes.colourSlot),
      ran: controlSetting(panes.hideIdle),
      picked: {get: () => panes.picked().join(' '), set: text => panes.restore(numbersIn(text))},
      zoom: {
        get: () => viewport.scale.toFixed(3),
        set: text => Number(text) > 0 && panes.zoomTo(Number(text))
      },
    },
    show: index => {
      if (index in graphs ? index !== list.selected : list.selected < 0)
        list.pick(index in graphs ? index : list.rows[0]);
    },
  };
}
