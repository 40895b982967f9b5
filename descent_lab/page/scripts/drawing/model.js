// The model view: a still picture from Plotly, and each run's model over it at the current step.

import { unpack } from "./arrays.js";
import { arrange, clip, inside, marginPanel, toPixels } from "./geometry.js";
import { traceLevel, traceRegion } from "./isolines.js";
import { Plot } from "./plot.js";
import { Sheet } from "./sheet.js";

/** The pixel at these shares of a view. @param {Panel} panel @param {View} view @param {number} u @param {number} v */
function placeIn(panel, [left, right, bottom, top], u, v) {
  return toPixels(panel, left + u * (right - left), bottom + v * (top - bottom));
}

export class ModelView {
  /** @type {Panel | undefined} */
  #panel;
  #page;
  #plot;
  #sheet;

  /** @param {HTMLElement} element @param {import("../page.js").Page} page */
  constructor(element, page) {
    this.#page = page;
    this.#plot = new Plot(element, () => page.draw());
    this.#sheet = new Sheet(element);
  }

  draw() {
    const { parts, theme } = this.#page;
    if (!this.#plot.outdated([parts.model, theme.name])) return;
    this.#panel = undefined;
    if (!parts.model || !this.#plot.width) return;
    this.#plot.drawFitted(theme.paint(parts.model.layout.margin), (margin) => {
      const { data, layout, view, equal } = theme.paint(parts.model);
      const area = marginPanel(this.#plot, margin, view);
      const [panel] = equal ? arrange(1, area, view, false) : [area];
      this.#panel = panel;
      layout.xaxis.range = panel.view.slice(0, 2);
      layout.yaxis.range = panel.view.slice(2);
      return { data, layout };
    });
  }

  /** @param {number} time */
  frame(time) {
    const panel = this.#panel;
    if (!panel) return;
    this.#sheet.clear(this.#plot.width, this.#plot.height);
    /** @type {[Path2D, Look][]} */
    const lines = [];
    for (const [index, { data, look }] of this.#page.paths.entries()) {
      const { rows, shapes } = data.model;
      // The latest step that was computed, and never a blend of two.
      const frame = rows.findLastIndex((/** @type {number} */ row) => row <= time);
      const size = unpack(shapes).length / rows.length;
      const shape = unpack(shapes).subarray(frame * size, (frame + 1) * size);
      if (frame < 0) continue;
      this.#sheet.within(panel, () => lines.push([this.#shape(panel, shape, look), look]));
      if (index === this.#page.facts.selected && this.#page.parts.model.moving === "boundary")
        this.#fill(panel, shape);
    }
    this.#sheet.within(panel, () => {
      for (const [outline, look] of lines) this.#sheet.stroke(outline, look.line.line);
      for (const [outline, look] of lines.slice(0, -1)) this.#sheet.stroke(outline, look.stripes.line);
    });
  }

  /** Each side of a boundary in the colour of its class. @param {Panel} panel @param {Numbers} scores */
  #fill(panel, scores) {
    const { view, regions } = this.#page.parts.model;
    const { pen } = this.#sheet;
    const place = (/** @type {number} */ u, /** @type {number} */ v) => placeIn(panel, view, u, v);
    pen.globalCompositeOperation = "destination-over";
    for (const [side, colour] of this.#page.theme.paint(regions).entries()) {
      pen.beginPath();
      traceRegion(
        pen,
        Float64Array.from(scores, (score) => (side ? score : -score)),
        place,
      );
      Object.assign(pen, { fillStyle: colour }).fill();
    }
    pen.globalCompositeOperation = "source-over";
  }

  close() {
    this.#plot.close();
  }

  /** Marks its dots, or gives its line. @param {Panel} panel @param {Numbers} shape @param {Look} look */
  #shape(panel, shape, look) {
    const { moving, view } = this.#page.parts.model;
    const count = shape.length / 2;
    const point = (/** @type {number} */ i) =>
      /** @type {const} */ ([shape[i % count], shape[count + (i % count)]]);
    const outline = new Path2D();
    if (moving === "boundary") {
      traceLevel(outline, Float64Array.from(shape), 0, (u, v) => placeIn(panel, view, u, v));
    } else if (moving === "dots") {
      for (let i = 0; i < count; i++) {
        if (inside(panel.view, ...point(i)))
          this.#sheet.mark(look, toPixels(panel, ...point(i)), count > 1 ? 7 : 13);
      }
    } else {
      let end = "";
      for (let i = 0; i < count - Number(moving === "line"); i++) {
        const part = clip(panel.view, ...point(i), ...point(i + 1));
        if (!part) continue;
        if (`${part.slice(0, 2)}` !== end) outline.moveTo(...toPixels(panel, part[0], part[1]));
        end = `${part.slice(2)}`;
        outline.lineTo(...toPixels(panel, part[2], part[3]));
      }
    }
    return outline;
  }
}
