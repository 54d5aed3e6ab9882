// A drawing that can be dragged and zoomed inside a scrolling box.

import {clamp, html, onKeys, setChildren, svg} from './dom.js';
import {numbersIn} from './format.js';

/** @typedef {{x: number, y: number}} Point */

/** Below this, text is not drawn. */
const LEGIBLE_SCALE = 0.35;
/** From this on, it is read with ease. */
export const READABLE_SCALE = 0.8;
/** A press that moves no more pixels than this is a click. */
const CLICK_SLACK = 4;

/**
 * @param {Element[]} shapes
 * @returns {DOMRect}
 */
function boxAround(shapes) {
  return shapes.map(shape => shape.getBoundingClientRect()).reduce((a, b) => {
    const left = Math.min(a.left, b.left), top = Math.min(a.top, b.top);
    return new DOMRect(
        left, top, Math.max(a.right, b.right) - left, Math.max(a.bottom, b.bottom) - top);
  });
}

/**
 * @param {Map<number, Point>} pointers one or two
 * @returns {Point & {spread: number}} their middle, and the distance between them
 */
function gripOf(pointers) {
  const [a, b = a] = pointers.values();
  return {x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y)};
}

export class Viewport {
  /** @param {string} label */
  constructor(label) {
    this.scale = 1;
    this.width = 1;
    this.height = 1;
    this.drawing = svg('svg');
    this.element =
        html('div', {class: 'viewport', tabindex: 0, role: 'application', 'aria-label': label});
    this.element.addEventListener('wheel', event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(2 ** clamp(-event.deltaY / 200, -0.5, 0.5), event.clientX, event.clientY);
    }, {passive: false});
    this.followPointers();
    onKeys(this.element, {
      '+': () => this.zoomCentre(1.25),
      '=': () => this.zoomCentre(1.25),
      '-': () => this.zoomCentre(0.8),
      '0': () => this.fit(0),
    });
  }

  /**
   * One pointer pans, and two zoom as well. Capturing them keeps a drag going outside the box, and
   * sends the click that ends it to the box rather than to a shape.
   * @returns {void}
   */
  followPointers() {
    const box = this.element;
    /** @type {Map<number, Point>} */
    const pointers = new Map();
    box.addEventListener('pointerdown', event => {
      const onScrollBar = event.target === box &&
          (event.offsetX >= box.clientWidth || event.offsetY >= box.clientHeight);
      if (!onScrollBar && event.button === 0) pointers.set(event.pointerId, event);
    });
    for (const type of /** @type {const} */ (['pointerup', 'pointercancel']))
      window.addEventListener(type, event => pointers.delete(event.pointerId));
    box.addEventListener('pointermove', event => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      if (Math.hypot(event.x - last.x, event.y - last.y) > CLICK_SLACK)
        box.setPointerCapture(event.pointerId);
      if (!box.hasPointerCapture(event.pointerId)) return;
      const before = gripOf(pointers), after = gripOf(pointers.set(event.pointerId, event));
      box.scrollBy(before.x - after.x, before.y - after.y);
      if (before.spread && after.spread) this.zoom(after.spread / before.spread, after.x, after.y);
    });
  }

  /** @returns {Point} the middle of the box, in the window */
  middle() {
    const {left, top} = this.element.getBoundingClientRect();
    return {x: left + this.element.clientWidth / 2, y: top + this.element.clientHeight / 2};
  }

  /** @returns {import('./place.js').Setting} the scale, and the point that is in the middle */
  setting() {
    const centre = () => {
      const {left, top} = this.drawing.getBoundingClientRect(), {x, y} = this.middle();
      return [(x - left) / this.scale, (y - top) / this.scale];
    };
    return {
      get: () => [this.scale.toFixed(3), ...centre().map(Math.round)].join(' '),
      set: text => {
        const [scale, x, y] = numbersIn(text);
        if (!(scale > 0)) return;
        this.setScale(scale);
        const [left, top] = centre();
        this.element.scrollBy((x - left) * this.scale, (y - top) * this.scale);
      },
    };
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {SVGElement[]} shapes
   * @returns {void}
   */
  show(width, height, shapes) {
    this.width = width;
    this.height = height;
    this.drawing = svg('svg', {viewBox: `0 0 ${width} ${height}`}, shapes);
    setChildren(this.element, [this.drawing]);
  }

  /**
   * @param {number} scale
   * @returns {void}
   */
  setScale(scale) {
    this.scale = clamp(scale, 0.005, 3);
    this.drawing.style.width = `${this.width * this.scale}px`;
    this.drawing.style.height = `${this.height * this.scale}px`;
    this.drawing.classList.toggle('distant', this.scale < LEGIBLE_SCALE);
  }

  /**
   * Shows all of the drawing, or as much as fits at the least scale.
   * @param {number} least
   * @returns {void}
   */
  fit(least) {
    const {offsetWidth, offsetHeight} = this.element;
    this.setScale(clamp(
        Math.min((offsetWidth - 4) / this.width, (offsetHeight - 4) / this.height), least, 1.15));
  }

  /**
   * Keeps the point that is at (x, y) in the window where it is.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   * @returns {void}
   */
  zoom(factor, x, y) {
    const before = this.drawing.getBoundingClientRect();
    this.setScale(this.scale * factor);
    const after = this.drawing.getBoundingClientRect(), grown = after.width / before.width;
    this.element.scrollBy(
        after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
  }

  /**
   * @param {number} factor
   * @returns {void}
   */
  zoomCentre(factor) {
    const {x, y} = this.middle();
    this.zoom(factor, x, y);
  }

  /**
   * Brings shapes into sight at a readable size: together if they fit, else the first of them.
   * @param {Element[]} shapes
   * @returns {void}
   */
  frame(shapes) {
    if (!shapes.length) return;
    const {width, height} = boxAround(shapes), {clientWidth, clientHeight} = this.element;
    const fitting = this.scale * Math.min((clientWidth - 16) / width, (clientHeight - 16) / height);
    this.setScale(Math.max(READABLE_SCALE, Math.min(this.scale, fitting)));
    this.bringIntoSight(boxAround(fitting < READABLE_SCALE ? shapes.slice(0, 1) : shapes));
  }

  /**
   * Moves a box to the middle, unless it is in sight already.
   * @param {DOMRect} box
   * @returns {void}
   */
  bringIntoSight(box) {
    const {left, top} = this.element.getBoundingClientRect();
    const right = left + this.element.clientWidth, bottom = top + this.element.clientHeight;
    if (box.left < left || box.right > right || box.top < top || box.bottom > bottom)
      this.element.scrollBy(
          (box.left + box.right - left - right) / 2, (box.top + box.bottom - top - bottom) / 2);
  }
}
