// Finds room for edges' labels. Graphviz could, but would double the ranks and the time it takes.

import {range, svg} from './dom.js';
import {largest, sum} from './format.js';

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

const LETTER_WIDTH = 6.1;
const LINE_HEIGHT = 10;
const CLEARANCE = 7;
/** Boxes are kept by the bands of this height that they touch, so that few need comparing. */
const BAND = 64;

/**
 * @param {number[]} points of Bézier pieces
 * @param {number} along from 0 at the start to 1 at the end
 * @returns {number[]} x and y
 */
function pointOn(points, along) {
  const pieces = (points.length - 2) / 6;
  const piece = Math.min(Math.floor(along * pieces), pieces - 1), t = along * pieces - piece;
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  return [0, 1].map(
      axis => sum(weights.map((weight, at) => weight * points[6 * piece + 2 * at + axis])));
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {number} the area that they share
 */
function overlap(a, b) {
  return Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) *
      Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
}

export class Labels {
  /** @param {Box[]} nodes */
  constructor(nodes) {
    /** @type {Box[][]} */
    this.bands = [];
    nodes.forEach(box => this.take(box));
  }

  /**
   * @param {Box} box
   * @returns {Box[][]}
   */
  bandsOf({top, bottom}) {
    const first = Math.floor(top / BAND);
    return range(Math.floor(bottom / BAND) - first + 1).map(at => this.bands[first + at] ??= []);
  }

  /**
   * @param {Box} box
   * @returns {void}
   */
  take(box) {
    this.bandsOf(box).forEach(band => band.push(box));
  }

  /**
   * Puts lines of text at the first free spot along a curve, or else at the least crowded.
   * @param {string[]} lines
   * @param {number[]} points
   * @param {boolean} nearEnd where to start looking
   * @returns {SVGElement[]}
   */
  place(lines, points, nearEnd) {
    if (!lines.length) return [];
    const width = LETTER_WIDTH * largest(lines.map(line => line.length)),
          height = LINE_HEIGHT * lines.length;
    const sides = [CLEARANCE, -CLEARANCE - width];
    if (points[points.length - 2] < points[0] - 1) sides.reverse();
    const spots = (nearEnd ? [0.95, 0.8, 0.65, 0.5, 0.3] : [
                    0.5, 0.35, 0.2, 0.1, 0.8, 0.95
                  ]).flatMap(along => {
      const [x, y] = pointOn(points, along);
      return [...sides, -width / 2].map(side => ({
                                          left: x + side,
                                          right: x + side + width,
                                          top: y - height / 2,
                                          bottom: y + height / 2
                                        }));
    });
    const crowding = (/** @type {Box} */ box) =>
        sum(this.bandsOf(box).flat().map(other => overlap(box, other)));
    const box = spots.find(spot => !crowding(spot)) ??
        spots.reduce((best, spot) => crowding(spot) < crowding(best) ? spot : best);
    this.take(box);
    return lines.map(
        (line, at) =>
            svg('text', {x: box.left + width / 2, y: box.top + (at + 0.85) * LINE_HEIGHT}, [line]));
  }
}
