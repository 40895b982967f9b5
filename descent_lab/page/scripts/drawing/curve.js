// The loss against the step, with a cursor that follows the play bar.

import { between, unpack } from "./arrays.js";
import { marginPanel, toPixels } from "./geometry.js";
import { Plot } from "./plot.js";
import { Sheet } from "./sheet.js";

const LABEL_PITCH = 2; // font sizes, at least, from one label of the axis to the next

export class Curve {
  /** @type {Panel | undefined} */
  #panel;
  /** @type {Path[]} */
  #paths = [];
  #log = false;
  #page;
  #plot;
  #sheet;

  /** @param {HTMLElement} element @param {import("../page.js").Page} page */
  constructor(element, page) {
    this.#page = page;
    this.#plot = new Plot(element, () => this.rest());
    this.#sheet = new Sheet(element);
  }

  /** Sketches new losses on the axes as they stand, which also shows the change best. */
  draw() {
    const { paths } = this.#page;
    if (paths.some((path, i) => path.data !== this.#paths[i]?.data)) this.#plot.sketch(true);
    this.#paths = paths;
  }

  rest() {
    const { parts, paths, theme, player } = this.#page;
    const outdated = this.#plot.outdated([
      parts.curve,
      parts.looks,
      theme.name,
      ...paths.map((path) => path.data),
    ]);
    if (!this.#plot.width || !(outdated || this.#plot.sketching)) return;

    const layout = theme.paint(parts.curve);
    const view = /** @type {View} */ ([...layout.xaxis.range, ...layout.yaxis.range]);
    this.#log = layout.yaxis.type === "log";
    // A short plot has room for fewer labels than Python gives it.
    const labels = Math.max((this.#plot.height - layout.margin.b) / (LABEL_PITCH * layout.font.size), 1);
    const { dtick } = layout.yaxis;
    const decadesApart = (view[3] - view[2]) / labels;
    // Under two decades, whole ones could leave a single label.
    if (dtick && view[3] - view[2] >= 2 && decadesApart > (dtick === "D2" ? 1 / 3 : dtick))
      layout.yaxis.dtick = Math.ceil(decadesApart);
    if (!dtick && labels < 5) layout.yaxis.nticks = 2;
    const traces = this.#lines().map(({ values, look, second }, i) => ({
      ...look.curve,
      line: { ...look.curve.line, dash: second ? "2px,3px" : "solid" },
      y: values,
      uid: `run${i}`,
    }));
    this.#plot.drawFitted(layout.margin, (margin) => {
      this.#panel = marginPanel(this.#plot, margin, view);
      return { data: traces, layout };
    });
    this.frame(player.time, player.finished);
  }

  /** @param {number} time @param {boolean} finished */
  frame(time, finished) {
    const panel = this.#panel;
    if (!panel) return;
    const { pen } = this.#sheet;
    this.#sheet.clear(this.#plot.width, this.#plot.height);
    if (this.#plot.sketching) this.#sheet.within(panel, () => this.#sketch(panel));
    if (!finished) {
      const [now] = toPixels(panel, time, 0);
      pen.fillStyle = this.#page.theme.paint("var(--veil)");
      pen.fillRect(now, panel.top, panel.left + panel.width - now + 1, panel.height);
      pen.fillStyle = this.#page.theme.paint("var(--muted)");
      pen.fillRect(now - 0.5, panel.top, 1, panel.height);
    }
    for (const { values: loss, look } of this.#lines()) {
      const at = Math.min(time, loss.length - 1);
      const scaled = Float64Array.of(this.#scaled(loss[Math.floor(at)]), this.#scaled(loss[Math.ceil(at)]));
      const value = between(scaled, at % 1);
      const height = Math.min(Math.max(value, panel.view[2]), panel.view[3]);
      if (height === value) this.#sheet.mark(look, toPixels(panel, at, height), 10);
      else if (!Number.isNaN(value))
        this.#sheet.arrow(look, toPixels(panel, at, height), value > height ? 0 : 180);
    }
  }

  close() {
    this.#plot.close();
  }

  #lines() {
    return this.#paths.flatMap(({ data, look }) =>
      (data.curves ?? [data.loss]).map((packed, second) => ({ values: unpack(packed), look, second })),
    );
  }

  /** @param {Panel} panel */
  #sketch(panel) {
    const { pen } = this.#sheet;
    for (const { values: loss, look, second } of this.#lines()) {
      pen.setLineDash(second ? [2, 3] : []);
      pen.beginPath();
      for (let row = 0; row < loss.length; row++) {
        const [across, down] = toPixels(panel, row, this.#scaled(loss[row]));
        pen.lineTo(across, Math.min(Math.max(down, -1e4), 1e4));
      }
      pen.strokeStyle = look.colour;
      pen.lineWidth = look.curve.line.width;
      pen.stroke();
    }
  }

  /** @param {number} loss */
  #scaled(loss) {
    return this.#log ? Math.log10(Math.max(loss, 1e-300)) : loss;
  }
}
