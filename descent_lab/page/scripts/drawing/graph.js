// What a graph has and a map has not: the height of its curve, and a run's tangent or parabola.

import { unpack } from "./arrays.js";
import { inside, stretches, toPixels } from "./geometry.js";
import { traceStretch } from "./trails.js";

const PARABOLA_CORNERS = 160;
const DASHES = "7px,4px";

/** Where the curve is at x, or else the nearest edge of the view. @param {Json} graph @param {View} view @param {number} x */
export function heightOn(graph, [, , bottom, top], x) {
  const [xs, ys] = [unpack(graph.x), unpack(graph.y)];
  const after = Math.max(
    xs.findIndex((each) => each >= x),
    1,
  );
  const share = (x - xs[after - 1]) / (xs[after] - xs[after - 1]);
  const height = ys[after - 1] + share * (ys[after] - ys[after - 1]);
  return Number.isNaN(height) ? top : Math.min(Math.max(height, bottom), top);
}

/** @param {Panel} panel @param {{x: Numbers, y: Numbers}} line */
function outlineOf(panel, line) {
  const outline = new Path2D();
  for (const stretch of stretches(panel.view, line))
    traceStretch(outline, stretch, ({ x, y }) => toPixels(panel, x, y));
  return outline;
}

/** Until Plotly has loaded. @param {import("./sheet.js").Sheet} sheet @param {Panel} panel @param {Json} graph @param {Json} line */
export function sketchGraph(sheet, panel, graph, line) {
  sheet.stroke(outlineOf(panel, { x: unpack(graph.x), y: unpack(graph.y) }), line);
}

/**
 * The tangent at a row of a run, or the parabola, for a run that uses one. Gives its label.
 * @param {import("./sheet.js").Sheet} sheet @param {import("./trails.js").Trail} trail @param {number} row @param {Json} graph
 * @returns {import("./labels.js").Label}
 */
export function drawLocalModel(sheet, { panel, path }, row, graph) {
  const { data, look } = path;
  const [slope, curvature] = [data.slope, data.curvature].map((each) => (each ? unpack(each)[row] : 0));
  const [left, right, bottom, top] = panel.view;
  // A tangent has the same length on the screen, however steep it is.
  const steepness = (slope * panel.height * (right - left)) / (panel.width * (top - bottom));
  const reach = (right - left) * (data.curvature ? 1 : graph.reach / Math.hypot(1, steepness));
  const offsets = Float64Array.from(
    { length: PARABOLA_CORNERS + 1 },
    (_, n) => reach * ((2 * n) / PARABOLA_CORNERS - 1),
  );
  const x = offsets.map((offset) => path.x[row] + offset);
  const y = offsets.map((offset) => path.y[row] + slope * offset + (curvature * offset ** 2) / 2);
  const outline = outlineOf(panel, { x, y });
  const line = { color: look.colour, width: look.curve.line.width, dash: DASHES };
  sheet.within(panel, () => {
    sheet.stroke(outline, { ...line, color: look.halo.line.color, width: line.width + 2 });
    sheet.stroke(outline, line);
  });
  const seen = [...x.keys()].filter((n) => inside(panel.view, x[n], y[n]));
  const places = seen.length
    ? [0, 0.999, 0.25, 0.75].map((share) => seen[Math.floor(share * seen.length)])
    : [];
  return {
    text: graph.words[data.curvature ? "parabola" : "tangent"],
    kind: "aside",
    colour: look.nameColour,
    points: places.map((n) => toPixels(panel, x[n], y[n])),
    radius: 0,
    panel,
  };
}
