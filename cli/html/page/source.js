// The source of a function, with each line's figure in the margin and a path's lines lit.

import {html} from './dom.js';
import {heat} from './drawing.js';
import {largest} from './format.js';
import {Grid} from './grid.js';
import {baseName, hasBlock, readBlock} from './profile.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./format.js').Format} Format */

/**
 * @typedef {object} SourceFile
 * @property {string} file
 * @property {Record<number, string>} [lines] those near a node, if the file could be read
 * @property {boolean} [newer] whether it changed after the run began
 */

const SOURCE_CONTEXT = 3;

/**
 * @param {SourceFile} source
 * @returns {string} why its lines are missing or may be wrong, if they are
 */
function sourceProblem({file, lines, newer}) {
  if (!hasBlock('sources')) return 'This page was made without source text.';
  if (!lines)
    return `${
        file} could not be read when this page was made. Name its directory with --source-dir.`;
  return newer ? `${file} is newer than the run, so its lines may have moved.` : '';
}

export class SourcePane {
  /** @param {(line: number) => void} onSelect */
  constructor(onSelect) {
    /** @type {Set<number>} */
    this.lit = new Set();
    /** @type {SourceFile[]} */
    this.files = readBlock('sources') ?? [];
    /** @type {SourceFile} */
    this.source = {file: ''};
    this.grid = new Grid('Source', onSelect, line => this.lit.has(line) ? 'lit' : '');
    this.problem = html('p', {class: 'warning'});
    this.element = html('div', {class: 'source'}, [this.problem, this.grid.element]);
  }

  /**
   * @param {Figure} line
   * @returns {string}
   */
  text(line) {
    return this.source.lines?.[line ?? 0]?.replaceAll('\t', '    ') ?? '';
  }

  /**
   * @param {string} file
   * @param {Figure[]} mentioned the lines that the graph names
   * @returns {void}
   */
  open(file, mentioned) {
    this.source = this.files.find(source => source.file === file) ?? {file};
    const known = mentioned.flatMap(line => line ? [line] : []).sort((a, b) => a - b);
    const near = Object.keys(this.source.lines ?? {})
                     .map(Number)
                     .filter(
                         line => line >= known[0] - SOURCE_CONTEXT &&
                             line <= known[known.length - 1] + SOURCE_CONTEXT);
    this.problem.textContent = sourceProblem(this.source);
    this.grid.selected = -1;
    this.grid.setRows([...new Set([...near, ...known])].sort((a, b) => a - b));
  }

  /**
   * @param {string} label
   * @param {Map<number, number>} figures by line
   * @param {Format} format
   * @returns {void}
   */
  annotate(label, figures, format) {
    const most = largest([...figures.values()]);
    const letters = largest(this.grid.rows.map(line => this.text(line).length));
    this.grid.setColumns(
        [
          {label: 'Line', kind: 'figure muted', width: '60px', text: String},
          {
            label,
            kind: 'figure heat',
            width: '76px',
            text: line => figures.has(line) ? format(figures.get(line) ?? null) : '',
            bar: line => heat(figures.get(line) ?? null, most),
          },
          {
            label: baseName(this.source.file),
            kind: 'code',
            width: `minmax(${letters * 7.3 + 16}px, 1fr)`,
            text: line => this.text(line),
          },
        ],
        -1);
    this.grid.draw();
  }

  /**
   * @param {number[]} lines
   * @returns {void}
   */
  light(lines) {
    this.lit = new Set(lines);
    const rows = this.grid.rows.filter(line => this.lit.has(line));
    const spread = this.grid.rows.indexOf(rows[rows.length - 1]) - this.grid.rows.indexOf(rows[0]);
    this.grid.reveal(rows[0], spread + 1);
  }
}
