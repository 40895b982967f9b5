// A canvas over a figure, for what moves during playback.

import { add } from "../dom.js";

export const STAR = "M0,-1L.22,-.31H.95L.36,.12L.59,.81L0,.38L-.59,.81L-.36,.12L-.95,-.31H-.22Z";
const ARROW = "M0,0L-1.41,1.41Q0,1 1.41,1.41Z"; // as Plotly draws "arrow-wide"

/** @type {Map<string, Path2D>} */
const outlines = new Map();

export class Sheet {
  #ratio;

  /**
   * @param {HTMLElement} parent
   * @param {{still?: boolean, ratio?: number}} [options] whether playback leaves it alone, and its pixels to one of the page's
   */
  constructor(parent, { still = false, ratio } = {}) {
    this.#ratio = ratio;
    this.canvas = add(parent, "canvas", still ? "sheet still" : "sheet");
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  }

  /** Wipes the sheet, and makes it this size. @param {number} width @param {number} height */
  clear(width, height) {
    const ratio = this.#ratio ?? Math.min(devicePixelRatio, 2);
    const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (this.canvas.width !== across || this.canvas.height !== down) {
      Object.assign(this.canvas, { width: across, height: down });
    }
    this.pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.pen.clearRect(0, 0, width, height);
    this.pen.lineJoin = "round";
  }

  /** Draws inside one panel only. @param {Panel} panel @param {() => void} draw */
  within({ left, top, width, height }, draw) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(left, top, width, height);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  /** @param {Path2D} outline @param {Json} line as Plotly takes it, with any dashes in px */
  stroke(outline, { color, width, dash }) {
    const { pen } = this;
    pen.setLineDash(dash ? dash.split(",").map(Number.parseFloat) : []);
    Object.assign(pen, { strokeStyle: color, lineWidth: width }).stroke(outline);
    pen.setLineDash([]);
  }

  /** Where a run leaves the picture. @param {Look} look @param {[number, number]} at @param {number} degrees from straight up */
  arrow(look, at, degrees) {
    this.mark({ ...look, outline: ARROW }, at, look.exits.marker.size, degrees);
  }

  /** A run's shape. @param {Look} look @param {[number, number]} at @param {number} size */
  mark(look, at, size, degrees = 0) {
    const outline = outlines.get(look.outline) ?? new Path2D(look.outline);
    outlines.set(look.outline, outline);
    const { pen } = this;
    pen.save();
    pen.translate(...at);
    pen.rotate((degrees * Math.PI) / 180);
    pen.scale(size / 2, size / 2);
    pen.fillStyle = look.colour;
    pen.strokeStyle = look.dots.marker.line.color;
    pen.lineWidth = 2 / size;
    pen.fill(outline);
    pen.stroke(outline);
    pen.restore();
  }
}
