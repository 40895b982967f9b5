// The model view: a still picture from Plotly, and each run's model over it at the current step.

import { unpack } from "./arrays.js";
import { arrange, clip, inside, marginPanel, toPixels } from "./geometry.js";
import { traceLevel } from "./isolines.js";
import { Plot } from "./plot.js";
import { Sheet } from "./sheet.js";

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
    for (const { data, look } of this.#page.paths) {
      const { rows, shapes } = data.model;
      // The latest step that was computed, and never a blend of two.
      const frame = rows.findLastIndex((/** @type {number} */ row) => row <= time);
      const size = unpack(shapes).length / rows.length;
      const shape = unpack(shapes).subarray(frame * size, (frame + 1) * size);
      if (frame >= 0) this.#sheet.within(panel, () => this.#shape(panel, shape, look));
    }
  }

  close() {
    this.#plot.close();
  }

  /** @param {Panel} panel @param {Numbers} shape @param {Look} look */
  #shape(panel, shape, look) {
    const { moving, view } = this.#page.parts.model;
    const { pen } = this.#sheet;
    const count = shape.length / 2;
    const point = (/** @type {number} */ i) =>
      /** @type {const} */ ([shape[i % count], shape[count + (i % count)]]);
    pen.beginPath();
    if (moving === "boundary") {
      traceLevel(pen, Float64Array.from(shape), 0, (u, v) =>
        toPixels(panel, view[0] + u * (view[1] - view[0]), view[2] + v * (view[3] - view[2])),
      );
    } else if (moving === "dots") {
      for (let i = 0; i < count; i++) {
        if (inside(panel.view, ...point(i)))
          this.#sheet.mark(look, toPixels(panel, ...point(i)), count > 1 ? 7 : 13);
      }
      return;
    } else {
      for (let i = 0; i < count - Number(moving === "line"); i++) {
        const part = clip(panel.view, ...point(i), ...point(i + 1));
        if (!part) continue;
        pen.moveTo(...toPixels(panel, part[0], part[1]));
        pen.lineTo(...toPixels(panel, part[2], part[3]));
      }
    }
    Object.assign(pen, {
      strokeStyle: look.colour,
      lineWidth: look.line.line.width,
      lineCap: "round",
    }).stroke();
  }
}
