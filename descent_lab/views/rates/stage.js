// A map of how one run ends for each setting of its knobs, beside that run on the contour.

import { add } from "../../page/scripts/dom.js";
import { ContourView } from "../../page/scripts/drawing/contour.js";
import { fromPixels, inside, marginPanel, toPixels } from "../../page/scripts/drawing/geometry.js";
import { Plot } from "../../page/scripts/drawing/plot.js";
import { Cells } from "../maps/cells.js";

export default class RatesView {
  /** @type {Panel | undefined} */
  #panel;
  #page;
  #cells;
  #plot;
  #ring;
  #contour;

  /** @param {HTMLElement} layer @param {import("../../page/scripts/page.js").Page} page */
  constructor(layer, page) {
    this.#page = page;
    layer.classList.add("halves");
    const [left, right] = [add(layer, "div", "half map"), add(layer, "div", "half")];
    this.#cells = new Cells(left, page, (across, down) => this.#cellAt(across, down));
    this.#plot = new Plot(left, () => page.draw());
    this.#plot.measure();
    this.#ring = add(left, "span", "ring");
    this.#contour = Object.assign(new ContourView(right, page), { solo: true });
    // Or the cover that Plotly lays over the page during a press would take the rest of a drag.
    left.addEventListener("pointerdown", (event) => left.setPointerCapture(event.pointerId));
    for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
      left.addEventListener(type, (event) => {
        const box = left.getBoundingClientRect();
        if (event.buttons === 1) this.#load(this.#cellAt(event.clientX - box.left, event.clientY - box.top));
      });
    }
  }

  get busy() {
    return !this.#cells.complete;
  }

  draw() {
    const { parts, theme } = this.#page;
    const { rates, cell } = parts;
    const fresh = this.#cells.update();
    const changed = this.#plot.outdated([rates, theme.name]);
    if (changed) this.#plot.drawFitted(theme.paint(rates.layout.margin), () => theme.paint(rates));
    const view = /** @type {View} */ ([...rates.layout.xaxis.range, ...rates.layout.yaxis.range]);
    const panel = marginPanel(this.#plot, this.#plot.margin, view);
    this.#panel = panel;
    this.#cells.canvas.hidden = rates.isCurve;
    if (changed || fresh) {
      this.#cells.paint(this.#plot, panel, [
        panel.left,
        panel.top,
        panel.left + panel.width,
        panel.top + panel.height,
      ]);
    }
    /** @type {[number, number]} */
    const at = cell;
    const [across, down] = toPixels(panel, ...at);
    this.#ring.hidden = !inside(view, ...at);
    this.#ring.style.transform = `translate(${across}px, ${down}px)`;
    this.#contour.draw();
  }

  /** @param {number} across @param {number} down @returns {[number, number] | null} */
  #cellAt(across, down) {
    if (!this.#panel) return null;
    const [x, y] = fromPixels(this.#panel, across, down);
    return inside(this.#panel.view, x + 1e-9, y + 1e-9)
      ? [Math.round(x), this.#page.parts.rates.isCurve ? 0 : Math.round(y)]
      : null;
  }

  /** @param {[number, number] | null} cell */
  #load(cell) {
    if (!cell) return;
    const { names, x, y } = this.#cells.chart;
    const knobs = names.map(
      (/** @type {string} */ name, /** @type {number} */ axis) => `${name}=${[x, y][axis][cell[axis]]}`,
    );
    const { controls, paths, facts } = this.#page;
    controls.send(`knobs.${paths[facts.selected].look.slot}`, knobs.join(","), { replaces: true });
  }

  rest() {
    this.#contour.rest();
    this.#cells.refine();
  }

  /** @param {number} time @param {boolean} finished */
  frame(time, finished) {
    this.#contour.frame(time, finished);
  }

  /** @param {string} how */
  zoom(how) {
    this.#contour.zoom(how);
  }

  close() {
    this.#plot.close();
    this.#contour.close();
  }
}
