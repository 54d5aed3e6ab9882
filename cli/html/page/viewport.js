// A drawing that can be dragged and zoomed inside a scrolling box.

import {clamp, html, onKeys, setChildren, svg} from './dom.js';

/** Below this, text is not drawn. */
const LEGIBLE_SCALE = 0.35;
/** From this on, it is read with ease. */
export const READABLE_SCALE = 0.7;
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
    this.panByDragging();
    onKeys(this.element, {
      '+': () => this.zoomCentre(1.25),
      '=': () => this.zoomCentre(1.25),
      '-': () => this.zoomCentre(0.8),
      '0': () => this.fit(0),
    });
  }

  /**
   * Capturing the pointer keeps the drag going outside the box, and sends the click that ends it to
   * the box rather than to a shape.
   * @returns {void}
   */
  panByDragging() {
    const box = this.element;
    /** @type {{x: number, y: number, left: number, top: number}|null} */
    let grip = null;
    box.addEventListener('pointerdown', event => {
      const onScrollBar = event.target === box &&
          (event.offsetX >= box.clientWidth || event.offsetY >= box.clientHeight);
      grip = onScrollBar || event.pointerType === 'touch' ?
          null :
          {x: event.x, y: event.y, left: box.scrollLeft, top: box.scrollTop};
    });
    window.addEventListener('pointerup', () => grip = null);
    box.addEventListener('pointermove', event => {
      if (!grip || event.buttons !== 1) return;
      const across = event.x - grip.x, down = event.y - grip.y;
      if (Math.hypot(across, down) > CLICK_SLACK) box.setPointerCapture(event.pointerId);
      if (box.hasPointerCapture(event.pointerId)) box.scrollTo(grip.left - across, grip.top - down);
    });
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
    const {left, top, width, height} = this.element.getBoundingClientRect();
    this.zoom(factor, left + width / 2, top + height / 2);
  }

  /**
   * Brings shapes into sight together, zooming out if they stay legible; else the first of them.
   * @param {Element[]} shapes
   * @returns {void}
   */
  frame(shapes) {
    if (!shapes.length) return;
    const {width, height} = boxAround(shapes), {clientWidth, clientHeight} = this.element;
    const factor = Math.min(1, (clientWidth - 16) / width, (clientHeight - 16) / height);
    if (factor < 1 && this.scale * factor < LEGIBLE_SCALE) return this.reveal(shapes[0]);
    this.setScale(this.scale * factor);
    this.bringIntoSight(boxAround(shapes));
  }

  /**
   * @param {Element|undefined} shape
   * @returns {void}
   */
  reveal(shape) {
    if (!shape?.hasChildNodes()) return;
    this.setScale(Math.max(this.scale, READABLE_SCALE));
    this.bringIntoSight(shape.getBoundingClientRect());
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
