// Moments of the run, which are nanoseconds since its start.

import {clamp} from './dom.js';

const UNITS = [' ns', ' µs', ' ms', ' s'];

/**
 * @param {number} ns
 * @param {number} step the distance to moments that it must be told from
 * @returns {string}
 */
export function formatMoment(ns, step) {
  const unit = clamp(Math.floor(Math.log10(Math.abs(ns)) / 3), 0, UNITS.length - 1);
  const decimals = clamp(3 * unit - Math.floor(Math.log10(step)), 0, 3 * unit);
  return ns ? Number((ns / 1000 ** unit).toFixed(decimals)) + UNITS[unit] : '0';
}

/**
 * @param {string} startNs since 1970: more digits than a number holds
 * @param {number} ns
 * @returns {string} to the microsecond
 */
export function timeOfDay(startNs, ns) {
  const micros = (BigInt(startNs) + BigInt(Math.round(ns))) / 1000n;
  const text = new Date(Number(micros / 1000n)).toISOString().slice(0, -1).replace('T', ' ');
  return `${text}${String(micros % 1000n).padStart(3, '0')} UTC`;
}
