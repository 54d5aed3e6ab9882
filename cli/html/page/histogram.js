// A function's latency distribution, on a logarithmic time axis.

import {clamp, range, svg} from './dom.js';
import {counted, formatShare, formatTick, formatTime, largest, numbersIn, ratio, sum} from './format.js';
import {readBlock} from './profile.js';

/** @typedef {{low: number, high: number, count: number}} Bucket */

const HISTOGRAM = {
  width: 340,
  height: 150,
  top: 18,
  bottom: 18,
  side: 14,
  mostBars: 72
};

/** @type {string[]|null} for each function, "LOW HIGH COUNT" again and again */
let histograms = null;

/**
 * @param {number} index
 * @returns {Bucket[]} shortest first
 */
export function bucketsOf(index) {
  histograms ??= readBlock('histograms');
  const numbers = numbersIn(histograms?.[index] ?? '');
  return range(numbers.length / 3)
      .map(at => ({low: numbers[3 * at], high: numbers[3 * at + 1], count: numbers[3 * at + 2]}))
      .sort((a, b) => a.low - b.low);
}

/**
 * @param {number} ns
 * @returns {number} the place on the axis, on which 0 ns has room too
 */
function logTime(ns) {
  return Math.log2(Math.max(ns, 0.5));
}

/**
 * Joins neighbours until the bars are wide enough to see. Buckets are sixteenths of an octave, so
 * joining them by powers of two keeps the bars alike.
 * @param {Bucket[]} buckets
 * @param {number} octaves
 * @returns {Bucket[]}
 */
function joinBuckets(buckets, octaves) {
  const perOctave = clamp(2 ** Math.floor(Math.log2(HISTOGRAM.mostBars / octaves)), 1, 16);
  /** @type {Map<number, Bucket>} */
  const bars = new Map();
  for (const bucket of buckets) {
    const width = 2 ** Math.floor(logTime(bucket.low)) / perOctave;
    const low = Math.floor(bucket.low / width) * width;
    const bar = bars.get(low) ?? {low, high: Math.max(bucket.high, low + width), count: 0};
    bar.count += bucket.count;
    bars.set(low, bar);
  }
  return [...bars.values()];
}

/**
 * Round times between two places on the axis, few enough for their labels to fit.
 * @param {number} from
 * @param {number} to
 * @returns {number[]}
 */
function timeTicks(from, to) {
  const steps = to - from > 6 ? [1] : to - from > 2.5 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const ticks = range(20)
                    .flatMap(power => steps.map(step => step * 10 ** power))
                    .filter(ns => logTime(ns) >= from && logTime(ns) <= to);
  return ticks.filter((_, index) => index % Math.ceil(ticks.length / 6) === 0);
}

/**
 * @param {Bucket[]} buckets not empty
 * @param {{name: string, value: number}[]} marks two at most: their labels point away from each
 *     other
 * @returns {SVGElement}
 */
export function drawHistogram(buckets, marks) {
  const {width, height, top, bottom, side} = HISTOGRAM;
  const from = Math.floor(logTime(buckets[0].low) - 0.25);
  const to = Math.ceil(logTime(buckets[buckets.length - 1].high) + 0.25);
  const x = (/** @type {number} */ ns) =>
      side + (logTime(ns) - from) / (to - from) * (width - 2 * side);
  const bars = joinBuckets(buckets, to - from);
  const counts = bars.map(bar => bar.count);
  const most = largest(counts), total = sum(counts), floor = height - bottom;
  const rectangles = bars.map(({low, high, count}) => {
    // One slow call among millions is what a reader looks for, so every bar stays visible.
    const tall = Math.max(2, count / most * (floor - top));
    const title = `${formatTime(low)} to ${formatTime(high)}: ${counted(count, 'call')} ` +
        `(${formatShare(ratio(count, total))})`;
    return svg(
        'rect',
        {x: x(low), y: floor - tall, width: Math.max(1, x(high) - x(low) - 0.5), height: tall},
        [svg('title', {}, [title])]);
  });
  const axis = timeTicks(from, to).flatMap(
      ns =>
          [svg('line', {class: 'rule', x1: x(ns), x2: x(ns), y1: top, y2: floor + 3}),
           svg('text', {x: x(ns), y: height - 3, 'text-anchor': 'middle'}, [formatTick(ns)]),
  ]);
  const markers = marks.flatMap(
      ({name, value}, index) =>
          [svg('line', {class: 'mark', x1: x(value), x2: x(value), y1: 3, y2: floor}),
           svg('text',
               {x: x(value) + (index ? 3 : -3), y: 11, 'text-anchor': index ? 'start' : 'end'},
               [name]),
  ]);
  return svg(
      'svg', {
        class: 'histogram',
        viewBox: `0 0 ${width} ${height}`,
        role: 'img',
        'aria-label': `Durations of ${counted(total, 'call')}`
      },
      [
        ...axis, svg('line', {class: 'rule', x1: 0, x2: width, y1: floor, y2: floor}),
        ...rectangles, ...markers
      ]);
}
