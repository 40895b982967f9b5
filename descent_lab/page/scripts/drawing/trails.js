// A path in a panel: whole, as Plotly traces, and up to a moment of playback, on the sheet.

import { unpack } from "./arrays.js";
import { distinctRows, exits, inside, positionAt, stretches, toPixels } from "./geometry.js";

const DOT = 6;
const BALL = 13;
const RIM = 7; // px by which a head shows around one that lies on it
const MOST_RIMS = 3;
const SAME_SPOT = 0.5; // px
const REACH = 5; // views on each side: more than one pan can uncover, and less than Plotly clips at

/** For a trace in which a point's place is not its step. @param {string} [hovertemplate] */
function byText(hovertemplate) {
  return hovertemplate?.replace("%{pointNumber}", "%{text}");
}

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
    text: rows.map(String),
    hovertemplate: byText(trace.hovertemplate),
  };
}

/**
 * Adds a stretch to the pen's path, passing over the corners that are too close to tell apart.
 * @template Corner @param {CanvasPath} pen @param {Corner[]} stretch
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

/** The digit in the uid of each of a trail's traces, from the lowest to the topmost. */
export const LAYERS = { halo: 3, line: 0, stripes: 4, dots: 1, exits: 2 };

export class Trail {
  /** How many later runs end at the same spot, and so lie on top of this one's head. */
  under = 0;
  /** Whether any later run could cover this one. */
  striped = false;

  /** @param {Panel} panel @param {Path} path */
  constructor(panel, path) {
    this.panel = panel;
    this.path = path;
    const { hops, spread } = path.data;
    /** Its line, which on a graph arches from each iterate to the next. */
    this.route = hops ? { x: unpack(hops.x), y: unpack(hops.y) } : path;
    this.rows = spread ? [] : distinctRows(panel, path); // dots would be taken for its spread
    this.exits = exits(panel, path);
  }

  /** Tells each trail of the later ones in its panel. @param {Trail[]} trails */
  static stack(trails) {
    const heads = trails.map((trail) => trail.head(Number.POSITIVE_INFINITY) ?? [Number.NaN, 0]);
    for (const [i, trail] of trails.entries()) {
      const later = heads.filter((_, j) => j > i && trails[j].panel === trail.panel);
      trail.striped = later.length > 0;
      trail.under = later.filter(([x, y]) => Math.hypot(x - heads[i][0], y - heads[i][1]) < DOT).length;
    }
  }

  /** The place on its route of a moment of playback. @param {number} time */
  #along(time) {
    const { steps, corners } = this.path.data.hops ?? { steps: 0, corners: 1 };
    return time + (corners - 1) * Math.min(time, steps);
  }

  /** Marks grow when presenting. @param {number} size */
  #size(size) {
    return size * this.path.look.markScale;
  }

  get headSize() {
    return this.#size(BALL + RIM * Math.min(this.under, MOST_RIMS));
  }

  /** @param {number} time */
  #position(time) {
    return positionAt(this.panel.view, this.route, this.#along(Math.min(time, this.path.x.length - 1)));
  }

  /** The pixel of the run at a moment, or of the place where it last left the view. @param {number} time */
  head(time) {
    const { panel } = this;
    const exit = this.exits.findLast(({ row }) => row <= time + 1);
    const at = this.#position(time) ?? (exit && [exit.x, exit.y]);
    return at ? toPixels(panel, at[0], at[1]) : null;
  }

  /** The corners of each stretch in view. */
  pixels() {
    const { panel } = this;
    return stretches(panel.view, this.route).map((each) => each.map(({ x, y }) => toPixels(panel, x, y)));
  }

  /** The line, its iterates with the last one large, and the marks where it leaves the view. */
  traces() {
    const { x, y, loss, look } = this.path;
    const { view } = this.panel;
    const last = x.length - 1;
    const rows = inside(view, x[last], y[last]) ? [...this.rows, last] : this.rows;
    const { route } = this;
    // Between the iterates, an arch has nothing to read, so there its dots have the labels.
    const { hovertemplate } = look.line;
    const readable = {
      hoverinfo: undefined,
      customdata: rows.map((row) => loss[row]),
      text: rows.map(String),
    };
    const [ofLine, ofDots] =
      route === this.path
        ? [{ customdata: loss }, {}]
        : [
            { hoverinfo: "skip", hovertemplate: undefined },
            { ...readable, hovertemplate: byText(hovertemplate) },
          ];
    const line = trimmed({ ...look.line, x: route.x, y: route.y, ...ofLine }, view);
    const striped = this.striped ? this.#along(look.stripedRows) : 0;
    /** @type {Record<keyof typeof LAYERS, Json>} */
    const traces = {
      halo: { ...look.halo, x: line.x, y: line.y },
      line,
      stripes: trimmed({ ...look.stripes, x: route.x.slice(0, striped), y: route.y.slice(0, striped) }, view),
      dots: {
        ...look.dots,
        ...ofDots,
        x: rows.map((row) => x[row]),
        y: rows.map((row) => y[row]),
        marker: {
          ...look.dots.marker,
          size: rows.map((row) => (row === last ? this.headSize : this.#size(DOT))),
        },
      },
      exits: {
        ...look.exits,
        x: this.exits.map((exit) => exit.x),
        y: this.exits.map((exit) => exit.y),
        marker: { ...look.exits.marker, angle: this.exits.map((exit) => exit.angle) },
      },
    };
    return traces;
  }

  /** @param {number} time */
  outline(time) {
    const { panel } = this;
    const outline = new Path2D();
    for (const stretch of stretches(panel.view, this.route, this.#along(time)))
      traceStretch(outline, stretch, ({ x, y }) => toPixels(panel, x, y));
    return outline;
  }

  /** Where it ends under other seeds. @param {import("./sheet.js").Sheet} sheet */
  drawCloud(sheet) {
    const { panel } = this;
    const { data, look } = this.path;
    if (!data.spread) return;
    const [x, y] = [unpack(data.spread.x), unpack(data.spread.y)];
    const edged = { ...look, dots: { marker: look.cloud } };
    for (const [seed, across] of x.entries()) {
      if (inside(panel.view, across, y[seed]))
        sheet.mark(edged, toPixels(panel, across, y[seed]), look.cloud.size);
    }
  }

  /** @param {import("./sheet.js").Sheet} sheet @param {number} time */
  drawMarks(sheet, time) {
    const { panel } = this;
    const { x, y, look } = this.path;
    for (const row of this.rows) {
      if (row <= time) sheet.mark(look, toPixels(panel, x[row], y[row]), this.#size(DOT));
    }
    const ball = this.#position(time);
    if (ball) sheet.mark(look, toPixels(panel, ...ball), this.headSize);
    for (const exit of this.exits) {
      const at = toPixels(panel, exit.x, exit.y);
      if (exit.row <= time) sheet.arrow(look, at, exit.angle);
    }
  }
}

/**
 * As Plotly draws them, layer by layer, so that no halo or line hides another run's end.
 * @param {import("./sheet.js").Sheet} sheet @param {Trail[]} trails @param {number} time
 * @param {boolean} faint so only the lines and marks are drawn
 */
export function drawTrails(sheet, trails, time, faint) {
  const outlines = trails.map((trail) => trail.outline(time));
  const each = (/** @type {(trail: Trail, outline: Path2D) => unknown} */ draw) => {
    for (const [i, trail] of trails.entries()) sheet.within(trail.panel, () => draw(trail, outlines[i]));
  };
  if (!faint) each(({ path }, outline) => sheet.stroke(outline, path.look.halo.line));
  each(({ path }, outline) => sheet.stroke(outline, path.look.line.line));
  each((trail) => {
    const { stripes, stripedRows } = trail.path.look;
    if (trail.striped && !faint) sheet.stroke(trail.outline(Math.min(time, stripedRows - 1)), stripes.line);
  });
  each((trail) => trail.drawMarks(sheet, time));
}
