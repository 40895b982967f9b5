// The loss, or another quantity, against the steps: in its card, or as the main view.

import { between, unpack } from "./arrays.js";
import { marginPanel, toPixels } from "./geometry.js";
import { Labels } from "./labels.js";
import { boxAround, Traffic } from "./placing.js";
import { Plot } from "./plot.js";
import { Sheet } from "./sheet.js";

const LABEL_PITCH = 2; // font sizes, at least, from one label of the axis to the next
const [HEAD, BALL] = [10, 13]; // px, in the card and as the main view
const FAR = 1e4; // px; a value far off the plot is drawn there

/** @typedef {{values: Numbers, look: Look, run: number, isSecond: boolean}} Line */

export class Curve {
  /** Then it is large, names its lines, and draws them as it plays. */
  isMain = false;
  /** @type {Panel | undefined} */
  #panel;
  /** The part that the panel was made from. @type {Json} */
  #axes = {};
  /** @type {Path[]} */
  #paths = [];
  /** @type {Traffic | undefined} */
  #traffic;
  #element;
  #page;
  #plot;
  #sheet;
  #labels;

  /** @param {HTMLElement} element @param {import("../page.js").Page} page */
  constructor(element, page) {
    this.#element = element;
    this.#page = page;
    this.#plot = new Plot(element, () => this.rest());
    this.#sheet = new Sheet(element);
    this.#labels = new Labels(element, page.theme);
  }

  /** Sketches new values on the axes as they stand, which also shows the change best. */
  draw() {
    const { paths } = this.#page;
    const hasChanged = paths.some((path, i) => path.data !== this.#paths[i]?.data);
    if (hasChanged) this.#plot.sketch(true);
    if (hasChanged) this.#traffic = undefined;
    this.#paths = paths;
  }

  rest() {
    const { parts, paths, theme, player } = this.#page;
    const sources = [parts.curve, parts.looks, theme.name, ...paths.map((path) => path.data)];
    const outdated = this.#plot.outdated(sources);
    if (!this.#plot.width || !(outdated || this.#plot.sketching)) return;

    this.#axes = parts.curve;
    const layout = this.#layout();
    const view = /** @type {View} */ ([...layout.xaxis.range, ...layout.yaxis.range]);
    const bands = this.#paths.map(({ look }, run) => ({
      ...look.band,
      ...this.#band(run),
      uid: `run5${run}`,
    }));
    const lines = this.#lines().map((line, i) => ({
      ...line.look.curve,
      line: this.#stroke(line),
      x: Float64Array.from(line.values, (_, row) => this.#across(line.run, row)),
      y: line.values,
      uid: `run0${i}`,
    }));
    const references = this.isMain ? theme.paint(parts.curve.references) : [];
    const data = [...references, ...bands.filter((band) => band.x.length), ...lines];
    this.#plot.drawFitted(layout.margin, (margin) => {
      this.#panel = marginPanel(this.#plot, margin, view);
      return { data, layout };
    });
    this.#traffic = undefined;
    this.frame(player.time, player.finished);
  }

  #layout() {
    const { parts, theme } = this.#page;
    const layout = theme.paint(parts.curve.layout);
    if (this.isMain) {
      const font = { size: theme.paint("var(--type)") };
      Object.assign(layout.font, font);
      Object.assign(layout.xaxis.title, { font });
      Object.assign(layout.yaxis.title, { font, text: parts.captions.title });
    }
    // A short plot has room for fewer labels than Python gives it.
    const labels = Math.max((this.#plot.height - layout.margin.b) / (LABEL_PITCH * layout.font.size), 1);
    const { dtick, range } = layout.yaxis;
    const decades = range[1] - range[0];
    // Under two decades, whole ones could leave a single label.
    if (dtick && decades >= 2 && decades / labels > (dtick === "D2" ? 1 / 3 : dtick))
      layout.yaxis.dtick = Math.ceil(decades / labels);
    if (!dtick && labels < 5) layout.yaxis.nticks = 2;
    return layout;
  }

  /** @param {number} time @param {boolean} finished */
  frame(time, finished) {
    const panel = this.#panel;
    if (!panel || !this.#plot.width) return;
    const sheet = this.#sheet;
    const plays = this.isMain && !finished;
    this.#element.classList.toggle("midway", plays);
    sheet.clear(this.#plot.width, this.#plot.height);
    if (this.#plot.sketching || plays)
      sheet.within(panel, () => this.#sketch(plays ? time : Number.POSITIVE_INFINITY));
    if (!finished && !this.isMain) this.#veil(panel, time);
    const heads = this.#lines()
      .filter((line) => !(line.isSecond && this.isMain))
      .map((line) => ({ line, ...this.#drawHead(panel, line, time) }));
    this.#name(panel, heads, time);
  }

  close() {
    this.#plot.close();
  }

  /** @returns {Line[]} */
  #lines() {
    return this.#paths.flatMap(({ data, look }, run) =>
      (data.curves ?? [data.loss]).map((packed, i) => ({
        values: unpack(packed),
        look,
        run,
        isSecond: i > 0,
      })),
    );
  }

  /** @param {Line} line */
  #stroke({ look, isSecond }) {
    const { line } = this.isMain ? look.line : look.curve;
    if (!isSecond) return { ...line, dash: undefined };
    // A lone run's dotted line needs no colour to tell whose it is, and shows better without.
    const color = this.#paths.length === 1 ? this.#page.theme.paint("var(--ink)") : line.color;
    return { ...line, color, dash: look.dotted };
  }

  /** Its outline: there along its lower edge, and back along its upper one. @param {number} run */
  #band(run) {
    const { spread } = this.#paths[run].data;
    const [rows, low, high] = spread
      ? [spread.rows, spread.low, spread.high].map((each) => [...unpack(each)])
      : [];
    if (!rows) return { x: [], y: [] };
    const { type, range } = this.#axes.layout.yaxis;
    const floor = type === "log" ? 10 ** (range[0] - 1) : Number.NEGATIVE_INFINITY;
    return {
      x: [...rows, ...rows.toReversed()].map((row) => this.#across(run, row)),
      y: [...low, ...high.reverse()].map((value) => Math.max(value, floor)),
    };
  }

  /** Where a step of a run lies on the axis. @param {number} run @param {number} time */
  #across(run, time) {
    return this.#axes.shift + (this.#axes.strides[run] ?? 1) * time;
  }

  /** @param {number} value @param {"xaxis" | "yaxis"} axis */
  #scaled(value, axis = "yaxis") {
    return this.#axes.layout[axis].type === "log" ? Math.log10(Math.max(value, 1e-300)) : value;
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  #pixel(x, y) {
    const panel = /** @type {Panel} */ (this.#panel);
    const [across, down] = toPixels(panel, this.#scaled(x, "xaxis"), this.#scaled(y));
    return [across, Math.min(Math.max(down, -FAR), FAR)];
  }

  /** @param {Line} line @param {number} until */
  #pixels({ values, run }, until) {
    const shown = values.subarray(0, Math.min(until + 1, values.length));
    return Array.from(shown, (value, row) => this.#pixel(this.#across(run, row), value));
  }

  /** @param {number} until */
  #sketch(until) {
    const outlineOf = (/** @type {[number, number][]} */ corners) => {
      const outline = new Path2D();
      for (const corner of corners) outline.lineTo(...corner);
      return outline;
    };
    const { pen } = this.#sheet;
    for (const [run, { look }] of until === Number.POSITIVE_INFINITY ? this.#paths.entries() : []) {
      const { x, y } = this.#band(run);
      Object.assign(pen, { fillStyle: look.colour, globalAlpha: look.band.opacity });
      pen.fill(outlineOf(x.map((across, i) => this.#pixel(across, y[i]))));
    }
    pen.globalAlpha = 1;
    for (const line of this.#lines())
      this.#sheet.stroke(outlineOf(this.#pixels(line, until)), this.#stroke(line));
  }

  /** Over the steps that are still to come. @param {Panel} panel @param {number} time */
  #veil(panel, time) {
    const { pen } = this.#sheet;
    const [now] = this.#pixel(this.#axes.shift + Math.max(...this.#axes.strides) * time, 0);
    pen.fillStyle = this.#page.theme.paint("var(--veil)");
    pen.fillRect(now, panel.top, panel.left + panel.width - now + 1, panel.height);
    pen.fillStyle = this.#page.theme.paint("var(--muted)");
    pen.fillRect(now - 0.5, panel.top, 1, panel.height);
  }

  /**
   * Its mark at this moment, or else an arrow where it left the plot, with the words for that.
   * @param {Panel} panel @param {Line} line @param {number} time
   * @returns {{point?: [number, number], words?: string}}
   */
  #drawHead(panel, line, time) {
    const { values, look, run } = line;
    const [bottom, top] = panel.view.slice(2);
    const at = Math.min(time, values.length - 1);
    const ends = Float64Array.of(this.#scaled(values[Math.floor(at)]), this.#scaled(values[Math.ceil(at)]));
    const height = between(ends, at % 1);
    if (Number.isNaN(height)) return {};
    const place = (/** @type {number} */ row) =>
      toPixels(panel, this.#scaled(this.#across(run, row), "xaxis"), Math.min(Math.max(height, bottom), top));
    if (bottom <= height && height <= top) {
      this.#sheet.mark(look, place(at), this.isMain ? BALL * look.markScale : HEAD);
      return { point: place(at) };
    }
    const isOff = (/** @type {number} */ row) =>
      height > top ? this.#scaled(values[row]) > top : this.#scaled(values[row]) < bottom;
    let left = Math.ceil(at);
    while (left > 0 && isOff(left - 1)) left--;
    const point = place(Math.min(left, at));
    this.#sheet.arrow(look, point, height > top ? 0 : 180);
    const { above, below, zero } = this.#axes.words;
    return { point, words: height > top ? above : values[left] === 0 ? zero : below };
  }

  /** @param {Panel} panel @param {{line: Line, point?: [number, number], words?: string}[]} heads @param {number} time */
  #name(panel, heads, time) {
    const { parts, player, lesson } = this.#page;
    const radius = Number(this.#page.theme.paint("var(--star)")) / 2;
    const hasRates = this.isMain && !this.#plot.sketching && player.finished;
    const said = new Set();
    /** @type {import("./labels.js").Label[]} */
    const labels = heads.flatMap(({ line: { look, run }, point, words }) => {
      // The card has room for each remark once.
      const remark = this.isMain || !said.has(words) ? words : "";
      said.add(words);
      const remarks = [hasRates && parts.captions.rates[run], remark].filter(Boolean).join(", ");
      const text = [this.isMain && look.name, remarks].filter(Boolean).join(": ");
      if (!(point && text && time > 0) || lesson.phase === "predict") return [];
      return [
        { text, kind: this.isMain ? "run" : "remark", colour: look.colour, points: [point], radius, panel },
      ];
    });
    const isAsked = lesson.phase === "predict";
    const references = (this.isMain ? this.#axes.references : []).filter(
      (/** @type {Json} */ { uid }) => !(isAsked && uid.startsWith("theory")),
    );
    const slopes = references.map((/** @type {Json} */ { x, y }) =>
      x.map((/** @type {number} */ across, /** @type {number} */ i) => this.#pixel(across, y[i])),
    );
    for (const line of this.isMain && !isAsked ? this.#lines().filter(({ isSecond }) => isSecond) : []) {
      const points = alongTheEnd(this.#pixels(line, Number.POSITIVE_INFINITY));
      const text = parts.captions.seconds[line.run];
      labels.push({ text, kind: "aside", colour: line.look.colour, points, radius: 0, panel });
    }
    for (const [i, { name }] of references.entries())
      labels.push({ text: name, kind: "aside", points: alongTheEnd(slopes[i]), radius: 0, panel });
    if (!this.#traffic && labels.length) {
      this.#traffic = new Traffic(this.#plot);
      const lines = this.#lines().map((line) => this.#pixels(line, Number.POSITIVE_INFINITY));
      for (const corners of [...lines, ...slopes]) this.#traffic.add(corners);
    }
    const marks = heads.flatMap(({ point }) => (point ? [boxAround(point, 0.7 * radius)] : []));
    this.#labels.place(labels, marks, this.#traffic ?? new Traffic(this.#plot), player.playing);
  }
}

/** A few places in the later half of a line, as it is seen. @param {[number, number][]} corners */
function alongTheEnd(corners) {
  const [first, last] = [corners[0][0], corners[corners.length - 1][0]];
  const shares = [0.85, 0.7, 0.55];
  return shares.map((share) => corners.find(([x]) => x >= first + share * (last - first)) ?? corners[0]);
}
