// Figures as text. A figure that was not measured is null, and is never shown as zero.

/** @typedef {number|null} Figure */
/** @typedef {(value: Figure) => string} Format */

const NOT_MEASURED = '–';

/**
 * @param {string} text
 * @param {unknown} isEstimate
 * @returns {string}
 */
export function marked(text, isEstimate) {
  return isEstimate && text !== NOT_MEASURED ? `≈ ${text}` : text;
}

/**
 * Three significant digits, in the largest of units that are 1,000 times each other.
 * @param {number} value
 * @param {string[]} units
 * @returns {string}
 */
function scaled(value, units) {
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= 1000;
  const whole = Math.abs(value) >= 99.95 || (unit === 0 && Number.isInteger(value));
  return (whole ? value.toFixed(0) : value.toPrecision(3)) + units[unit];
}

/** @type {Format} */
export const formatTime = value =>
    value === null ? NOT_MEASURED : scaled(value, [' ns', ' µs', ' ms', ' s']);

/**
 * @param {number} ns a round time
 * @returns {string}
 */
export function formatTick(ns) {
  return formatTime(ns).replace(/[\d.]+/, digits => String(Number(digits)));
}

const GROUPED = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});

/** @type {Format} */
export const formatExact = value => value === null ? NOT_MEASURED : GROUPED.format(value);

/** @type {Format} */
export const formatCount = value => value === null || (value >= 1000 && value < 100000) ?
    formatExact(value) :
    scaled(value, ['', ' k', ' M', ' G', ' T', ' P', ' E']);

/**
 * @param {Figure} part
 * @param {Figure} whole
 * @returns {Figure}
 */
export function ratio(part, whole) {
  return part === null || !whole ? null : part / whole;
}

/** @type {Format} */
export const formatShare = share => {
  if (share === null) return NOT_MEASURED;
  return share > 0 && share < 0.0005 ? '<0.1%' : `${(share * 100).toFixed(1)}%`;
};

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${formatExact(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {Figure[]} values
 * @returns {number}
 */
export function largest(values) {
  return values.reduce((/** @type {number} */ most, value) => Math.max(most, value ?? 0), 0);
}

/**
 * @param {Figure[]} values
 * @returns {number}
 */
export function sum(values) {
  return values.reduce((/** @type {number} */ total, value) => total + (value ?? 0), 0);
}

/**
 * @param {string} text
 * @returns {number[]}
 */
export function numbersIn(text) {
  return text.split(' ').filter(Boolean).map(Number);
}
