// What the timeline can draw: sets of lanes, from traces and from kept snapshots.

import {formatMoment, timeOfDay} from './clock.js';
import {range} from './dom.js';
import {formatCount, formatExact, formatTime, ratio} from './format.js';
import {distinctMeasures, errorsOf, facts, functions, hasBlock, itemName, measureFormat, measureLabel, profile, readBlock} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./format.js').Format} Format */

/** @typedef {{label: string, format: Format, values: Figure[], errors?: Figure[]}} Metric */
/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {number} function -1 if it is not one function's
 * @property {Figure[]} calls for each bin
 * @property {Figure[]} longest empty if the calls cannot be named
 * @property {Metric[]} metrics the same ones in each lane of a set
 * @property {(bin: number) => [string, string][]} facts
 */
/**
 * @typedef {object} LaneSet
 * @property {string} label
 * @property {string} legend
 * @property {string} noun for one of the calls that it has
 * @property {string} startNs
 * @property {number[]} edges the moments between the bins, and at both ends
 * @property {Lane[]} lanes
 */

/**
 * @typedef {object} TraceLane
 * @property {string} name
 * @property {number} function
 * @property {number[]} calls
 * @property {Figure[]} longest
 * @property {number[][]} slowest of each bin's longest call: its function, its thread, its start
 * @property {Figure[][]} means of one call, for each measure
 */
/**
 * @typedef {object} Trace
 * @property {string} startNs
 * @property {number} firstNs where the first bin begins
 * @property {number} binNs
 * @property {number} bins
 * @property {string[]} measures
 * @property {string[]} names of functions and threads
 * @property {TraceLane[]} functions
 * @property {TraceLane[]} threads
 */
/**
 * What some functions did between two snapshots.
 * @typedef {import('./profile.js').Calls & {from: number, to: number, label: string}} Step
 */

export const hasTimeline = hasBlock('trace') || hasBlock('snapshots');
/** The functions that have a lane. Small blocks list them, so that no trace need be parsed. */
export const withLane = new Set([...readBlock('traced') ?? [], ...readBlock('stepped') ?? []]);
/** If it is set, a trace's counts say little of the run. */
const tracedAbove = Number(facts.get('trace_above_ns'));

/**
 * @param {Trace} trace
 * @param {TraceLane} lane
 * @returns {Lane}
 */
function tracedLane({measures, names, startNs}, lane) {
  const means = measures.map((name, at) => ({
                               label: `${measureLabel(name)} per call`,
                               format: measureFormat(name),
                               values: lane.means[at],
                             }));
  const calls = {label: 'Calls', format: formatCount, values: lane.calls};
  const longest = {label: 'Longest call', format: formatTime, values: lane.longest};
  return {
    ...lane,
    metrics: [
      ...(tracedAbove ? [longest, {...calls, label: 'Traced calls'}] : [calls, longest]),
      ...means.filter((_, at) => measures[at] !== 'real_cycles'),
    ],
    facts: bin => {
      if (lane.longest[bin] === null) return [];
      const [name, thread, at] = lane.slowest[bin];
      return [
        ['Slowest', `${names[name]}, ${formatTime(lane.longest[bin])}, on ${names[thread]}`],
        ['It began at', `${formatMoment(at, 1000)}, ${timeOfDay(startNs, at)}`],
      ];
    },
  };
}

/**
 * @param {Trace} trace
 * @returns {LaneSet[]}
 */
function tracedSets(trace) {
  const {startNs, firstNs, binNs, bins} = trace;
  const edges = range(bins + 1).map(bin => Math.max(0, firstNs + bin * binNs));
  const legend = `A bar holds the calls that began within ${formatTime(binNs)}` +
      (tracedAbove ?
           `; traced are those over ${formatTime(tracedAbove)} and the last ones inside them` :
           '');
  const noun = tracedAbove ? 'traced call' : 'call';
  /** @type {(label: string, lanes: TraceLane[]) => LaneSet} */
  const set = (label, lanes) =>
      ({label, legend, noun, startNs, edges, lanes: lanes.map(lane => tracedLane(trace, lane))});
  return [set('Functions', trace.functions), set('Threads', trace.threads)];
}

/**
 * Steps can differ in length, so every figure is for a second, a call or an item.
 * @param {Step[]} steps
 * @param {number} row of each step's table
 * @param {string} item what the function's items are called
 * @returns {Metric[]}
 */
function stepMetrics(steps, row, item) {
  const seconds = (/** @type {Step} */ {from, to}) => (to - from) / 1e9;
  /**
   * @type {(label: string, name: string, part: 'total'|'self', over: (step: Step) => Figure) =>
   *     Metric}
   */
  const quotient = (label, name, part, over) => {
    const all = steps.map(step => step.measures.find(series => series.name === name));
    return {
      label,
      format: measureFormat(name),
      values: all.map((series, at) => ratio(series?.[part][row] ?? null, over(steps[at]))),
      errors: all.map(series => (series && errorsOf(series, part)?.[row]) ?? null),
    };
  };
  const isTimed = functions.measures.some(({name}) => name === 'time_ns');
  // A call that is still open has only part of its cost in the step.
  const ended = (/** @type {Step} */ step) =>
      isTimed && step.latency.every(({values}) => values[row] === null) ? null : step.calls[row];
  const ofMeasure = (/** @type {{name: string}} */ {name}) =>
      [quotient(`${measureLabel(name)} per call`, name, 'total', ended),
       quotient(
           `${measureLabel(name)} per ${item}`, name, 'total', step => step.items?.[row] ?? null),
       quotient(`${measureLabel(name)}, self, a second`, name, 'self', seconds),
  ];
  const durations =
      steps[0].latency.map(({name}, at) => ({
                             label: name,
                             format: formatTime,
                             values: steps.map(step => step.latency[at].values[row]),
                             errors: steps.map(step => Number(step.sampled.includes(row))),
                           }));
  const rates = steps.map(step => ratio(step.calls[row] ?? 0, seconds(step)));
  return [
    {label: 'Calls a second', format: formatCount, values: rates},
    ...distinctMeasures(functions.measures).flatMap(ofMeasure),
    ...durations.filter(({label}) => /^(p50|p99|max)$/.test(label)),
  ];
}

/**
 * @param {Step} step
 * @param {number} row
 * @returns {[string, string][]}
 */
function stepFacts({label, calls, measures}, row) {
  const isMeasured = measures.some(({total}) => total[row] !== null);
  /** @type {[string, string][]} */
  const facts = [
    ['Up to', label],
    [
      'Calls', `${formatExact(calls[row] ?? 0)}${calls[row] && !isMeasured ? ', only counted' : ''}`
    ],
  ];
  return facts.filter(([, text]) => text);
}

/**
 * @param {number[]} indexes of the functions that the steps have
 * @param {Step[]} steps
 * @returns {LaneSet}
 */
function snapshotSet(indexes, steps) {
  const item = itemName(indexes);
  return {
    label: 'Functions, by snapshot',
    legend: 'A bar is what happened between two snapshots',
    noun: 'call',
    startNs: profile.startNs,
    edges: [...steps.map(({from}) => from), steps[steps.length - 1].to],
    lanes: indexes.map((index, row) => ({
                         name: functions.name[index],
                         function: index,
                         calls: steps.map(step => step.calls[row]),
                         longest: [],
                         metrics: stepMetrics(steps, row, item),
                         facts: bin => stepFacts(steps[bin], row),
                       })),
  };
}

/** @returns {LaneSet[]} */
export function laneSets() {
  const trace = readBlock('trace'), steps = readBlock('snapshots');
  return [
    ...(trace ? tracedSets(trace) : []),
    ...(steps ? [snapshotSet(readBlock('stepped'), steps)] : []),
  ];
}
