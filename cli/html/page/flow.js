// The Control flow view: a list of functions, and the panes that show one of them.

import {figureColumn, scopedColumn} from './columns.js';
import {button, controlBar, searchBox} from './controls.js';
import {html, onKeys, range, setChildren} from './dom.js';
import {formatCount, numbersIn} from './format.js';
import {Grid} from './grid.js';
import {eventsOnLines, graphs, lineEvents, listings} from './listings.js';
import {nameParts} from './names.js';
import {FlowPanes} from './panes.js';
import {controlSetting} from './place.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./place.js').View} View */

/**
 * @param {(index: number) => void} open
 * @returns {Grid}
 */
function functionList(open) {
  const list = new Grid('Profiled functions', open);
  const figures = lineEvents.length ? listings.map(eventsOnLines) : graphs.map(({steps}) => steps);
  list.setColumns(
      [
        scopedColumn('Function', 'minmax(80px, 1fr)', row => listings[row].name),
        figureColumn(lineEvents[0] ?? 'Steps', figures, formatCount, {bar: true}),
      ],
      1);
  list.setRows(range(listings.length));
  return list;
}

/**
 * A small window has no room for the list, which there covers the panes while it is wanted.
 * @param {Grid} list
 * @param {HTMLInputElement} search
 * @returns {{element: HTMLElement, opener: HTMLElement}}
 */
function picker(list, search) {
  const close = () => element.classList.remove('open');
  const element = html('aside', {class: 'picker'}, [
    controlBar([search, button('Close', close, {class: 'when-small'})]),
    list.element,
  ]);
  list.body.addEventListener('click', close);
  onKeys(search, {ArrowDown: () => list.element.focus(), Enter: () => list.step(-Infinity)});
  onKeys(element, {Enter: close});
  const open = () => {
    element.classList.add('open');
    list.element.focus();
    list.reveal(list.selected, 0);
  };
  return {element, opener: button('Functions…', open, {class: 'when-small'})};
}

/**
 * @param {FlowPanes} panes
 * @returns {HTMLElement[]}
 */
function graphControls({colourSlot, scale, idleChoice, viewport}) {
  const zoom = html('span', {class: 'group'}, [
    button('−', () => viewport.zoomCentre(0.8), {'aria-label': 'Zoom out'}),
    button('+', () => viewport.zoomCentre(1.25), {'aria-label': 'Zoom in'}),
    button('Fit', () => viewport.fit(0)),
  ]);
  const controls = [colourSlot, scale, idleChoice, zoom];
  controls.forEach(control => control.classList.add('of-graph'));
  return controls;
}

/** @returns {View} */
export function flowView() {
  const panes = new FlowPanes(), title = html('h2', {class: 'code'});
  const list = functionList(index => {
    title.title = listings[index].name;
    setChildren(title, nameParts(title.title));
    panes.open(index);
  });
  const search = searchBox(
      'Search functions',
      matches => list.setRows(
          range(listings.length).filter(row => !matches || matches(listings[row].name))));
  const functions = listings.length > 1 && picker(list, search);
  panes.element.prepend(controlBar([
    functions && functions.opener,
    title,
    lineEvents.length > 0 && panes.eventChoice,
    ...graphControls(panes),
    button('Hottest', () => panes.pickHottest(), {title: 'Key h'}),
    button('Clear', () => panes.clear(), {title: 'Esc'}),
  ]));
  return {
    parts: [
      html('div', {class: 'split'}, [functions && functions.element, panes.element]),
      panes.status,
    ],
    keys: {h: () => panes.pickHottest(), Escape: () => panes.clear()},
    shown: () => panes.index,
    settings: {
      search: controlSetting(search),
      order: list.sortSetting(),
      event: controlSetting(panes.eventChoice),
      colour: controlSetting(panes.colourSlot),
      ran: controlSetting(panes.hideIdle),
      sort: panes.paths.sortSetting(),
      picked: {get: () => panes.picked().join(' '), set: text => panes.restore(numbersIn(text))},
      zoom: panes.viewport.setting(),
    },
    show: index => {
      if (index in listings ? index !== list.selected : list.selected < 0)
        list.pick(index in listings ? index : list.rows[0]);
    },
  };
}
