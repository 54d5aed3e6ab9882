// The address holds the view, as #VIEW/INDEX?SETTING=VALUE&..., so that a link, a reload and the
// Back button all return to it. What an address leaves out stays as it is.

import {html} from './dom.js';

/** @typedef {import('./dom.js').Attributes} Attributes */
/** @typedef {import('./dom.js').Child} Child */

/** @typedef {{get: () => string, set: (value: string) => void}} Setting */
/**
 * @typedef {object} View
 * @property {Child[]} parts
 * @property {(index: number) => void} [show] gets -1 if the address names nothing
 * @property {() => number} [shown] -1 for nothing
 * @property {Record<string, () => void>} [keys] that work wherever the focus is
 * @property {Record<string, Setting>} [settings] restored in this order, after `show`
 */

/**
 * @param {HTMLElement} element a text box, a check box or a drop-down list, or what holds one
 * @returns {Setting}
 */
export function controlSetting(element) {
  const control = () => /** @type {HTMLInputElement|HTMLSelectElement} */ (
      element.querySelector('input, select') ?? element);
  return {
    get: () => {
      const input = control();
      return 'checked' in input && input.type === 'checkbox' ? String(input.checked) : input.value;
    },
    set: value => {
      const input = control();
      if ('options' in input && ![...input.options].some(option => option.value === value)) return;
      if ('checked' in input && input.type === 'checkbox')
        input.checked = value === 'true';
      else
        input.value = value;
      input.dispatchEvent(new Event(input.type === 'search' ? 'input' : 'change'));
    },
  };
}

/**
 * @param {() => number} get
 * @param {(index: number) => void} set
 * @param {() => number} count it takes an index below this
 * @returns {Setting}
 */
export function indexSetting(get, set, count) {
  return {
    get: () => String(get()),
    set: text => /^\d+$/.test(text) && Number(text) < count() && set(Number(text)),
  };
}

/** @returns {{id: string, index: number, values: URLSearchParams}} */
export function readAddress() {
  const [path, query] = location.hash.slice(1).split('?');
  const [id, index] = path.split('/');
  return {id, index: Number(index || -1), values: new URLSearchParams(query)};
}

/**
 * @param {View} view
 * @returns {void}
 */
export function restoreView(view) {
  const {index, values} = readAddress();
  view.show?.(index);
  for (const [name, setting] of Object.entries(view.settings ?? {})) {
    const value = values.get(name);
    if (value !== null && value !== setting.get()) setting.set(value);
  }
}

/**
 * @param {string} id
 * @param {View} view
 * @returns {string}
 */
export function addressOf(id, view) {
  const index = view.shown?.() ?? -1;
  const query = String(new URLSearchParams(
      Object.entries(view.settings ?? {}).map(([name, setting]) => [name, setting.get()])));
  return `#${id}${index < 0 ? '' : `/${index}`}${query && `?${query}`}`;
}

/**
 * @param {string} view
 * @param {number} index
 * @param {Child[]} children
 * @param {Attributes} attributes
 * @returns {HTMLElement}
 */
export function linkTo(view, index, children, attributes = {}) {
  return html('a', {href: `#${view}/${index}`, ...attributes}, children);
}
