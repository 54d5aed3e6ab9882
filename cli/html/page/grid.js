// A sortable table that holds elements only for the rows in sight, so its length costs nothing.

import {button} from './controls.js';
import {clamp, fill, html, indexAt, onKeys, setChildren} from './dom.js';

/** @typedef {import('./format.js').Figure} Figure */
/** @typedef {import('./place.js').Setting} Setting */

/**
 * @typedef {object} Column
 * @property {string} label
 * @property {string} width a CSS grid track
 * @property {(row: number) => string} text
 * @property {string} kind its cells' class
 * @property {(row: number) => import('./dom.js').Child[]} [parts] shown in place of the text
 * @property {(row: number) => string} [title]
 * @property {(row: number) => Figure|string} [key] what it sorts by
 * @property {(row: number) => Figure} [bar] from 0 to 1
 */

const ROW_HEIGHT = 22;
const SPARE_ROWS = 8;

let gridsMade = 0;

export class Grid {
  /**
   * @param {string} label
   * @param {(row: number) => void} onSelect
   * @param {(row: number) => string} rowClass
   */
  constructor(label, onSelect, rowClass = () => '') {
    this.onSelect = onSelect;
    this.rowClass = rowClass;
    this.id = `grid${gridsMade++}`;
    /** @type {Column[]} */
    this.columns = [];
    /** @type {number[]} */
    this.rows = [];
    /** @type {Map<number, HTMLElement>} */
    this.drawn = new Map();
    this.selected = -1;
    this.sortColumn = -1;
    this.descending = true;
    this.head = html('div', {class: 'head', role: 'row', 'aria-rowindex': 1});
    this.body = html('div', {class: 'body', role: 'rowgroup'});
    this.element = html(
        'div', {class: 'grid', role: 'grid', tabindex: 0, 'aria-label': label},
        [this.head, this.body]);
    this.listen();
  }

  /** @returns {void} */
  listen() {
    const page = () => Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2;
    this.element.addEventListener('scroll', () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.element);
    this.body.addEventListener('click', event => this.pick(indexAt(event)));
    onKeys(this.element, {
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      PageDown: () => this.step(page()),
      PageUp: () => this.step(-page()),
      Home: () => this.step(-Infinity),
      End: () => this.step(Infinity),
    });
  }

  /**
   * @param {Column[]} columns
   * @param {number} sortColumn -1 keeps the rows in the order given
   * @returns {void}
   */
  setColumns(columns, sortColumn) {
    this.erase();
    this.columns = columns;
    this.sortColumn = sortColumn;
    this.descending = true;
    this.element.style.setProperty('--columns', columns.map(column => column.width).join(' '));
    setChildren(
        this.head,
        columns.map((column, index) => html('div', {role: 'columnheader', class: column.kind}, [
                      column.key ? button(column.label, () => this.sortBy(index)) : column.label
                    ])));
  }

  /**
   * @param {number[]} rows
   * @returns {void}
   */
  setRows(rows) {
    this.erase();
    this.rows = this.sorted(rows);
    this.element.setAttribute('aria-rowcount', String(rows.length + 1));
    this.body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.element.scrollTop = 0;
    const order = this.descending ? 'descending' : 'ascending';
    [...this.head.children].forEach(
        (cell, index) =>
            cell.setAttribute('aria-sort', index === this.sortColumn ? order : 'none'));
    this.draw();
  }

  /**
   * Asks for no more height than so many rows need, with the heading and a scroll bar.
   * @param {number} count
   * @returns {void}
   */
  fitRows(count) {
    this.element.style.height = `${(count + 2) * ROW_HEIGHT}px`;
  }

  /**
   * @param {number} index
   * @returns {void}
   */
  sortBy(index) {
    this.descending = index === this.sortColumn ? !this.descending :
                                                  this.columns[index].kind.startsWith('figure');
    this.sortColumn = index;
    this.setRows(this.rows);
  }

  /** @returns {Setting} the column's number, with a - before it if the largest come first */
  sortSetting() {
    return {
      get: () => `${this.descending ? '-' : ''}${this.sortColumn}`,
      set: text => {
        if (!this.columns[Math.abs(Number(text))]?.key) return;
        this.sortColumn = Math.abs(Number(text));
        this.descending = text.startsWith('-');
        this.setRows(this.rows);
        this.reveal(this.selected, 0);
      },
    };
  }

  /**
   * What was not measured comes last in either direction.
   * @param {number[]} rows
   * @returns {number[]}
   */
  sorted(rows) {
    const key = this.columns[this.sortColumn]?.key;
    if (!key) return rows;
    const sign = this.descending ? -1 : 1;
    return rows.map(row => ({row, value: key(row)}))
        .sort((a, b) => {
          if (a.value === b.value) return a.row - b.row;
          if (a.value === null || b.value === null) return a.value === null ? 1 : -1;
          return a.value < b.value ? -sign : sign;
        })
        .map(entry => entry.row);
  }

  /**
   * @param {number} distance
   * @returns {void}
   */
  step(distance) {
    const position = clamp(this.rows.indexOf(this.selected) + distance, 0, this.rows.length - 1);
    this.pick(this.rows[position] ?? -1);
  }

  /**
   * @param {number} row
   * @returns {void}
   */
  pick(row) {
    if (row < 0) return;
    this.select(row);
    this.onSelect(row);
  }

  /**
   * Marks a row, or none for -1, without telling the owner.
   * @param {number} row
   * @returns {void}
   */
  select(row) {
    this.selected = row;
    this.reveal(row, 0);
  }

  /**
   * A row that is far away comes to the middle.
   * @param {number} row
   * @param {number} after how many of the next rows to bring into sight too, if they fit
   * @returns {void}
   */
  reveal(row, after) {
    const top = this.rows.indexOf(row) * ROW_HEIGHT;
    const room = this.element.clientHeight - this.head.offsetHeight - ROW_HEIGHT;
    if (top >= 0) {
      const least = top - Math.max(0, room - after * ROW_HEIGHT);
      const now = this.element.scrollTop, nearest = clamp(now, least, top);
      this.element.scrollTop =
          Math.abs(nearest - now) > 2 * ROW_HEIGHT ? (least + top) / 2 : nearest;
    }
    this.draw();
  }

  /**
   * Rows that stay in sight keep their elements, and with them any click or text selection.
   * @returns {void}
   */
  draw() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.element.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const before = this.drawn;
    this.drawn = new Map(
        this.rows.slice(first, first + count)
            .map((row, offset) => [row, before.get(row) ?? this.drawRow(row, first + offset)]));
    before.forEach((element, row) => this.drawn.has(row) || element.remove());
    [...this.drawn].forEach(([row, element], offset) => {
      fill(element, {'class': this.rowClass(row), 'aria-selected': row === this.selected}, []);
      if (!element.parentNode) this.body.insertBefore(element, this.body.children[offset] ?? null);
    });
    this.element.setAttribute('aria-activedescendant', this.drawn.get(this.selected)?.id ?? '');
  }

  /** @returns {void} */
  erase() {
    this.drawn.clear();
    this.body.replaceChildren();
  }

  /**
   * @param {number} row
   * @param {number} position
   * @returns {HTMLElement}
   */
  drawRow(row, position) {
    const cells = this.columns.map(column => {
      const bar = column.bar?.(row);
      return html(
          'div', {
            role: 'gridcell',
            class: column.kind,
            title: column.title?.(row),
            style: bar ? `--bar:${bar * 100}%` : null,
          },
          column.parts?.(row) ?? [column.text(row)]);
    });
    return html(
        'div', {
          id: `${this.id}-${row}`,
          role: 'row',
          style: `top:${position * ROW_HEIGHT}px`,
          'data-index': row,
          'aria-rowindex': position + 2,
        },
        cells);
  }
}
