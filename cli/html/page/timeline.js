// The Timeline view: lanes of bars over the time since the start of the run.

import {formatMoment, timeOfDay} from './clock.js';
import {addTooltip, button, chooser, controlBar, definitions, hint, statusLine} from './controls.js';
import {clamp, html, indexAt, onKeys, range, setChildren, svg} from './dom.js';
import {counted, formatTime, largest, marked, sum} from './format.js';
import {laneSets} from './lanes.js';
import {nameParts} from './names.js';
import {controlSetting, indexSetting, linkTo} from './place.js';
import {functionMark, profile} from './profile.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./lanes.js').Lane} Lane */
/** @typedef {import('./lanes.js').LaneSet} LaneSet */
/** @typedef {import('./lanes.js').Metric} Metric */
/** @typedef {import('./place.js').View} View */

/** Bars can be thinner than a pixel, so a pointer picks the highest within so many. */
const MOUSE_REACH = 1;
const FINGER_REACH = 12;

/**
 * @param {Figure[]} values
 * @returns {number} where the largest is; -1 if there is none
 */
function peakOf(values) {
  return values.indexOf(largest(values));
}

/**
 * @param {Metric} metric
 * @param {number} bin
 * @returns {string}
 */
function metricText({format, values, errors}, bin) {
  return marked(format(values[bin] ?? null), errors?.[bin]);
}

/**
 * @param {Figure[]} values
 * @param {number[]} xs the bins' edges, from 0 to 100
 * @returns {SVGElement}
 */
function drawBars(values, xs) {
  const most = largest(values), x = (/** @type {number} */ edge) => xs[edge].toFixed(3);
  const outline = values.map(
      (value, bin) => value ?
          `M${x(bin)} 100v-${Math.max(4, value / most * 100).toFixed(1)}H${x(bin + 1)}V100z` :
          '');
  return svg(
      'svg', {viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': true},
      [svg('path', {d: outline.join('')})]);
}

/**
 * @param {number} from
 * @param {number} to
 * @returns {HTMLElement}
 */
function timeAxis(from, to) {
  const span = to - from, decade = 10 ** Math.max(0, Math.floor(Math.log10(span / 8)));
  const step = [1, 2, 5, 10].map(factor => factor * decade).find(ns => span / ns <= 8) ?? span;
  const ticks = range(9).map(tick => (Math.ceil(from / step) + tick) * step);
  return html(
      'div', {class: 'axis'},
      ticks.filter(ns => ns < to - span / 12)
          .map(ns => html('span', {style: `left:${(ns - from) / span * 100}%`}, [formatMoment(
                                                                                    ns, step)])));
}

class Timeline {
  /** @param {LaneSet} set */
  constructor(set) {
    this.set = set;
    /** @type {number[]} */
    this.xs = [];
    this.metric = 0;
    this.lane = 0;
    this.bin = 0;
    /** @type {{lane: number, bin: number}|undefined} where pickSlowest last went */
    this.slowest = undefined;
    this.heightSlot = html('span');
    this.legend = hint('');
    this.status = statusLine('footer');
    this.slowestButton = button(
        'Slowest call', () => this.pickSlowest(), {title: 'Key s. Again: that of the next lane'});
    this.element = html(
        'div',
        {class: 'timeline', tabindex: 0, role: 'application', 'aria-label': 'Calls over time'});
    this.listen();
    this.open(set);
  }

  /** @returns {void} */
  listen() {
    this.element.addEventListener('pointerup', event => {
      const bin = this.binAt(event);
      if (bin >= 0) this.moveTo(indexAt(event), bin);
    });
    addTooltip(this.element, event => {
      const bin = this.binAt(event);
      return bin < 0 ? null : this.describe(indexAt(event), bin);
    });
    const move = (/** @type {number} */ lanes, /** @type {number} */ bins) => () =>
        this.moveTo(this.lane + lanes, this.bin + bins);
    onKeys(this.element, {
      ArrowUp: move(-1, 0),
      ArrowDown: move(1, 0),
      ArrowLeft: move(0, -1),
      ArrowRight: move(0, 1),
      PageUp: move(0, -32),
      PageDown: move(0, 32),
      Home: move(0, -Infinity),
      End: move(0, Infinity),
    });
  }

  /**
   * @param {LaneSet} set
   * @returns {void}
   */
  open(set) {
    const before = this.set.lanes[0].metrics[this.metric].label;
    const labels = set.lanes[0].metrics.map(({label}) => label);
    const offered = labels.filter(
        (_, at) => set.lanes.some(({metrics}) => metrics[at].values.some(value => value !== null)));
    const draw = (/** @type {number} */ at) => this.draw(labels.indexOf(offered[at]));
    const kept = Math.max(0, offered.indexOf(before));
    this.set = set;
    this.legend.textContent = `${set.legend}  ·  each lane has its own scale`;
    this.slowestButton.hidden = !set.lanes.some(({longest}) => peakOf(longest) >= 0);
    setChildren(this.heightSlot, [chooser('Height', offered, draw, kept)]);
    draw(kept);
  }

  /**
   * The axis begins with the run, unless it would then be mostly empty, or show a quiet time
   * where a window left the calls out.
   * @param {number} metric
   * @returns {void}
   */
  draw(metric) {
    const {edges, lanes} = this.set, to = edges[edges.length - 1];
    const from = edges[0] < to / 2 && !profile.isWindow ? 0 : edges[0];
    this.metric = metric;
    this.xs = edges.map(ns => (ns - from) / (to - from) * 100);
    setChildren(this.element, [
      html('div', {class: 'lane head'}, [hint('Since the start of the run'), timeAxis(from, to)]),
      ...lanes.map((lane, index) => this.drawLane(lane, index)),
    ]);
    this.moveTo(this.lane, this.bin);
  }

  /**
   * @param {Lane} lane
   * @param {number} index
   * @returns {HTMLElement}
   */
  drawLane({name, function: owner, calls, longest, metrics}, index) {
    const metric = metrics[this.metric], slowest = peakOf(longest);
    return html('div', {class: 'lane', 'data-index': index}, [
      html(
          'div', {class: 'label'},
          [
            html('div', {class: `code ${functionMark(owner)}`, title: name}, nameParts(name)),
            hint(`${counted(sum(calls), this.set.noun)}  ·  peak ${
                metricText(metric, peakOf(metric.values))}`),
            slowest >= 0 &&
                button(
                    `slowest ${formatTime(longest[slowest])}`, () => this.moveTo(index, slowest)),
          ]),
      html('div', {class: 'plot'}, [drawBars(metric.values, this.xs)]),
    ]);
  }

  /**
   * @param {PointerEvent} event
   * @returns {number} -1 outside the plots
   */
  binAt(event) {
    const plot = event.target instanceof Element && event.target.closest('.plot');
    if (!plot) return -1;
    const {left, width} = plot.getBoundingClientRect(), x = (event.clientX - left) / width * 100;
    const {values} = this.set.lanes[indexAt(event)].metrics[this.metric];
    const reach = (event.pointerType === 'touch' ? FINGER_REACH : MOUSE_REACH) / width * 100;
    const under = Math.max(0, range(values.length).filter(bin => this.xs[bin] <= x).length - 1);
    return range(values.length)
        .filter(bin => Math.abs((this.xs[bin] + this.xs[bin + 1]) / 2 - x) <= reach)
        .reduce((best, bin) => (values[bin] ?? 0) > (values[best] ?? 0) ? bin : best, under);
  }

  /**
   * Goes to the slowest call of all, and from there to each lane's in turn.
   * @returns {void}
   */
  pickSlowest() {
    const peaks =
        this.set.lanes
            .map(({longest}, lane) => ({lane, bin: peakOf(longest), ns: largest(longest)}))
            .filter(({bin}) => bin >= 0)
            .sort((a, b) => b.ns - a.ns);
    const at = peaks.findIndex(
        ({lane}) =>
            lane === this.lane && lane === this.slowest?.lane && this.bin === this.slowest.bin);
    this.slowest = peaks[(at + 1) % peaks.length];
    if (this.slowest) this.moveTo(this.slowest.lane, this.slowest.bin);
  }

  /**
   * @param {number} lane
   * @param {number} bin
   * @returns {void}
   */
  moveTo(lane, bin) {
    this.lane = clamp(lane, 0, this.set.lanes.length - 1);
    this.bin = clamp(bin, 0, this.xs.length - 2);
    const owner = this.set.lanes[this.lane].function;
    setChildren(this.status, [
      ...this.describe(this.lane, this.bin),
      owner >= 0 && linkTo('functions', owner, ['In the table']),
    ]);
    this.element.style.setProperty(
        '--cursor', `${(this.xs[this.bin] + this.xs[this.bin + 1]) / 2}%`);
    this.element.querySelector('.current')?.classList.remove('current');
    const element = this.element.querySelector(`[data-index="${this.lane}"]`);
    element?.classList.add('current');
    element?.scrollIntoView({block: 'nearest'});
  }

  /**
   * @param {number} lane
   * @param {number} bin
   * @returns {Child[]}
   */
  describe(lane, bin) {
    const {edges, lanes, startNs} = this.set, {name, metrics, facts} = lanes[lane];
    const [from, to] = edges.slice(bin), step = (to - from) / 10;
    /** @type {[string, string][]} */
    const figures = metrics.filter(({values}) => values[bin] !== null)
                        .map(metric => [metric.label, metricText(metric, bin)]);
    return [
      html('strong', {class: 'code'}, nameParts(name)),
      definitions([
        ...facts(bin),
        [
          'Bar',
          `${formatMoment(from, step)} to ${formatMoment(to, step)}, from ${
              timeOfDay(startNs, from)}`
        ],
        ...figures,
      ]),
    ];
  }
}

/** @returns {View} */
export function timelineView() {
  const sets = laneSets(), timeline = new Timeline(sets[0]);
  const lanes = chooser('Lanes', sets.map(({label}) => label), index => timeline.open(sets[index]));
  const laneChoice = controlSetting(lanes);
  lanes.hidden = sets.length === 1;
  return {
    parts: [
      controlBar([lanes, timeline.heightSlot, timeline.slowestButton, timeline.legend]),
      timeline.element,
      timeline.status,
    ],
    keys: {s: () => timeline.pickSlowest()},
    show: index => {
      const laneIn = (/** @type {LaneSet} */ set) =>
          set.lanes.findIndex(lane => lane.function === index);
      const set = sets.find(set => laneIn(set) >= 0);
      if (index < 0 || !set) return;
      laneChoice.set(set.label);
      const lane = laneIn(set);
      timeline.moveTo(lane, peakOf(set.lanes[lane].longest));
    },
    settings: {
      lanes: laneChoice,
      height: controlSetting(timeline.heightSlot),
      lane: indexSetting(
          () => timeline.lane, lane => timeline.moveTo(lane, timeline.bin),
          () => timeline.set.lanes.length),
      bin: indexSetting(
          () => timeline.bin, bin => timeline.moveTo(timeline.lane, bin),
          () => timeline.xs.length - 1),
    },
  };
}
