// One Plotly figure that fills an element.

import { add } from "./dom.js";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  doubleClick: false,
  showTips: false,
  showAxisDragHandles: false,
  scrollZoom: true,
};
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };

/**
 * Plotly needs several frames to redraw paths. So while they keep changing, they are sketched on a
 * sheet with Plotly's own hidden, and Plotly takes over as soon as they rest.
 */
export class Plot {
  sketching = false;
  width = 0;
  height = 0;
  /** @type {unknown[]} */
  #basis = [];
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
    const [before, now] = [this.#basis, [this.width, this.height, ...sources]];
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
    this.sketch(false);
    this.#showLayers(true);
    const first = !this.element.data;
    Plotly.react(this.element, data, { ...layout, width: this.width, height: this.height }, CONFIG);
    if (first) for (const entry of Object.entries(this.#listeners)) this.element.on(...entry);
  }

  /** Redraws these traces alone, which spares the contours. @param {number[]} traces @param {Json[]} data */
  move(traces, data) {
    this.sketch(false);
    // Plotly would delete each of its layers that holds no moved trace, so it must not find them.
    this.#showLayers(false);
    const done = () => this.#showLayers(true);
    Plotly.animate(this.element, { traces, data }, AT_ONCE).then(done, done);
  }

  /** @param {boolean} found */
  #showLayers(found) {
    for (const layer of this.element.querySelectorAll(".contourlayer"))
      layer.classList.toggle("mlayer", found);
  }

  close() {
    this.observer.disconnect();
    Plotly.purge(this.element);
  }
}
