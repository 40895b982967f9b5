// One step of one run, drawn close up: its parts head to tail, over the contours around it.

import { unpack } from "../../page/scripts/drawing/arrays.js";
import { clip, toPixels } from "../../page/scripts/drawing/geometry.js";
import { refine, traceLevel } from "../../page/scripts/drawing/isolines.js";

const USUAL_TYPE = 15; // px; arrows grow with the type
const DASHES = [5, 4];
const SHORTEST_LABELLED = 3; // px

/** @typedef {[number, number]} Point */

/** One of the numbers that the rule computed. @param {Json} anatomy @param {string} name @param {number} row @param {number} axis @returns {number} */
export function numberOf(anatomy, name, row, axis) {
  const values = unpack(anatomy.numbers[name]);
  return values[(values.length > anatomy.steps ? axis * anatomy.steps : 0) + row];
}

/** Words for the task that this step trains on, if there is more than one. @param {Json} anatomy @param {number} row @returns {string} */
export function taskOf(anatomy, row) {
  return anatomy.tasks.findLast((/** @type {Json} */ task) => task.from <= row)?.words ?? "";
}

export class CloseUp {
  /** Boxes that labels already cover. @type {number[][]} */
  #taken = [];

  /**
   * @param {import("../../page/scripts/drawing/sheet.js").Sheet} sheet @param {Omit<Panel, "view">} box @param {Json} anatomy
   * @param {number} row @param {(name: string) => string} colour
   */
  constructor(sheet, box, anatomy, row, colour) {
    this.sheet = sheet;
    this.pen = sheet.pen;
    this.anatomy = anatomy;
    this.row = row;
    this.colour = colour;
    /** Of its type, in px. */
    this.size = Number(colour("label"));
    const [x, y] = this.vector("centre");
    this.half = numberOf(anatomy, "half", row, 0);
    const unit =
      this.half / Math.max(Math.min(box.width, box.height), Math.max(box.width, box.height) / anatomy.reach);
    const [dx, dy] = [unit * box.width, unit * box.height];
    /** @type {Panel} */
    this.panel = { ...box, view: [x - dx, x + dx, y - dy, y + dy] };
  }

  /** @param {string} name @returns {Point} */
  vector(name, row = this.row) {
    return [numberOf(this.anatomy, name, row, 0), numberOf(this.anatomy, name, row, 1)];
  }

  /** @param {Look} look */
  draw(look) {
    const { words, arrows } = this.anatomy;
    const pixels = (/** @type {Point} */ point) => toPixels(this.panel, ...point);
    const [origin, at, centre] = ["before.theta", "at", "centre"].map((name) => this.vector(name));
    this.#contours();
    this.#boundary();
    this.#trail(look);
    const task = taskOf(this.anatomy, this.row);
    if (task) this.#label(task, [this.panel.left, this.panel.top], [1, 1], "ink");

    /** @type {Json[]} */
    const placed = arrows.map((/** @type {Json} */ arrow) => ({
      ...arrow,
      from: this.#pixelOf(this.#pair(arrow.start)),
      to: this.#pixelOf(this.#pair(arrow.end)),
    }));
    for (const { from, to, colour, width, dashed } of placed)
      this.#arrow(from, to, colour, (width * this.size) / USUAL_TYPE, dashed ? DASHES : []);
    this.sheet.mark(look, pixels(origin), 11);
    this.pen.beginPath();
    this.pen.arc(...pixels(at), 9, 0, 2 * Math.PI);
    this.#stroke("gradient", 1.5);

    for (const { from, to, side, colour, label, labelAt } of placed) {
      if (!(label && Math.hypot(to[0] - from[0], to[1] - from[1]) > SHORTEST_LABELLED)) continue;
      const [across, up] = this.#pair(side);
      this.#label(
        label,
        [from[0] + labelAt * (to[0] - from[0]), from[1] + labelAt * (to[1] - from[1])],
        [across, -up],
        colour,
      );
    }
    const [middle, ring] = [pixels(centre), pixels(at)];
    if (this.vector("move").every((part) => part === 0)) this.#label(words.still, middle, [0, 2], "muted");
    const away = 1.4 / (Math.hypot(ring[0] - middle[0], ring[1] - middle[1]) || 1);
    const where = `${at}` === `${origin}` ? words.here : words.ahead;
    this.#label(where, ring, [away * (ring[0] - middle[0]), away * (ring[1] - middle[1])], "gradient", 400);
    this.#ruler();
  }

  /** This step's numbers of an array with a row for each axis. @param {Packed} packed @returns {Point} */
  #pair(packed) {
    const values = unpack(packed);
    return [values[this.row], values[this.anatomy.steps + this.row]];
  }

  /** Of a point that is given from the centre, in halves of a side. @param {Point} point @returns {Point} */
  #pixelOf([across, up]) {
    const { left, top, width, height, view } = this.panel;
    const half = (this.half * width) / (view[1] - view[0]);
    return [left + width / 2 + half * across, top + height / 2 - half * up];
  }

  #contours() {
    const { pen, panel, anatomy } = this;
    const count = Number(anatomy.weights.shape.split(",")[1]);
    const patch = unpack(anatomy.patches).subarray(this.row * count ** 2, (this.row + 1) * count ** 2);
    if (Number.isNaN(patch[0])) return;
    const grid = refine(patch, unpack(anatomy.weights), count);
    const [[x, y], side] = [this.vector("centre"), 2 * anatomy.reach * this.half];
    const place = (/** @type {number} */ u, /** @type {number} */ v) =>
      toPixels(panel, x + (u - 0.5) * side, y + (v - 0.5) * side);
    // Level 0 runs through the point where the gradient was taken.
    for (let level = -8; level <= 8; level++) {
      pen.beginPath();
      traceLevel(pen, grid, Math.sign(level) * Math.abs(level / 8) ** 1.4, place);
      this.#stroke("contour", level ? 0.8 : 2);
    }
  }

  /** Of a constraint. */
  #boundary() {
    const { boundary, steps } = this.anatomy;
    if (!boundary) return;
    const points = unpack(boundary);
    const own = points.subarray((this.row * points.length) / steps, ((this.row + 1) * points.length) / steps);
    this.pen.beginPath();
    for (let i = 0; i < own.length; i += 2) this.pen.lineTo(...this.#pixelOf([own[i], own[i + 1]]));
    this.#stroke("muted", (3 * this.size) / USUAL_TYPE);
  }

  /** @param {Look} look */
  #trail(look) {
    const { pen, panel } = this;
    pen.beginPath();
    for (let row = Math.max(this.row - this.anatomy.trail, 0); row < this.row; row++) {
      const part = clip(
        panel.view,
        ...this.vector("before.theta", row),
        ...this.vector("before.theta", row + 1),
      );
      if (!part) continue;
      pen.moveTo(...toPixels(panel, part[0], part[1]));
      pen.lineTo(...toPixels(panel, part[2], part[3]));
    }
    Object.assign(pen, { strokeStyle: look.colour, lineWidth: 2, globalAlpha: 0.4 }).stroke();
    pen.globalAlpha = 1;
  }

  /** @param {string} name @param {number} width */
  #stroke(name, width) {
    Object.assign(this.pen, { strokeStyle: this.colour(name), lineWidth: width }).stroke();
  }

  /** @param {Point} from @param {Point} to @param {string} name @param {number} width @param {number[]} dash */
  #arrow(from, to, name, width, dash = []) {
    const { pen } = this;
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (!(length > 1)) return;
    const head = Math.min(7 + 2 * width, length);
    pen.save();
    pen.translate(...to);
    pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
    pen.beginPath();
    pen.moveTo(-length, 0);
    pen.lineTo(-head + 1, 0);
    pen.setLineDash(dash);
    this.#stroke(name, width);
    pen.fillStyle = this.colour(name);
    pen.fill(new Path2D(`M0,0L${-head},${head * 0.42}V${-head * 0.42}Z`));
    pen.restore();
  }

  /** Beside a spot, inside the panel, and clear of earlier labels. @param {string} text @param {Point} spot @param {Point} side @param {string} name */
  #label(text, spot, side, name, weight = 600) {
    const { pen, panel } = this;
    pen.font = `${weight} ${this.size}px ${this.colour("font")}`;
    const half = pen.measureText(text).width / 2;
    const within = (
      /** @type {number} */ value,
      /** @type {number} */ low,
      /** @type {number} */ size,
      /** @type {number} */ room,
    ) => Math.min(Math.max(value, low + room), low + size - room);
    const x = within(
      spot[0] + 8 * side[0] + half * Math.min(Math.max(2 * side[0], -1), 1),
      panel.left,
      panel.width,
      half + 3,
    );
    const wanted = spot[1] + this.size * side[1];
    const heights = [0, 1, -1, 2, -2, 3, -3].map((n) =>
      within(
        wanted + 1.15 * this.size * n * (Math.sign(side[1]) || 1),
        panel.top,
        panel.height,
        0.7 * this.size,
      ),
    );
    const free = (/** @type {number} */ y) =>
      this.#taken.every(
        ([u, v, room]) => Math.abs(u - x) > room + half || Math.abs(v - y) >= 1.1 * this.size,
      );
    const y = heights.find(free) ?? heights[0];
    this.#taken.push([x, y, half]);
    Object.assign(pen, {
      textAlign: "center",
      textBaseline: "middle",
      lineWidth: 4,
      strokeStyle: this.colour("paper"),
    });
    pen.strokeText(text, x, y);
    Object.assign(pen, { fillStyle: this.colour(name) }).fillText(text, x, y);
  }

  #ruler() {
    const { left, top, width, height, view } = this.panel;
    const length = Number(((view[1] - view[0]) / 5).toPrecision(1));
    const [start, span, y] = [left + 10, (length / (view[1] - view[0])) * width, top + height - 10];
    this.pen.beginPath();
    for (const [across, down] of [
      [start, y - 4],
      [start, y],
      [start + span, y],
      [start + span, y - 4],
    ])
      this.pen.lineTo(across, down);
    this.#stroke("muted", 1.2);
    this.#label(`${length}`, [start + span / 2, y], [0, -0.8], "muted", 400);
  }
}
