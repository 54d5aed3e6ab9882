// The frame of the page: header, theme, and the views, each built when it is first shown.

import {chartsView} from './bars.js';
import {button, hint} from './controls.js';
import {html, setChildren} from './dom.js';
import {flameView} from './flame.js';
import {flowView} from './flow.js';
import {counted} from './format.js';
import {functionsView} from './functions.js';
import {addressOf, readAddress, restoreView} from './place.js';
import {baseName, facts, functions, graphs, hasBlock, profile} from './profile.js';
import {runSummary, runView} from './run.js';
import {timelineView} from './timeline.js';

/** @typedef {import('./place.js').View} View */

const TABS =
    [
      {id: 'functions', label: 'Functions', make: functionsView, has: functions.listed.length > 0},
      {id: 'charts', label: 'Charts', make: chartsView, has: functions.listed.length > 0},
      {id: 'flame', label: 'Flame graph', make: flameView, has: hasBlock('calls')},
      {id: 'timeline', label: 'Timeline', make: timelineView, has: hasBlock('trace')},
      {id: 'flow', label: 'Control flow', make: flowView, has: graphs.length > 0},
      {id: 'run', label: 'Run', make: runView, has: true},
    ].filter(tab => tab.has)
        .map((tab, index) => ({
               ...tab,
               link: html('a', {href: `#${tab.id}`, title: `Key ${index + 1}`}, [tab.label]),
               panel: html('main', {id: `view-${tab.id}`, 'aria-label': tab.label, hidden: ''}),
               view: /** @type {View|null} */ (null),
             }));

let shown = TABS[0];
/** What the address was when the page last read or wrote it. */
let knownAddress = '';

/**
 * An address that has changed meanwhile is about to be shown, and must not be overwritten.
 * @returns {void}
 */
function rememberPlace() {
  const address = shown.view && addressOf(shown.id, shown.view);
  if (location.hash === knownAddress && address !== knownAddress) {
    history.replaceState(null, '', address);
    knownAddress = location.hash;
  }
}

/** @returns {void} */
function showPlace() {
  shown = TABS.find(tab => tab.id === readAddress().id) ?? TABS[0];
  for (const tab of TABS) {
    tab.panel.hidden = tab !== shown;
    tab.link.setAttribute('aria-current', tab === shown ? 'page' : 'false');
  }
  if (!shown.view) {
    shown.view = shown.make();
    setChildren(shown.panel, shown.view.parts);
  }
  restoreView(shown.view);
  knownAddress = location.hash;
  rememberPlace();
  const keyed =
      shown.panel.querySelector('[role=application]') ?? shown.panel.querySelector('[tabindex]');
  if (keyed instanceof HTMLElement) keyed.focus({preventScroll: true});
}

/** @returns {void} */
function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  root.dataset.theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onShortcut(event) {
  if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement ||
      event.ctrlKey || event.metaKey || event.altKey)
    return;
  const search = document.querySelector('main:not([hidden]) input[type=search]');
  if (event.key === '/' && search instanceof HTMLInputElement) {
    event.preventDefault();
    search.focus();
    search.select();
  }
  if (event.key === 't') switchTheme();
  TABS[Number(event.key) - 1]?.link.click();
}

/** @returns {HTMLElement} */
function pageHeader() {
  const command = facts.get('command') || 'Results';
  document.title = `${baseName(command.split(' ')[0])} · papiinstr`;
  return html('header', {}, [
    html('span', {class: 'brand'}, ['papiinstr']),
    html('nav', {'aria-label': 'Views'}, TABS.map(tab => tab.link)),
    html('h1', {class: 'code', title: command}, [command]),
    hint(runSummary()),
    profile.notes.length > 0 &&
        html('a', {href: '#run', class: 'notes'}, [counted(profile.notes.length, 'note')]),
    button('Theme', switchTheme, {id: 'theme', title: 'Light or dark (t)'}),
  ]);
}

const warnings = profile.caveats.filter(({isSerious}) => isSerious).map(({text}) => text);
document.body.prepend(
    pageHeader(), html('p', {class: 'warning', id: 'caveats'}, [warnings.join(' ')]),
    ...TABS.map(tab => tab.panel));
window.addEventListener('hashchange', showPlace);
window.addEventListener('keydown', onShortcut);
for (const type of ['click', 'keydown', 'input', 'change'])
  window.addEventListener(type, rememberPlace);
showPlace();
