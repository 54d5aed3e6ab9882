// The small pieces that every view is made of.

import {clamp, html, setChildren} from './dom.js';
import {nameParts} from './names.js';
import {linkTo} from './place.js';
import {functionMark, functions} from './profile.js';

/** @typedef {import('./dom.js').Attributes} Attributes */
/** @typedef {import('./dom.js').Child} Child */

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 * @returns {HTMLButtonElement}
 */
export function button(label, action, attributes = {}) {
  const element = html('button', {type: 'button', ...attributes}, [label]);
  element.addEventListener('click', action);
  return element;
}

/**
 * A labelled drop-down list.
 * @param {string} label
 * @param {string[]} options
 * @param {(index: number) => void} pick
 * @param {number} picked
 * @returns {HTMLElement}
 */
export function chooser(label, options, pick, picked = 0) {
  const select = html('select', {name: label}, options.map(text => html('option', {}, [text])));
  select.selectedIndex = picked;
  select.addEventListener('change', () => pick(select.selectedIndex));
  return html('label', {}, [label, select]);
}

/**
 * @param {string} label
 * @param {(matches: ((text: string) => boolean)|null) => void} search gets null for an empty box
 * @returns {HTMLInputElement}
 */
export function searchBox(label, search) {
  const input =
      html('input', {type: 'search', placeholder: label, 'aria-label': label, spellcheck: false});
  input.addEventListener('input', () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    search(words.length ? text => words.every(word => text.toLowerCase().includes(word)) : null);
  });
  return input;
}

/**
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
export function controlBar(children) {
  return html('div', {class: 'toolbar'}, children);
}

/**
 * A line of text that screen readers speak when it changes.
 * @param {string} kind
 * @returns {HTMLElement}
 */
export function statusLine(kind) {
  return html('div', {class: `status ${kind}`, role: 'status'});
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
export function hint(text) {
  return html('p', {class: 'hint'}, [text]);
}

/**
 * @param {string} title
 * @param {string} aside
 * @returns {HTMLElement}
 */
export function sectionTitle(title, aside = '') {
  return html('h3', {}, [title, html('span', {}, [aside])]);
}

/**
 * @param {number} index
 * @returns {HTMLElement} to its row in the table
 */
export function functionLink(index) {
  const name = functions.name[index];
  return linkTo(
      'functions', index, nameParts(name), {class: `code ${functionMark(index)}`, title: name});
}

/**
 * @param {[string, string][]} pairs
 * @returns {HTMLElement}
 */
export function definitions(pairs) {
  return html(
      'dl', {},
      pairs.map(
          ([term, text]) => html('div', {}, [html('dt', {}, [term]), html('dd', {}, [text])])));
}

/**
 * Shows a description beside the pointer while it is over the element.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => Child[]|null} describe
 * @returns {void}
 */
export function addTooltip(element, describe) {
  const tip = html('div', {class: 'tooltip', hidden: ''});
  const hide = () => {
    tip.hidden = true;
  };
  document.body.append(tip);
  element.addEventListener('pointerleave', hide);
  element.addEventListener('pointerdown', hide);
  window.addEventListener('keydown', hide);
  element.addEventListener('pointermove', event => {
    const content = event.buttons || event.pointerType === 'touch' ? null : describe(event);
    tip.hidden = !content;
    if (!content) return;
    setChildren(tip, content);
    const below = event.clientY + 18;
    const fits = below + tip.offsetHeight < innerHeight;
    tip.style.left = `${clamp(event.clientX + 12, 0, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${fits ? below : event.clientY - tip.offsetHeight - 8}px`;
  });
}
