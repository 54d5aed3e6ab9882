// The Run view: what ran where, and what the runtime had to say about it.

import {definitions} from './controls.js';
import {html} from './dom.js';
import {counted, formatTime} from './format.js';
import {facts, profile} from './profile.js';

/** @typedef {import('./place.js').View} View */

/**
 * @param {string} key
 * @param {string} value
 * @returns {string}
 */
function factText(key, value) {
  const start = new Date(Number(value) / 1e6);
  if (key === 'start_ns' && !isNaN(start.getTime()))
    return `${value} (${start.toISOString().slice(0, 19).replace('T', ' ')} UTC)`;
  return ['elapsed_ns', 'probes_ns'].includes(key) ? `${value} (${formatTime(Number(value))})` :
                                                     value;
}

/** @returns {string} */
export function runSummary() {
  const fact = (/** @type {string} */ key, /** @type {(value: string) => string} */ describe) => {
    const value = facts.get(key);
    return value && value !== 'mixed' ? [describe(value)] : [];
  };
  return [
    ...(profile.processes > 1 ? [`${profile.processes} processes`] : []),
    ...fact('elapsed_ns', ns => formatTime(Number(ns))),
    ...fact('threads', threads => counted(Number(threads), 'thread')),
    ...fact('rank', rank => `rank ${rank}`),
    ...fact('sample', rate => `sampled: ${rate}`),
    ...fact('ended', String),
  ].join('  ·  ');
}

/** @returns {View} */
export function runView() {
  const rows = profile.facts.filter(([, value]) => value);
  return {
    parts: [html(
        'div', {class: 'facts', tabindex: 0},
        [
          ...profile.caveats.map(
              ({text, isSerious}) => html('p', {class: isSerious ? 'warning' : null}, [text])),
          ...profile.notes.map(note => html('p', {class: 'warning'}, [note])),
          definitions(rows.map(([key, value]) => [key, factText(key, value)])),
        ])],
  };
}
