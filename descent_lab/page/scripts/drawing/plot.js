// One Plotly figure that fills an element.

import { add } from "../dom.js";
import { axisLabels, setContoursFindable } from "./plotly_private.js";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  doubleClick: false,
  showTips: false,
  showAxisDragHandles: false,
  scrollZoom: true,
};
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };

const WIDER_IN_PICTURES = 0.13; // a GIF's font has digits this much wider than the page's
const MARGIN_STEP = 2; // px, so that a margin does not twitch with every new label
const TITLE_DEPTH = 1.3; // font sizes that an axis title takes, with its gap
const DESCENT = 0.3; // font sizes of a label's box that lie empty under its digits
const CLEARANCE = 6; // px more for a margin that has to grow anyway, to set its title apart
const WIDEST_MARGIN = 0.45; // of the plot
const FITTINGS = 3; // drawings at most, since new margins can bring new labels

export function hasPlotly() {
  return "Plotly" in globalThis;
}

/** @param {number} room @param {number} size of the whole plot */
function asMargin(room, size) {
  return MARGIN_STEP * Math.ceil(Math.min(room, WIDEST_MARGIN * size) / MARGIN_STEP);
}

/**
 * Plotly needs several frames to redraw paths. So while they keep changing, they are sketched on a
 * sheet with Plotly's own hidden, and Plotly takes over as soon as they rest. They are also sketched
 * until Plotly has loaded, which on a slow network is long after the rest of the page.
 */
export class Plot {
  sketching = false;
  width = 0;
  height = 0;
  /** Of the latest drawing. @type {Json} */
  margin = {};
  /** @type {unknown[]} */
  #basis = [];
  /** The room, in px, that the labels took when they were last drawn. @type {Record<string, number>} */
  #room = { l: 0, b: 0 };
  #listeners;

  /**
   * @param {HTMLElement} parent @param {() => void} resized
   * @param {Record<string, (event: Json) => void>} [listeners] Plotly's events, by name
   */
  constructor(parent, resized, listeners = {}) {
    this.element = /** @type {PlotElement} */ (/** @type {HTMLElement} */ (add(parent, "div", "plot")));
    this.#listeners = listeners;
    this.observer = new ResizeObserver(() => this.measure() && resized());
    this.observer.observe(this.element);
  }

  /** Notes the element's size, and says whether that is news. */
  measure() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const changed = width !== this.width || height !== this.height;
    Object.assign(this, { width, height });
    return changed;
  }

  /** Whether the figure's size, or any of what it is made from, is new since the last asking. @param {unknown[]} sources */
  outdated(sources) {
    const [before, now] = [this.#basis, [this.width, this.height, hasPlotly(), ...sources]];
    this.#basis = now;
    return now.length !== before.length || now.some((item, index) => item !== before[index]);
  }

  /** @param {boolean} sketching */
  sketch(sketching) {
    this.sketching = sketching;
    this.element.classList.toggle("sketching", sketching);
  }

  /** @param {Json[]} data @param {Json} layout */
  draw(data, layout) {
    this.margin = layout.margin;
    this.sketch(!hasPlotly());
    if (this.sketching) return;
    setContoursFindable(this.element, true);
    const first = !this.element.data;
    Plotly.react(this.element, data, { ...layout, width: this.width, height: this.height }, CONFIG);
    if (first) for (const entry of Object.entries(this.#listeners)) this.element.on(...entry);
  }

  /**
   * Draws with margins that hold the labels. Only Plotly knows those, so if they turn out to need other
   * margins than last time, it draws again, before the browser has shown anything.
   * @param {Json} least the narrowest margins
   * @param {(margin: Json) => {data: Json[], layout: Json}} figureWithin
   */
  drawFitted(least, figureWithin) {
    const margins = () => {
      const sides = Object.entries(this.#room).map(([side, room]) => [
        side,
        room > least[side] ? room + CLEARANCE : least[side],
      ]);
      return { ...least, ...Object.fromEntries(sides) };
    };
    for (let fitting = 0; fitting < FITTINGS; fitting++) {
      const margin = margins();
      const { data, layout } = figureWithin(margin);
      this.draw(data, { ...layout, margin });
      for (const [side, room] of Object.entries(this.#measureLabels())) {
        // After the first drawing margins only grow, or two sets of labels could take turns.
        this.#room[side] = fitting ? Math.max(room, this.#room[side]) : room;
      }
      if (Object.entries(margins()).every(([side, size]) => size === margin[side])) break;
    }
  }

  /** The room that the labels take: left of the axes, and below them. */
  #measureLabels() {
    const labels = axisLabels(this.element);
    if (!labels) return { l: 0, b: 0 };
    const { left, top } = this.element.getBoundingClientRect();
    const edge = {
      left: left + labels.left,
      bottom: top + labels.bottom,
    };
    /** @param {DOMRect[]} boxes @param {(box: DOMRect) => number} reach */
    const farthest = (boxes, reach) => Math.max(0, ...boxes.map(reach));
    // A title that lacks room is pushed over the labels, so its place says nothing of what it needs.
    const title = (/** @type {boolean} */ isThere) => (isThere ? TITLE_DEPTH * labels.fontSize : 0);
    const spare = (/** @type {DOMRect} */ box) => WIDER_IN_PICTURES * box.width;
    const l =
      farthest(labels.beside, (box) => edge.left - box.left + spare(box)) + title(labels.hasTitleBeside);
    const b =
      farthest(labels.below, (box) => box.bottom - DESCENT * labels.fontSize - edge.bottom) +
      title(labels.hasTitleBelow);
    return { l: asMargin(l, this.width), b: asMargin(b, this.height) };
  }

  /** Redraws these traces alone, which spares the contours. @param {number[]} traces @param {Json[]} data */
  move(traces, data) {
    if (!this.element.data) return;
    this.sketch(false);
    setContoursFindable(this.element, false);
    const done = () => setContoursFindable(this.element, true);
    Plotly.animate(this.element, { traces, data }, AT_ONCE).then(done, done);
  }

  unhover() {
    if (this.element.data) Plotly.Fx.unhover(this.element);
  }

  close() {
    this.observer.disconnect();
    if (this.element.data) Plotly.purge(this.element);
  }
}
