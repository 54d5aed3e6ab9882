// The Flame graph view. Callers are above their callees, and siblings are sorted widest first.

import {callTree, frameName, sumBelow} from './calltree.js';
import {addTooltip, button, chooser, controlBar, definitions, hint, searchBox, statusLine} from './controls.js';
import {html, indexAt, onKeys, range, setChildren} from './dom.js';
import {counted, formatCount, formatExact, formatShare, marked, ratio} from './format.js';
import {nameParts} from './names.js';
import {controlSetting, indexSetting, linkTo} from './place.js';
import {countedOnly, functionMark, functions, markLegend, measureFigures, measureFormat, measureLabel} from './profile.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./place.js').View} View */

const FRAME_HEIGHT = 21;
/**
 * Of frames narrower than this share of the view only matches are drawn, one in each such width.
 */
const NARROWEST_FRAME = 0.0015;
/** Widths in pixels with room for a frame's name, and for the start of it. */
const READABLE_FRAME = 160;
const NAMED_FRAME = 22;

/**
 * A warm hue that a function keeps wherever it appears.
 * @param {string} name
 * @returns {number}
 */
function frameHue(name) {
  return 28 + [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 7) % 50;
}

class FlameGraph {
  constructor() {
    this.tree = callTree();
    this.root = 0;
    this.current = 0;
    /** @type {number[]} */
    this.widths = [];
    this.format = formatCount;
    /** @type {boolean[]} whether the width is */
    this.isEstimate = [];
    /** @type {((row: number) => boolean)|null} */
    this.matches = null;
    this.found = statusLine('');
    this.status = statusLine('footer');
    this.frames = html('div', {class: 'frames'});
    this.element = html(
        'div', {class: 'flame', tabindex: 0, role: 'application', 'aria-label': 'Flame graph'},
        [this.frames]);
    this.frames.addEventListener(
        'click', event => indexAt(event) >= 0 && this.zoom(indexAt(event)));
    addTooltip(this.frames, event => indexAt(event) < 0 ? null : this.describe(indexAt(event)));
    onKeys(this.element, {
      ArrowUp: () => this.moveTo(this.tree.parent[this.current]),
      ArrowDown: () => this.moveTo(this.childrenOf(this.current)[0]),
      ArrowLeft: () => this.moveTo(this.sibling(-1)),
      ArrowRight: () => this.moveTo(this.sibling(1)),
      Enter: () => this.zoom(this.current),
      Escape: () => this.zoom(0),
    });
  }

  /**
   * @param {number} index into the tree's measures; past them, calls
   * @returns {void}
   */
  setMeasure(index) {
    const series = this.tree.measures[index];
    this.widths = sumBelow(series?.self ?? this.tree.calls);
    this.format = measureFormat(series?.name);
    this.isEstimate = sumBelow(series?.selfError ?? []).map(Boolean);
    this.zoom(this.widths[this.root] ? this.root : 0);
  }

  /**
   * @param {((row: number) => boolean)|null} matches
   * @returns {void}
   */
  highlight(matches) {
    this.matches = matches;
    this.draw();
  }

  /**
   * @param {number} index
   * @returns {number|undefined} the widest frame of a function, if any has a width
   */
  widestOf(index) {
    return range(this.widths.length)
        .filter(row => this.tree.function [row] === index && this.widths[row])
        .sort((a, b) => this.widths[b] - this.widths[a])[0];
  }

  /**
   * Zooms no further than it takes to make a frame readable.
   * @param {number} row
   * @returns {void}
   */
  reveal(row) {
    let root = row;
    const share = READABLE_FRAME / innerWidth;
    while (root > 0 && this.widths[row] >= share * this.widths[this.tree.parent[root]])
      root = this.tree.parent[root];
    this.zoom(root);
    this.moveTo(row);
  }

  /**
   * @param {number} row
   * @returns {string}
   */
  widthText(row) {
    return marked(this.format(this.widths[row]), this.isEstimate[row]);
  }

  /**
   * @param {Figure} share of the whole run
   * @returns {string}
   */
  shareText(share) {
    return marked(formatShare(share), this.isEstimate[0] && share !== 1);
  }

  /**
   * @param {number} row
   * @returns {string}
   */
  callsText(row) {
    const calls = this.tree.calls[row] ?? 0, recursive = this.tree.recursive[row] ?? 0;
    return formatExact(calls - recursive) +
        (recursive ? `, and ${formatExact(recursive)} recursive` : '');
  }

  /**
   * @param {number} row
   * @returns {number[]}
   */
  childrenOf(row) {
    return (this.tree.children[row] ?? [])
        .filter(child => this.widths[child])
        .sort((a, b) => this.widths[b] - this.widths[a]);
  }

  /**
   * @param {number} side
   * @returns {number|undefined}
   */
  sibling(side) {
    const siblings = this.childrenOf(this.tree.parent[this.current]);
    return siblings[siblings.indexOf(this.current) + side];
  }

  /**
   * @param {number} row
   * @returns {void}
   */
  zoom(row) {
    this.root = row;
    this.draw();
    this.moveTo(row);
  }

  /**
   * @param {number|undefined} row
   * @returns {void}
   */
  moveTo(row) {
    if (row === undefined || row < 0) return;
    const frame = this.frames.querySelector(`[data-index="${row}"]`);
    if (!frame && row !== this.root) return this.zoom(row);
    this.current = row;
    this.frames.querySelector('.current')?.classList.remove('current');
    frame?.classList.add('current');
    frame?.scrollIntoView({block: 'nearest'});
    const callee = this.tree.function [row];
    setChildren(this.status, [
      ...this.describe(row),
      callee >= 0 && linkTo('functions', callee, ['In the table']),
    ]);
  }

  /**
   * @param {number} row
   * @returns {Child[]}
   */
  describe(row) {
    const share = this.shareText(ratio(this.widths[row], this.widths[0]));
    /** @type {[string, string][]} */
    const figures = row === 0 ? [] : [
      ['Calls', this.callsText(row)],
      ...measureFigures(this.tree.measures, row),
    ];
    return [
      html(
          'strong', {class: `code ${functionMark(this.tree.function [row])}`},
          nameParts(frameName(row))),
      definitions([['Width', `${this.widthText(row)} (${share})`], ...figures]),
    ];
  }

  /** @returns {void} */
  draw() {
    const above = [];
    for (let row = this.tree.parent[this.root]; row >= 0; row = this.tree.parent[row])
      above.push(row);
    const frames = above.reverse().map((row, depth) => this.drawFrame(row, depth, 0, 1, 'above'));
    const whole = this.widths[this.root];
    const pending = whole ? [{row: this.root, depth: above.length, left: 0}] : [];
    const slivers = new Set();
    let deepest = 0;
    for (let next; (next = pending.pop());) {
      let {row, depth, left} = next;
      const width = this.widths[row] / whole,
            slot = `${depth} ${Math.floor(left / NARROWEST_FRAME)}`;
      if (width >= NARROWEST_FRAME ||
          (this.matches?.(row) && !slivers.has(slot) && slivers.add(slot))) {
        frames.push(this.drawFrame(row, depth, left, width, ''));
        deepest = Math.max(deepest, depth);
      }
      for (const child of this.childrenOf(row)) {
        if (this.widths[child] / whole < NARROWEST_FRAME && !this.matches) break;
        pending.push({row: child, depth: depth + 1, left});
        left += this.widths[child] / whole;
      }
    }
    this.frames.style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
    setChildren(this.frames, whole ? frames : [hint('This measure is zero everywhere.')]);
    this.found.textContent = this.matches ? `Matches: ${this.shareText(this.matchedShare())}` : '';
  }

  /** @returns {Figure} how much of the run is at or below a matching frame */
  matchedShare() {
    const inside = [false];
    let matched = 0;
    for (let row = 1; row < this.widths.length; row++) {
      inside[row] = inside[this.tree.parent[row]];
      if (!inside[row] && this.matches?.(row)) {
        inside[row] = true;
        matched += this.widths[row];
      }
    }
    return ratio(matched, this.widths[0]);
  }

  /**
   * @param {number} row
   * @param {number} depth
   * @param {number} left
   * @param {number} width
   * @param {string} kind
   * @returns {HTMLElement}
   */
  drawFrame(row, depth, left, width, kind) {
    const name = frameName(row);
    const found = !this.matches ? '' : row > 0 && this.matches(row) ? 'match' : 'other';
    return html(
        'div', {
          class: `frame ${row ? kind : 'above'} ${found} ${
              functionMark(this.tree.function [row])} ${row === this.current ? 'current' : ''}`,
          'data-index': row,
          style: `top:${depth * FRAME_HEIGHT}px;left:${left * 100}%;width:${width * 100}%;--hue:${
              frameHue(name)}`,
        },
        width * innerWidth < NAMED_FRAME ?
            [] :
            [...nameParts(name), html('span', {class: 'width'}, [this.widthText(row)])]);
  }
}

/** @returns {View} */
export function flameView() {
  const flame = new FlameGraph();
  const labels = [...flame.tree.measures.map(series => measureLabel(series.name)), 'Calls'];
  const measure = chooser('Width', labels, index => flame.setMeasure(index));
  let highlighted = -1;
  const search = searchBox('Highlight functions', matches => {
    highlighted = -1;
    flame.highlight(matches && (row => matches(frameName(row))));
  });
  const width = controlSetting(measure);
  const legend = [
    ...markLegend().filter(text => !text.startsWith('#')),
    ...(countedOnly.size ?
            [`${counted(countedOnly.size, 'counted-only function')} in the callers’ width`] :
            []),
  ];
  flame.setMeasure(0);
  return {
    parts: [
      controlBar([
        measure, search, button('Reset zoom', () => flame.zoom(0), {title: 'Esc'}), flame.found,
        hint(legend.join('  ·  '))
      ]),
      flame.element,
      flame.status,
    ],
    show: index => {
      if (!(index in functions.name)) return;
      highlighted = index;
      search.value = functions.name[index];
      if (flame.widestOf(index) === undefined) width.set('Calls');
      flame.highlight(row => flame.tree.function [row] === index);
      flame.reveal(flame.widestOf(index) ?? 0);
    },
    shown: () => highlighted,
    settings: {
      width,
      search: controlSetting(search),
      zoom: indexSetting(() => flame.root, row => flame.zoom(row), () => flame.widths.length),
      frame: indexSetting(() => flame.current, row => flame.moveTo(row), () => flame.widths.length),
    },
  };
}
