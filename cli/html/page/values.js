// One function's calls, split by the value that `by=` names.

import {eachColumn, figureColumn, itemColumns, latencyColumns, nameColumn, totalColumn} from './columns.js';
import {range} from './dom.js';
import {formatCount} from './format.js';
import {Grid} from './grid.js';
import {distinctMeasures, readBlock} from './profile.js';

/** @typedef {import('./grid.js').Column} Column */
/** @typedef {import('./profile.js').Calls & {function: number[], value: string[]}} Values */

/**
 * @param {Values} values
 * @returns {Column[]}
 */
function valueColumns(values) {
  const measures = distinctMeasures(values.measures);
  return [
    nameColumn('Value', values.value),
    figureColumn('Calls', values.calls, formatCount, {bar: true}),
    ...itemColumns(values, 'item'),
    ...measures.flatMap(
        (series, position) =>
            [totalColumn(series),
             eachColumn('Per call', series, values.calls),
             ...(values.items ? [eachColumn('Per item', series, values.items)] : []),
             ...(position === 0 ? latencyColumns(values) : []),
  ]),
  ];
}

export class ValueTable {
  constructor() {
    /** @type {Values|null} */
    this.values = readBlock('values');
    this.grid = new Grid('Values', () => {});
    this.grid.element.hidden = true;
    const columns = this.values ? valueColumns(this.values) : [];
    this.grid.setColumns(
        columns, Math.max(1, columns.findIndex(({kind}) => kind.includes('first'))));
  }

  /**
   * @param {number} index of a function
   * @returns {void}
   */
  show(index) {
    const owners = this.values?.function ?? [];
    const rows = range(owners.length).filter(row => owners[row] === index);
    this.grid.element.hidden = rows.length === 0;
    this.grid.fitRows(rows.length);
    this.grid.setRows(rows);
  }
}
