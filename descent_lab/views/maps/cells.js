// A map's cells as they arrive, tile by tile, painted under a figure.

import { add, setText } from "../../page/scripts/dom.js";
import { unpack } from "../../page/scripts/drawing/arrays.js";
import { Sheet } from "../../page/scripts/drawing/sheet.js";

const READOUT_INSET = 44; // px from the axis, clear of its labels

export class Cells {
  /** @type {Json} */
  chart = {};
  colours = new Uint8Array();
  outcomes = new Uint8Array();
  steps = new Uint16Array();
  picture = document.createElement("canvas");
  #next = 0;
  #page;
  #sheet;
  #progress;
  #readout;

  /**
   * Make this before the figure, which has to lie on top.
   * @param {HTMLElement} layer @param {import("../../page/scripts/page.js").Page} page
   * @param {(across: number, down: number) => [number, number] | null} cellAt
   */
  constructor(layer, page, cellAt) {
    this.#page = page;
    this.#sheet = new Sheet(layer, { still: true });
    this.canvas = this.#sheet.canvas;
    this.canvas.classList.add("cells");
    this.#progress = add(layer, "progress", "progress");
    this.#progress.ariaHidden = "true";
    this.#readout = add(layer, "p", "readout");
    // Leaving does not always clear the words: a finger leaves when it lifts, and a mouse when Plotly
    // covers the page during a press, and both are then still on their cell.
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerleave"])) {
      layer.addEventListener(type, (event) => {
        const box = layer.getBoundingClientRect();
        setText(this.#readout, this.#describe(cellAt(event.clientX - box.left, event.clientY - box.top)));
      });
    }
  }

  get complete() {
    return this.#next >= this.chart.tiles;
  }

  /** Takes in the latest reply, and says whether it brought new cells. */
  update() {
    const { chart, tile } = this.#page.parts;
    if (chart !== this.chart) {
      const count = chart.x.length * chart.y.length;
      this.chart = chart;
      this.colours = new Uint8Array(count);
      this.outcomes = new Uint8Array(count);
      this.steps = new Uint16Array(count);
      this.#next = 0;
      setText(this.#readout, "");
    }
    if (tile.number !== this.#next) return false;
    this.#take(tile);
    this.#next++;
    Object.assign(this.#progress, { value: this.#next / chart.tiles, hidden: this.complete });
    if (tile.number) this.refine();
    return true;
  }

  /** One tile at a time, so that a change never waits for more than one. */
  refine() {
    if (!this.complete && this.#page.settled) this.#page.source.ask({ kind: "tile", number: this.#next });
  }

  /** @param {Json} tile */
  #take({ row, stride, ...tile }) {
    const [width, height] = [this.chart.x.length, this.chart.y.length];
    const [colours, outcomes, steps] = [tile.colours, tile.outcomes, tile.steps].map(unpack);
    const columns = Math.ceil(width / stride);
    const rows = Math.min((colours.length / columns) * stride, height - row);
    for (let j = 0; j < rows; j++) {
      for (let i = 0; i < width; i++) {
        const [from, to] = [Math.floor(j / stride) * columns + Math.floor(i / stride), (row + j) * width + i];
        this.colours[to] = colours[from];
        this.outcomes[to] = outcomes[from];
        this.steps[to] = steps[from];
      }
    }
    const palette = this.chart.palette.map((/** @type {string} */ hex) => Number.parseInt(hex.slice(1), 16));
    const image = new ImageData(width, height);
    const pixels = new DataView(image.data.buffer);
    for (const [cell, colour] of this.colours.entries()) {
      const flipped = (height - 1 - Math.floor(cell / width)) * width + (cell % width);
      pixels.setUint32(4 * flipped, palette[colour] * 256 + 255);
    }
    Object.assign(this.picture, { width, height }).getContext("2d")?.putImageData(image, 0, 0);
  }

  /**
   * @param {import("../../page/scripts/drawing/plot.js").Plot} plot @param {Panel} panel
   * @param {number[]} box the picture's left, top, right and bottom on the screen
   */
  paint(plot, panel, [left, top, right, bottom]) {
    const { pen } = this.#sheet;
    this.#sheet.clear(plot.width, plot.height);
    this.#readout.style.left = `${panel.left + READOUT_INSET}px`;
    pen.imageSmoothingEnabled = right - left < 3 * this.picture.width;
    this.#sheet.within(panel, () => pen.drawImage(this.picture, left, top, right - left, bottom - top));
  }

  /** @param {[number, number] | null} cell */
  #describe(cell) {
    if (!cell || !this.complete) return "";
    const { x, y, letters, words } = this.chart;
    const at = cell[1] * x.length + cell[0];
    const place = letters.map(
      (/** @type {string} */ name, /** @type {number} */ axis) => `${name} = ${[x, y][axis][cell[axis]]}`,
    );
    return `${place.join(", ")}${place.length ? ": " : ""}${words[this.outcomes[at]].replace("{step}", this.steps[at])}`;
  }
}
