// The contour map, or the graph of one variable, with the paths on it: in one panel or in one for each run.

import { arrange, arrangeGraphs, fromPixels, inside, keptInside, rounded, toPixels } from "./geometry.js";
import { drawLocalModel, heightOn, sketchGraph } from "./graph.js";
import { Names } from "./names.js";
import { watchPinch } from "./pinch.js";
import { hasPlotly, Plot } from "./plot.js";
import { drawnTraces, textBoxes } from "./plotly_private.js";
import { RegionLayer } from "./region.js";
import { Sheet } from "./sheet.js";
import { StartHandles } from "./start.js";
import { Terrain } from "./terrain.js";
import { drawTrails, LAYERS, Trail, trimmed } from "./trails.js";

const FADED = 0.25; // as in stage.css
const HOVER_REACH = 20; // px within which Plotly shows a point's label
const LAYER_NAMES = /** @type {(keyof typeof LAYERS)[]} */ (Object.keys(LAYERS));

/** @param {number} panel */
function axesOf(panel) {
  return { xaxis: `x${panel ? panel + 1 : ""}`, yaxis: `y${panel ? panel + 1 : ""}` };
}

export class ContourView {
  /** @type {Panel[]} */
  panels = [];
  /** @type {Trail[]} */
  trails = [];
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
  region;
  /** Of the tangents and parabolas on show. @type {import("./labels.js").Label[]} */
  modelLabels = [];
  #page;
  #layer;
  #sheet;
  #terrain;
  #names;

  /** @param {HTMLElement} layer @param {import("../page.js").Page} page */
  constructor(layer, page) {
    this.#page = page;
    this.#layer = layer;
    this.#terrain = new Terrain(layer, () => this.#terrain.paint(this.plot, this.panels));
    this.plot = new Plot(layer, () => page.draw(), {
      plotly_relayouting: (event) => this.#pan(event),
      plotly_relayout: (event) => this.#panned(event),
    });
    this.plot.measure();
    this.#sheet = new Sheet(layer);
    this.#names = new Names(layer, page);
    this.region = new RegionLayer(layer, page);
    watchPinch(layer, (pinched) => this.#pinched(pinched));
    this.handles = new StartHandles(
      layer,
      (panel, across, down) => this.startAt(panel, across, down),
      (point) => {
        page.controls.send("start", point.slice(0, this.graph ? 1 : 2).join(";"), { replaces: true });
        this.#names.place(this, page.player.time);
      },
      (panel, across, down) => this.#readable(panel, across, down),
    );
  }

  get shown() {
    const { paths, facts } = this.#page;
    return this.solo ? [paths[facts.selected]] : paths;
  }

  /** Its samples, if the loss has one variable. @returns {Json | undefined} */
  get graph() {
    return this.#page.parts.ground.graph;
  }

  /** On a graph, a start keeps to the curve. @param {Panel} panel @param {[number, number]} point @returns {[number, number]} */
  onGround({ view }, [x, y]) {
    return [x, this.graph ? heightOn(this.graph, view, x) : y];
  }

  // For a view to change: the start at a pixel, and what lies under the figure.

  /** @param {Panel} panel @param {number} across @param {number} down @returns {[number, number]} */
  startAt(panel, across, down) {
    // A pixel from the edge, so that rounding cannot take it out of view.
    const [x, y] = fromPixels(panel, ...keptInside(panel, across, down, 1));
    return this.onGround(panel, [rounded(panel, x, 0), rounded(panel, y, 1)]);
  }

  placed() {}

  /** Whether Plotly shows a label for this pixel. @param {Panel} panel @param {number} across @param {number} down */
  #readable(panel, across, down) {
    if (this.handles.seeThrough) return false; // on a map, a tap loads its cell
    const axis = axesOf(this.panels.indexOf(panel)).xaxis;
    const near = (/** @type {number[]} */ [x, y]) => Math.hypot(x - across, y - down) <= HOVER_REACH;
    return drawnTraces(this.plot.element)
      .filter((trace) => trace.hovertemplate && trace.xaxis === axis)
      .some(({ x, y }) =>
        Array.from(x).some((value, i) => value !== null && near(toPixels(panel, value, y[i]))),
      );
  }

  draw() {
    if (this.#panning || !this.plot.width) return;
    const { facts, parts, theme, settled } = this.#page;
    const paths = this.shown;
    // Until the server has caught up, the hand knows better where the view and the start are.
    if (settled || !this.#view) this.#view = facts.view;
    const sources = [parts.ground, parts.over, parts.looks, theme.name, this.solo && facts.selected];
    if (this.plot.outdated([...sources, `${this.#view}`])) this.#drawAll(this.#view);
    for (const [i, path] of paths.entries()) {
      if (path.data === this.trails[i].path.data) continue;
      this.trails[i] = new Trail(this.trails[i].panel, path);
      this.plot.sketch(true);
      this.#names.forget();
    }
    Trail.stack(this.trails);
    this.handles.fixed = facts.fixed;
    this.handles.place(this.panels, settled ? this.onGround(this.panels[0], facts.start) : undefined);
    this.region.draw(this.plot, this.panels);
    this.placed();
  }

  /** Hands the paths back to Plotly, once they have stopped changing. */
  rest() {
    if (!this.plot.sketching || this.#panning) return;
    const first = this.plot.element.data?.findIndex((trace) => trace.uid?.startsWith("run"));
    const traces = this.#runTraces();
    this.plot.move(
      traces.map((_, i) => first + i),
      // Plotly passes over a trace without points, and would leave its old ones on screen.
      traces.map((trace) => (trace.x.length ? trace : { ...trace, x: [null], y: [null] })),
    );
  }

  #runTraces() {
    const traces = this.trails.map((trail) => trail.traces());
    return LAYER_NAMES.flatMap((layer) =>
      traces.map(
        (own, i) =>
          /** @type {Json} */ ({
            ...own[layer],
            ...axesOf(this.split ? i : 0),
            uid: `run${LAYERS[layer]}${i}`,
          }),
      ),
    );
  }

  /** Places the panels, and draws their figure. @param {View} view */
  #drawAll(view) {
    const { parts, theme } = this.#page;
    const paths = this.shown;
    const { split } = this;
    const { data, layout, images } = theme.paint(parts.ground);
    const area = { left: 0, top: 0, width: this.plot.width, height: this.plot.height };
    const count = split ? paths.length : 1;
    this.panels = this.graph ? arrangeGraphs(count, area, view) : arrange(count, area, view, this.letterbox);
    this.trails = paths.map((path, i) => new Trail(this.panels[split ? i : 0], path));
    Trail.stack(this.trails);

    const { xaxis, yaxis } = layout;
    const grounds = this.panels.flatMap((panel, i) => {
      const { xaxis: x, yaxis: y } = axesOf(i);
      const left = panel.left / area.width;
      const top = 1 - panel.top / area.height;
      const bare = { showticklabels: false };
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
      // Plotly would give a trace without a uid that of the run which last had its place.
      return data.map((/** @type {Json} */ trace, /** @type {number} */ n) => ({
        ...trace,
        ...axesOf(i),
        uid: `ground${i}_${n}`,
      }));
    });
    const over = theme
      .paint(parts.over ?? [])
      .map((/** @type {Json} */ trace) => (trace.line ? trimmed(trace, this.panels[0].view) : trace));
    this.plot.draw([...grounds, ...this.#runTraces(), ...over], layout);
    this.#terrain.use(images);
    this.#moved();
  }

  /** The panels show other ground. */
  #moved() {
    this.#terrain.paint(this.plot, this.panels);
    this.#names.plotlys = textBoxes(this.plot.element);
    this.#names.forget();
  }

  /** @param {number} time @param {boolean} finished */
  frame(time, finished) {
    if (!this.panels.length) return;
    this.#layer.classList.toggle("midway", !finished);
    const sheet = this.#sheet;
    sheet.clear(this.plot.width, this.plot.height);
    this.modelLabels = this.graph ? this.#drawOnGraph(this.graph, time, finished) : [];
    sheet.pen.globalAlpha = finished ? 1 : FADED;
    const isSecret = ["predict", "watch"].includes(this.#page.lesson.phase);
    if (this.plot.sketching && (finished || !isSecret))
      drawTrails(sheet, this.trails, Number.POSITIVE_INFINITY, !finished);
    sheet.pen.globalAlpha = 1;
    if (!finished) drawTrails(sheet, this.trails, time, false);
    if (finished) for (const trail of this.trails) trail.drawCloud(sheet);
    this.region.draw(this.plot, this.panels); // its stars wait for a prediction
    this.#names.place(this, time);
  }

  /**
   * The selected run's tangent, and each parabola: those that led to the latest hop, and in the
   * end those of the start. Gives their labels.
   * @param {Json} graph @param {number} time @param {boolean} finished
   */
  #drawOnGraph(graph, time, finished) {
    const { paths, facts, theme, lesson } = this.#page;
    for (const panel of hasPlotly() ? [] : this.panels)
      sketchGraph(this.#sheet, panel, graph, theme.paint(graph.line));
    const isShown = (/** @type {Path} */ { data, x }) =>
      x.length > 0 &&
      (data.curvature ? lesson.phase !== "predict" : this.split || data === paths[facts.selected].data);
    const row = finished ? 0 : Math.max(Math.ceil(time) - 1, 0);
    const words = finished ? graph.words.ofTheStart : graph.words.ofAStep;
    const shown = this.trails.filter(({ path }) => isShown(path));
    // At the start, all of a panel's parabolas are one.
    const kindOf = (/** @type {Trail} */ { path }) => Boolean(path.data.curvature);
    return shown
      .filter(
        (trail, i) => row || this.split || i === shown.findIndex((other) => kindOf(other) === kindOf(trail)),
      )
      .map((trail) =>
        drawLocalModel(this.#sheet, trail, Math.min(row, trail.path.x.length - 1), { ...graph, words }),
      );
  }

  /** The ground that was between the fingers stays between them. @param {import("./pinch.js").Pinched} pinched */
  #pinched({ factor, from, to }) {
    const panel =
      this.panels.find((each) => inside(each.view, ...fromPixels(each, ...from))) ?? this.panels[0];
    const [held, now] = [fromPixels(panel, ...from), fromPixels(panel, ...to)];
    this.#look(
      /** @type {View} */ (panel.view.map((bound, i) => held[i >> 1] + (bound - now[i >> 1]) / factor)),
    );
    this.plot.unhover(); // the first finger may have brought up a label
    this.#page.draw();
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
    this.#moved();
    this.handles.place(this.panels);
    this.region.draw(this.plot, this.panels);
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
    this.#view = /** @type {View} */ (view.map((bound, i) => rounded(panel, bound, i >> 1)));
    this.plot.outdated([]); // even if the server refuses this view, the figure has moved
    // A graph's height follows its width, so that no zoom can lose the curve.
    const bounds = this.#view.slice(0, this.graph ? 2 : 4);
    this.#page.controls.send("view", bounds.join(";"), { replaces: true });
  }

  close() {
    this.plot.close();
  }
}
