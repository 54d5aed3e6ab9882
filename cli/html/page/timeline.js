// The Timeline view: the trace's calls, binned by when they began, in a lane for each function or
// thread.

import {chooser, controlBar, definitions, hint, statusLine} from './controls.js';
import {clamp, html, indexAt, onKeys, range, setChildren, svg} from './dom.js';
import {counted, formatCount, formatTick, formatTime, largest, sum} from './format.js';
import {controlSetting, indexSetting} from './place.js';
import {measureFormat, measureLabel, readBlock} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./format.js').Format} Format */
/** @typedef {import('./place.js').View} View */

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {number[]} calls
 * @property {Figure[]} longest
 * @property {Figure[][]} means of one call, for each measure
 */
/**
 * @typedef {{binNs: number, bins: number, measures: string[], functions: Lane[], threads: Lane[]}}
 * Trace
 */
/** @typedef {{label: string, format: Format, values: (lane: Lane) => Figure[]}} LaneMetric */

/**
 * @param {Trace} trace
 * @returns {LaneMetric[]}
 */
function laneMetrics(trace) {
  /** @type {LaneMetric[]} */
  const metrics = [
    {label: 'Calls', format: formatCount, values: lane => lane.calls},
    {label: 'Longest call', format: formatTime, values: lane => lane.longest},
    ...trace.measures.map((name, at) => ({
                            label: `${measureLabel(name)} per call`,
                            format: measureFormat(name),
                            values: (/** @type {Lane} */ lane) => lane.means[at],
                          })),
  ];
  return metrics.filter(
      ({values}) => trace.threads.some(lane => values(lane).some(value => value !== null)));
}

/**
 * @param {Figure[]} values
 * @param {number} bins
 * @returns {SVGElement}
 */
function drawLane(values, bins) {
  const most = largest(values);
  const outline = values.map(
      (value, bin) =>
          value ? `M${bin} 100v-${Math.max(4, value / most * 100).toFixed(1)}h1V100z` : '');
  return svg(
      'svg', {viewBox: `0 0 ${bins} 100`, preserveAspectRatio: 'none', 'aria-hidden': true},
      [svg('path', {d: outline.join('')})]);
}

/**
 * @param {number} span
 * @returns {HTMLElement}
 */
function timeAxis(span) {
  const decade = 10 ** Math.floor(Math.log10(span / 8));
  const step = [1, 2, 5, 10].map(factor => factor * decade).find(ns => span / ns <= 10) ?? span;
  return html(
      'div', {class: 'axis'},
      range(Math.ceil(span / step - 0.4))
          .map(tick => html('span', {style: `left:${tick * step / span * 100}%`}, [
                 formatTick(tick * step)
               ])));
}

class Timeline {
  constructor() {
    /** @type {Trace} */
    this.trace = readBlock('trace');
    this.metrics = laneMetrics(this.trace);
    this.metric = this.metrics[0];
    this.lanes = this.trace.functions;
    this.lane = 0;
    this.bin = 0;
    this.status = statusLine('footer');
    this.element = html(
        'div',
        {class: 'timeline', tabindex: 0, role: 'application', 'aria-label': 'Calls over time'});
    this.element.addEventListener('pointermove', event => this.point(event));
    this.element.addEventListener('pointerdown', event => this.point(event));
    const move = (/** @type {number} */ lanes, /** @type {number} */ bins) => () =>
        this.jumpTo(this.lane + lanes, this.bin + bins);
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
    this.draw();
  }

  /** @returns {void} */
  draw() {
    const {bins, binNs} = this.trace;
    const lanes = this.lanes.map((lane, index) => {
      const values = this.metric.values(lane);
      const peak =
          this.metric.format(values.some(value => value !== null) ? largest(values) : null);
      return html('div', {class: 'lane', 'data-index': index}, [
        html(
            'div', {title: lane.name},
            [
              html('div', {class: 'code'}, [lane.name]),
              hint(`${counted(sum(lane.calls), 'call')}  ·  peak ${peak}`),
            ]),
        html('div', {class: 'plot'}, [drawLane(values, bins)]),
      ]);
    });
    setChildren(
        this.element,
        [html('div', {class: 'lane head'}, [html('div'), timeAxis(bins * binNs)]), ...lanes]);
    this.moveTo(this.lane, this.bin);
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  point(event) {
    const plot = event.target instanceof Element && event.target.closest('.plot');
    if (!plot) return;
    const {left, width} = plot.getBoundingClientRect();
    this.moveTo(indexAt(event), Math.floor((event.clientX - left) / width * this.trace.bins));
  }

  /**
   * @param {number} lane
   * @param {number} bin
   * @returns {void}
   */
  jumpTo(lane, bin) {
    this.moveTo(lane, bin);
    this.element.querySelector('.current')?.scrollIntoView({block: 'nearest'});
  }

  /**
   * @param {number} laneIndex
   * @param {number} bin
   * @returns {void}
   */
  moveTo(laneIndex, bin) {
    this.lane = clamp(laneIndex, 0, this.lanes.length - 1);
    this.bin = clamp(bin, 0, this.trace.bins - 1);
    this.element.style.setProperty('--cursor', `${(this.bin + 0.5) / this.trace.bins * 100}%`);
    this.element.querySelector('.current')?.classList.remove('current');
    this.element.querySelector(`[data-index="${this.lane}"]`)?.classList.add('current');
    const lane = this.lanes[this.lane];
    setChildren(this.status, [
      html('strong', {class: 'code'}, [lane.name]),
      definitions([
        ['At', formatTime(this.bin * this.trace.binNs)],
        ...this.metrics.map(
            ({label, format, values}) =>
                /** @type {[string, string]} */ ([label, format(values(lane)[this.bin] ?? null)])),
      ]),
    ]);
  }
}

/** @returns {View} */
export function timelineView() {
  const timeline = new Timeline();
  const {trace, metrics} = timeline;
  const height = chooser('Height', metrics.map(metric => metric.label), index => {
    timeline.metric = metrics[index];
    timeline.draw();
  });
  const lanes = chooser('Lanes', ['Functions', 'Threads'], index => {
    timeline.lanes = index ? trace.threads : trace.functions;
    timeline.draw();
  });
  const legend = `A bar holds the calls that began within ${
      formatTime(trace.binNs)}  ·  each lane has its own scale`;
  return {
    parts: [controlBar([height, lanes, hint(legend)]), timeline.element, timeline.status],
    settings: {
      height: controlSetting(height),
      lanes: controlSetting(lanes),
      lane: indexSetting(
          () => timeline.lane, lane => timeline.jumpTo(lane, timeline.bin),
          () => timeline.lanes.length),
      bin: indexSetting(
          () => timeline.bin, bin => timeline.jumpTo(timeline.lane, bin), () => trace.bins),
    },
  };
}
