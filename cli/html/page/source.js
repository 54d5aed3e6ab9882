// The source of a function, with each line's figure in the margin and a path's lines lit. A place
// is one number for a line and a file of the function's graph. Line 0 stands for the file's name.

import {html} from './dom.js';
import {heat} from './drawing.js';
import {largest} from './format.js';
import {Grid} from './grid.js';
import {baseName, hasBlock, readBlock} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./margins.js').Margin} Margin */

/**
 * @typedef {object} SourceFile
 * @property {string} file
 * @property {Record<number, string>} [lines] those near a node, if the right file was found
 * @property {string} problem why its lines are missing or may be wrong, if they are
 */

const SOURCE_CONTEXT = 3;
const PLACES_IN_FILE = 2 ** 32;

/**
 * @param {number} place
 * @returns {number}
 */
function lineOf(place) {
  return place % PLACES_IN_FILE;
}

/**
 * @param {number} place
 * @returns {number}
 */
function fileOf(place) {
  return Math.floor(place / PLACES_IN_FILE);
}

/**
 * @param {string[]} files gains `file` if it is new
 * @param {string} file
 * @param {number} line
 * @returns {number}
 */
export function placeIn(files, file, line) {
  if (!files.includes(file)) files.push(file);
  return files.indexOf(file) * PLACES_IN_FILE + line;
}

/**
 * @param {Margin} margin
 * @returns {import('./grid.js').Column}
 */
function marginColumn({label, figures, text}) {
  const most = largest([...figures.values()]);
  const letters =
      largest([label.length + 1, ...[...figures.keys()].map(place => text(place).length)]);
  return {
    label,
    kind: 'figure heat',
    width: `${letters * 8 + 16}px`,
    text: place => figures.has(place) ? text(place) : '',
    bar: place => heat(figures.get(place) ?? null, most),
  };
}

export class SourcePane {
  /** @param {(place: number) => void} onSelect */
  constructor(onSelect) {
    /** @type {Set<number>} */
    this.lit = new Set();
    /** @type {Set<number>} the picked node's */
    this.marked = new Set();
    /** @type {SourceFile[]} */
    this.everyFile = readBlock('sources') ?? [];
    /** @type {SourceFile[]} */
    this.files = [];
    this.grid = new Grid(
        'Source', onSelect,
        place => [this.lit.has(place) && 'lit', this.marked.has(place) && 'marked',
                  !lineOf(place) && 'file']
                     .filter(Boolean)
                     .join(' '));
    this.problem = html('p', {class: 'warning'});
    this.element = html('div', {class: 'source'}, [this.problem, this.grid.element]);
  }

  /**
   * @param {Figure} place
   * @returns {string}
   */
  text(place) {
    if (place === null) return '';
    const {file, lines} = this.files[fileOf(place)];
    return lineOf(place) ? lines?.[lineOf(place)]?.replaceAll('\t', '    ') ?? '' : baseName(file);
  }

  /**
   * @param {Figure} place
   * @returns {string} FILE:LINE, where the function's own file has no name
   */
  label(place) {
    if (place === null) return '';
    return `${fileOf(place) ? baseName(this.files[fileOf(place)].file) : ''}:${lineOf(place)}`;
  }

  /**
   * @param {string[]} names the function's own file first
   * @param {number[]} covered the places that have its code
   * @returns {void}
   */
  open(names, covered) {
    this.files = names.map(
        file => this.everyFile.find(source => source.file === file) ?? {file, problem: ''});
    const rows = this.files.flatMap(({lines}, file) => {
      const known =
          covered.filter(place => fileOf(place) === file).map(lineOf).sort((a, b) => a - b);
      const first = known.find(Boolean) ?? 0,
            near = Object.keys(lines ?? {})
                       .map(Number)
                       .filter(
                           line => line >= first - SOURCE_CONTEXT &&
                               line <= known[known.length - 1] + SOURCE_CONTEXT);
      return [...new Set([...(file ? [0] : []), ...near, ...known])].map(
          line => file * PLACES_IN_FILE + line);
    });
    this.problem.textContent = hasBlock('sources') ?
        this.files.map(({problem}) => problem).join(' ').trim() :
        'This page was made without source text.';
    this.grid.selected = -1;
    this.grid.setRows(rows.sort((a, b) => a - b));
  }

  /**
   * @param {Margin[]} margins
   * @returns {void}
   */
  annotate(margins) {
    const letters = largest(this.grid.rows.map(place => this.text(place).length));
    this.grid.setColumns(
        [
          {
            label: 'Line',
            kind: 'figure muted',
            width: '60px',
            text: place => String(lineOf(place) || '')
          },
          ...margins.map(marginColumn),
          {
            label: baseName(this.files[0].file),
            kind: 'code',
            width: `minmax(${letters * 7.3 + 16}px, 1fr)`,
            text: place => this.text(place),
          },
        ],
        -1);
    this.grid.draw();
  }

  /**
   * @param {number} place -1 for none
   * @param {number[]} others of the same node
   * @returns {void}
   */
  mark(place, others) {
    this.marked = new Set(others);
    this.grid.select(place);
  }

  /**
   * @param {number[]} places
   * @returns {void}
   */
  light(places) {
    this.lit = new Set(places);
    const rows = this.grid.rows.filter(place => this.lit.has(place));
    const spread = this.grid.rows.indexOf(rows[rows.length - 1]) - this.grid.rows.indexOf(rows[0]);
    this.grid.reveal(rows[0], spread + 1);
  }
}
