// The contour over a map of where each start ends.

import { ContourView } from "../../page/scripts/drawing/contour.js";
import { fromPixels, inside, keptInside, toPixels } from "../../page/scripts/drawing/geometry.js";
import { Cells } from "../maps/cells.js";

const EDGE = 0.001; // px; the very edge of the map belongs to no cell

export default class BasinsView extends ContourView {
  solo = true;
  letterbox = true;
  #cells;
  #page;

  /** @param {HTMLElement} layer @param {import("../../page/scripts/page.js").Page} page */
  constructor(layer, page) {
    super(layer, page);
    this.#page = page;
    this.handles.seeThrough = true;
    this.#cells = new Cells(layer, page, (across, down) => {
      const point = fromPixels(this.panels[0], across, down);
      return inside(this.panels[0].view, ...point) ? this.#cellOf(point) : null;
    });
    this.plot.element.before(this.#cells.canvas);
  }

  get busy() {
    return !this.#cells.complete;
  }

  get shown() {
    const { parts, facts, theme } = this.#page;
    return super.shown.map((path) => ({ ...path, look: theme.paint(parts.inked[facts.selected]) }));
  }

  draw() {
    this.#cells.update();
    super.draw();
  }

  rest() {
    super.rest();
    this.#cells.refine();
  }

  placed() {
    const [panel] = this.panels;
    const [left, right, bottom, top] = this.#cells.chart.view;
    this.#cells.paint(this.plot, panel, [...toPixels(panel, left, top), ...toPixels(panel, right, bottom)]);
  }

  /**
   * The centre of the cell, which is the start that its colour was computed from.
   * @param {Panel} panel @param {number} across @param {number} down @returns {[number, number]}
   */
  startAt(panel, across, down) {
    const cell = this.#cellOf(fromPixels(panel, ...keptInside(panel, across, down, EDGE)));
    const { x, y } = this.#cells.chart;
    return cell
      ? this.onGround(panel, [Number(x[cell[0]]), Number(y[cell[1]])])
      : super.startAt(panel, across, down);
  }

  /** @param {[number, number]} point @returns {[number, number] | null} */
  #cellOf([x, y]) {
    const { view, ...chart } = this.#cells.chart;
    const column = Math.floor(((x - view[0]) / (view[1] - view[0])) * chart.x.length);
    const row = Math.floor(((y - view[2]) / (view[3] - view[2])) * chart.y.length);
    return chart.x[column] && chart.y[row] ? [column, row] : null;
  }
}
