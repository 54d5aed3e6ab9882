// The frame of the page: header, theme, and the views, each built when it is first shown.

import {chartsView} from './bars.js';
import {button, hint} from './controls.js';
import {html, setChildren} from './dom.js';
import {flameView} from './flame.js';
import {flowView} from './flow.js';
import {counted} from './format.js';
import {functionsView} from './functions.js';
import {hasTimeline} from './lanes.js';
import {listings, listingsLabel} from './listings.js';
import {addressOf, readAddress, restoreView} from './place.js';
import {baseName, facts, functions, hasBlock, profile} from './profile.js';
import {runSummary, runView} from './run.js';
import {timelineView} from './timeline.js';

/** @typedef {import('./place.js').View} View */

const TABS =
    [
      {id: 'functions', label: 'Functions', make: functionsView, has: functions.listed.length > 0},
      {id: 'charts', label: 'Charts', make: chartsView, has: functions.listed.length > 0},
      {id: 'flame', label: 'Flame graph', make: flameView, has: hasBlock('calls')},
      {id: 'timeline', label: 'Timeline', make: timelineView, has: hasTimeline},
      {id: 'flow', label: listingsLabel, make: flowView, has: listings.length > 0},
      {id: 'run', label: 'Run', make: runView, has: true},
    ].filter(tab => tab.has)
        .map((tab, index) => ({
               ...tab,
               link: html(
                   'a', {
                     href: `#${tab.id}`,
                     title: `Key ${index + 1}`,
                     class: tab.id === 'run' && profile.notes.length ? 'noted' : null
                   },
                   [tab.label]),
               panel: html('main', {id: `view-${tab.id}`, 'aria-label': tab.label, hidden: ''}),
               view: /** @type {View|null} */ (null),
             }));

/** How long scrolling and zooming must have stopped before the address follows. */
const REST_MS = 150;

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
  const keyed = [
    ...shown.panel.querySelectorAll('[role=application]'),
    ...shown.panel.querySelectorAll('[tabindex]')
  ].find(part => part.clientHeight);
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
  const isTyped = event.target instanceof Element && event.target.matches('[type=search], select');
  if (isTyped || event.ctrlKey || event.metaKey || event.altKey) return;
  shown.view?.keys?.[event.key]?.();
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

const warnings = [
  ...(profile.isWindow ? [`This is ${profile.notes[0]}.`] : []),
  ...profile.caveats.filter(({isSerious}) => isSerious).map(({text}) => text),
];
document.body.prepend(
    pageHeader(), html('a', {class: 'warning', id: 'caveats', href: '#run'}, [warnings.join(' ')]),
    ...TABS.map(tab => tab.panel));
window.addEventListener('hashchange', showPlace);
window.addEventListener('keydown', onShortcut);
// Browsers ignore a page that changes its address too often, as it would under a held key.
for (const type of ['click', 'keyup', 'pointerup', 'input', 'change'])
  window.addEventListener(type, rememberPlace);
let resting = 0;
for (const type of ['wheel', 'scroll']) {
  window.addEventListener(type, () => {
    clearTimeout(resting);
    resting = setTimeout(rememberPlace, REST_MS);
  }, {capture: true, passive: true});
}
showPlace();
