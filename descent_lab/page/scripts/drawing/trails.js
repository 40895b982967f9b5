// A path in a panel: whole, as Plotly traces, and up to a moment of playback, on the sheet.

import { unpack } from "./arrays.js";
import { distinctRows, exits, inside, positionAt, stretches, toPixels } from "./geometry.js";

const DOT = 6;
const BALL = 13;
const ARROW = "M0,0L-1.41,1.41Q0,1 1.41,1.41Z"; // as Plotly draws "arrow-wide"
const SAME_SPOT = 0.5; // px
const REACH = 5; // views on each side: more than one pan can uncover, and less than Plotly clips at

/**
 * A line trace without its parts far off screen, which Plotly would join with false lines.
 * @param {Json} trace @param {View} view @returns {Json}
 */
export function trimmed(trace, [left, right, bottom, top]) {
  const [dx, dy] = [REACH * (right - left), REACH * (top - bottom)];
  /** @type {View} */
  const reach = [left - dx, right + dx, bottom - dy, top + dy];
  /** @type {Numbers[]} */
  const [x, y] = [trace.x, trace.y].map((values) => (values.bdata ? unpack(values) : values));
  if (x.every((_, row) => inside(reach, x[row], y[row]))) return trace;

  const corners = stretches(reach, { x, y }).flatMap((stretch) => [...stretch, null]);
  const rows = corners.map((corner) => corner && Math.round(corner.time));
  return {
    ...trace,
    x: corners.map((corner) => corner?.x ?? null),
    y: corners.map((corner) => corner?.y ?? null),
    customdata: rows.map((row) => (row === null ? null : trace.customdata?.[row])),
    // A point's place in the trace is no longer its step.
    text: rows.map(String),
    hovertemplate: trace.hovertemplate?.replace("%{pointNumber}", "%{text}"),
  };
}

/**
 * Adds a stretch to the pen's path, passing over the corners that are too close to tell apart.
 * @template Corner @param {CanvasRenderingContext2D} pen @param {Corner[]} stretch
 * @param {(corner: Corner) => [number, number] | null} place its pixel, unless it cannot be seen
 */
export function traceStretch(pen, stretch, place) {
  let before = null;
  for (const corner of stretch) {
    const at = place(corner);
    if (at && before && Math.abs(at[0] - before[0]) + Math.abs(at[1] - before[1]) <= SAME_SPOT) continue;
    if (at && before) pen.lineTo(at[0], at[1]);
    else if (at) pen.moveTo(at[0], at[1]);
    before = at;
  }
}

export class Trail {
  /** @param {Panel} panel @param {Path} path */
  constructor(panel, path) {
    this.panel = panel;
    this.path = path;
    this.rows = distinctRows(panel, path);
    this.exits = exits(panel, path);
  }

  /** Marks grow with the line, when presenting. @param {number} size */
  #size(size) {
    return size * (0.5 + this.path.look.line.line.width / 4);
  }

  /** The line, its iterates with the last one large, and the marks where it leaves the view. */
  traces() {
    const { x, y, loss, look } = this.path;
    const last = x.length - 1;
    const rows = inside(this.panel.view, x[last], y[last]) ? [...this.rows, last] : this.rows;
    return [
      trimmed({ ...look.line, x, y, customdata: loss }, this.panel.view),
      {
        ...look.dots,
        x: rows.map((row) => x[row]),
        y: rows.map((row) => y[row]),
        marker: {
          ...look.dots.marker,
          size: rows.map((row) => (row === last ? this.#size(BALL) : this.#size(DOT))),
        },
      },
      {
        ...look.exits,
        x: this.exits.map((exit) => exit.x),
        y: this.exits.map((exit) => exit.y),
        marker: { ...look.exits.marker, angle: this.exits.map((exit) => exit.angle) },
      },
    ];
  }

  /** @param {import("./sheet.js").Sheet} sheet @param {number} time */
  drawLine(sheet, time) {
    const { panel } = this;
    const { look } = this.path;
    const { pen } = sheet;
    pen.beginPath();
    for (const stretch of stretches(panel.view, this.path, time))
      traceStretch(pen, stretch, ({ x, y }) => toPixels(panel, x, y));
    pen.strokeStyle = look.colour;
    pen.lineWidth = look.line.line.width;
    pen.stroke();
  }

  /** @param {import("./sheet.js").Sheet} sheet @param {number} time */
  drawMarks(sheet, time) {
    const { panel } = this;
    const { x, y, look } = this.path;
    for (const row of this.rows) {
      if (row <= time) sheet.mark(look, toPixels(panel, x[row], y[row]), this.#size(DOT));
    }
    const ball = positionAt(panel.view, this.path, time);
    if (ball) sheet.mark(look, toPixels(panel, ...ball), this.#size(BALL));
    for (const exit of this.exits) {
      const at = toPixels(panel, exit.x, exit.y);
      if (exit.row <= time) sheet.mark({ ...look, outline: ARROW }, at, look.exits.marker.size, exit.angle);
    }
  }
}
