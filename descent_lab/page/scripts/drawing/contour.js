// The contour map with the paths on it, in one panel or in one for each run.

import { arrange, fromPixels, keptInside, marginPanel, rounded, toPixels } from "./geometry.js";
import { Plot } from "./plot.js";
import { drawnTraces } from "./plotly_private.js";
import { Sheet } from "./sheet.js";
import { StartHandles } from "./start.js";
import { Trail, trimmed } from "./trails.js";

const FADED = 0.25; // as in page.css
const HOVER_REACH = 20; // px within which Plotly shows a point's label
const ROOM_FOR_BAR = 480; // px of width below which the colour bar is left out

export class ContourView {
  /** @type {Panel[]} */
  panels = [];
  /** @type {Trail[]} */
  #trails = [];
  /** @type {View | undefined} */
  #view;
  #panning = false;
  // For a view to change.
  /** Shows only the selected run. */
  solo = false;
  /** Gives each run its own panel. */
  split = false;
  /** Shrinks the panel to the view, in place of widening the view. */
  letterbox = false;
  handles;
  #page;
  #layer;
  #sheet;

  /** @param {HTMLElement} layer @param {import("../page.js").Page} page */
  constructor(layer, page) {
    this.#page = page;
    this.#layer = layer;
    this.plot = new Plot(layer, () => page.draw(), {
      plotly_relayouting: (event) => this.#pan(event),
      plotly_relayout: (event) => this.#panned(event),
    });
    this.plot.measure();
    this.#sheet = new Sheet(layer);
    this.handles = new StartHandles(
      layer,
      (panel, across, down) => this.startAt(panel, across, down),
      (point) => page.controls.send("start", point.join(";"), { replaces: true }),
      (panel, across, down) => this.#readable(panel, across, down),
    );
  }

  get shown() {
    const { paths, facts } = this.#page;
    return this.solo ? [paths[facts.selected]] : paths;
  }

  // For a view to change: the start at a pixel, and what lies under the figure.

  /** @param {Panel} panel @param {number} across @param {number} down @returns {[number, number]} */
  startAt(panel, across, down) {
    // A pixel from the edge, so that rounding cannot take it out of view.
    const [x, y] = fromPixels(panel, ...keptInside(panel, across, down, 1));
    return [rounded(panel, x), rounded(panel, y)];
  }

  placed() {}

  /** Whether Plotly shows a label for this pixel. @param {Panel} panel @param {number} across @param {number} down */
  #readable(panel, across, down) {
    if (this.handles.seeThrough) return false; // on a map, a tap loads its cell
    const place = this.panels.indexOf(panel);
    const axis = `x${place ? place + 1 : ""}`;
    const near = (/** @type {number[]} */ [x, y]) => Math.hypot(x - across, y - down) <= HOVER_REACH;
    return drawnTraces(this.plot.element)
      .filter((trace) => trace.hovertemplate && trace.xaxis === axis)
      .some(({ x, y }) =>
        Array.from(x).some((value, i) => value !== null && near(toPixels(panel, value, y[i]))),
      );
  }

  draw() {
    if (this.#panning) return;
    const { facts, parts, theme, settled } = this.#page;
    const paths = this.shown;
    // Until the server has caught up, the hand knows better where the view and the start are.
    if (settled || !this.#view) this.#view = facts.view;
    const sources = [parts.ground, parts.over, parts.looks, theme.name, this.solo && facts.selected];
    if (this.plot.outdated([...sources, `${this.#view}`])) this.#drawAll(this.#view);
    for (const [i, path] of paths.entries()) {
      if (path.data === this.#trails[i].path.data) continue;
      this.#trails[i] = new Trail(this.#trails[i].panel, path);
      this.plot.sketch(true);
    }
    this.handles.fixed = facts.fixed;
    this.handles.place(this.panels, settled ? facts.start : undefined);
    this.placed();
  }

  /** Hands the paths back to Plotly, once they have stopped changing. */
  rest() {
    if (!this.plot.sketching || this.#panning) return;
    const count = this.#trails.length;
    const first = this.plot.element.data.findIndex((trace) => trace.uid === "run00");
    this.plot.move(
      this.#trails.flatMap((_, i) => [0, 1, 2].map((layer) => first + layer * count + i)),
      // Plotly passes over a trace without points, and would leave its old ones on screen.
      this.#trails
        .flatMap((trail) => trail.traces())
        .map((trace) => (trace.x.length ? trace : { ...trace, x: [null], y: [null] })),
    );
  }

  /** @param {View} view */
  #drawAll(view) {
    const { parts, theme } = this.#page;
    const { margin, font } = theme.paint(parts.ground.layout);
    const least = {
      ...margin,
      ...(this.plot.width >= ROOM_FOR_BAR ? { r: 58 } : {}),
      ...(this.split ? { t: 2 * font.size } : {}),
    };
    this.plot.drawFitted(least, (fitted) => this.#layOut(view, fitted));
    // For what the page lays over the stage, to keep clear of the labels.
    const frame = /** @type {HTMLElement} */ (this.#layer.closest(".stage-frame"));
    const { l, b } = this.plot.element.layout.margin;
    frame.style.setProperty("--axis-left", `${l}px`);
    frame.style.setProperty("--axis-below", `${b}px`);
  }

  /** Places the panels within these margins, and makes their figure. @param {View} view @param {Json} margin */
  #layOut(view, margin) {
    const { parts, theme } = this.#page;
    const paths = this.shown;
    const { width, height } = this.plot;
    const { split } = this;
    const { data, layout } = theme.paint(parts.ground);
    const bar = width >= ROOM_FOR_BAR;
    const area = marginPanel({ width, height }, margin, view);
    this.panels = arrange(split ? paths.length : 1, area, view, this.letterbox);
    this.#trails = paths.map((path, i) => new Trail(this.panels[split ? i : 0], path));

    const { xaxis, yaxis } = layout;
    layout.annotations = [];
    const axesOf = (/** @type {number} */ i) => ({
      xaxis: `x${i ? i + 1 : ""}`,
      yaxis: `y${i ? i + 1 : ""}`,
    });
    const grounds = this.panels.flatMap((panel, i) => {
      const { xaxis: x, yaxis: y } = axesOf(i);
      const left = (panel.left - area.left) / area.width;
      const top = 1 - (panel.top - area.top) / area.height;
      const bare = { showticklabels: false, ticks: "", title: undefined };
      const lowest = !this.panels.some((other) => other.left === panel.left && other.top > panel.top);
      layout[x.replace("x", "xaxis")] = {
        ...xaxis,
        ...(lowest ? {} : bare),
        ...(i ? { matches: "x" } : {}),
        anchor: y,
        range: panel.view.slice(0, 2),
        domain: [left, Math.min(left + panel.width / area.width, 1)],
      };
      layout[y.replace("y", "yaxis")] = {
        ...yaxis,
        ...(panel.left > this.panels[0].left ? bare : {}),
        ...(i ? { matches: "y", scaleanchor: undefined } : {}),
        anchor: x,
        range: panel.view.slice(2),
        domain: [Math.max(top - panel.height / area.height, 0), top],
      };
      if (split) layout.annotations.push({ ...paths[i].look.title, x: left, y: top });
      return data.map((/** @type {Json} */ trace) => ({
        ...trace,
        ...axesOf(i),
        ...(trace.colorbar ? { showscale: bar && !i } : {}),
      }));
    });
    // All the lines, then all the dots, so that no line hides another run's end.
    const traces = this.#trails.map((trail) => trail.traces());
    const runs = [0, 1, 2].flatMap((layer) =>
      traces.map((own, i) => ({ ...own[layer], ...axesOf(split ? i : 0), uid: `run${layer}${i}` })),
    );
    const over = theme
      .paint(parts.over ?? [])
      .map((/** @type {Json} */ trace) => (trace.line ? trimmed(trace, this.panels[0].view) : trace));
    return { data: [...grounds, ...runs, ...over], layout };
  }

  /** @param {number} time @param {boolean} finished */
  frame(time, finished) {
    this.#layer.classList.toggle("midway", !finished);
    const sheet = this.#sheet;
    sheet.clear(this.plot.width, this.plot.height);
    const paint = (/** @type {number} */ until, /** @type {number} */ opacity) => {
      sheet.pen.globalAlpha = opacity;
      for (const trail of this.#trails) sheet.within(trail.panel, () => trail.drawLine(sheet, until));
      for (const trail of this.#trails) sheet.within(trail.panel, () => trail.drawMarks(sheet, until));
    };
    if (this.plot.sketching) paint(Number.POSITIVE_INFINITY, finished ? 1 : FADED);
    if (!finished) paint(time, 1);
  }

  /** @param {string} how */
  zoom(how) {
    if (how === "home") return this.#page.controls.send("view", how);
    const factor = Number(how);
    const [left, right, bottom, top] = this.#view ?? this.#page.facts.view;
    const [dx, dy] = [((right - left) * (1 - factor)) / 2, ((top - bottom) * (1 - factor)) / 2];
    this.#look([left + dx, right - dx, bottom + dy, top - dy]);
  }

  /** Follows a pan or a wheel that Plotly is still in the middle of. @param {Json} event */
  #pan(event) {
    const view = this.panels[0].view;
    for (const [key, value] of Object.entries(event)) {
      const [, axis, end] = key.match(/^([xy])axis\d*\.range\[([01])\]$/) ?? [];
      if (axis) view[(axis === "x" ? 0 : 2) + Number(end)] = value;
    }
    for (const panel of this.panels) panel.view = view;
    this.#panning = true;
    this.handles.place(this.panels);
    this.placed();
    this.#page.frame();
  }

  /** @param {Json} event */
  #panned(event) {
    this.#pan(event);
    this.#panning = false;
    this.#look(this.panels[0].view);
  }

  /** @param {View} view */
  #look(view) {
    const panel = { ...this.panels[0], view };
    this.#view = /** @type {View} */ (view.map((bound) => rounded(panel, bound)));
    this.plot.outdated([]); // even if the server refuses this view, the figure has moved
    this.#page.controls.send("view", this.#view.join(";"), { replaces: true });
  }

  close() {
    this.plot.close();
  }
}
