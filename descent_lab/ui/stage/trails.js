// A path in a panel: whole, as Plotly traces, and up to a moment of playback, on the sheet.

import { between } from "./arrays.js";
import { clip, distinctRows, exits, inside, toPixels } from "./geometry.js";

const DOT = 6;
const BALL = 13;
const ARROW = "M0,0L-1.41,1.41Q0,1 1.41,1.41Z"; // as Plotly draws "arrow-wide"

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
      { ...look.line, x, y, customdata: loss },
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
    const { x, y, look } = this.path;
    const { pen } = sheet;
    pen.beginPath();
    let joined = false;
    let [penX, penY] = [0, 0];
    for (let row = 0; row < Math.min(time, x.length - 1); row++) {
      const until = Math.min(row + 1, time);
      const [toX, toY] = [between(x, until), between(y, until)];
      const stays = inside(panel.view, toX, toY);
      /** @type {number[] | null} */
      const part = joined && stays ? [0, 0, toX, toY] : clip(panel.view, x[row], y[row], toX, toY);
      if (part) {
        if (!joined) pen.moveTo(...toPixels(panel, part[0], part[1]));
        const [across, down] = toPixels(panel, part[2], part[3]);
        if (!joined || Math.abs(across - penX) + Math.abs(down - penY) > 0.5) {
          pen.lineTo(across, down);
          [penX, penY] = [across, down];
        }
      }
      joined = part !== null && stays;
    }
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
    const ball = /** @type {const} */ ([between(x, time), between(y, time)]);
    if (inside(panel.view, ...ball)) sheet.mark(look, toPixels(panel, ...ball), this.#size(BALL));
    for (const exit of this.exits) {
      const at = toPixels(panel, exit.x, exit.y);
      if (exit.row <= time) sheet.mark({ ...look, outline: ARROW }, at, look.exits.marker.size, exit.angle);
    }
  }
}
