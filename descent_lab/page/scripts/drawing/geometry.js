// Where things fall on the screen.

import { between } from "./arrays.js";

const GAP = { across: 6, down: 6 }; // px between panels
const SHORTEST_STEP = 6; // px
const EXIT_INSET = 2; // px
const UNSEEN = 1e-4; // of the view's size: an error that is well under a pixel

/**
 * Equal panels, in the grid that shows `view` largest, each widened to keep both axes to one scale.
 * @param {number} count @param {Omit<Panel, "view">} area @param {View} view
 * @param {boolean} letterbox shrinks the panel to the view, in place of widening the view
 * @returns {Panel[]}
 */
export function arrange(count, area, view, letterbox) {
  const [left, right, bottom, top] = view;
  const grids = Array.from({ length: count }, (_, index) => {
    const columns = count - index;
    const rows = Math.ceil(count / columns);
    const width = (area.width - GAP.across * (columns - 1)) / columns;
    const height = (area.height - GAP.down * (rows - 1)) / rows;
    const scale = Math.min(width / (right - left), height / (top - bottom));
    // One row is what "side by side" promises, so another grid has to be clearly better.
    return { columns, width, height, scale, merit: scale * (rows === 1 ? 1.25 : 1) };
  });
  const { columns, width, height, scale } = grids.reduce((a, b) => (b.merit > a.merit ? b : a));
  if (letterbox) {
    const size = { width: scale * (right - left), height: scale * (top - bottom) };
    return [
      {
        left: area.left + (width - size.width) / 2,
        top: area.top + (height - size.height) / 2,
        ...size,
        view: [...view],
      },
    ];
  }
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  const [dx, dy] = [width / scale / 2, height / scale / 2];
  return Array.from({ length: count }, (_, index) => ({
    left: area.left + (index % columns) * (width + GAP.across),
    top: area.top + Math.floor(index / columns) * (height + GAP.down),
    width,
    height,
    view: [x - dx, x + dx, y - dy, y + dy],
  }));
}

/** The same for graphs, which are stretched to fit. @param {number} count @param {Omit<Panel, "view">} area @param {View} view @returns {Panel[]} */
export function arrangeGraphs(count, area, view) {
  return arrange(count, area, [0, 1, 0, 1], false).map((panel) => ({ ...panel, view: [...view] }));
}

/** @param {{width: number, height: number}} size @param {Json} margin @param {View} view @returns {Panel} */
export function marginPanel({ width, height }, { l, r, t, b }, view) {
  return { left: l, top: t, width: width - l - r, height: height - t - b, view };
}

/** @param {Panel} panel @param {number} x @param {number} y @returns {[number, number]} */
export function toPixels({ left, top, width, height, view }, x, y) {
  return [
    left + ((x - view[0]) / (view[1] - view[0])) * width,
    top + ((view[3] - y) / (view[3] - view[2])) * height,
  ];
}

/** @param {Panel} panel @param {number} across @param {number} down @returns {[number, number]} */
export function fromPixels({ left, top, width, height, view }, across, down) {
  return [
    view[0] + ((across - left) / width) * (view[1] - view[0]),
    view[3] - ((down - top) / height) * (view[3] - view[2]),
  ];
}

/** What a pixel measures, across and up. @param {Panel} panel */
function pixelSize({ view, width, height }) {
  return [(view[1] - view[0]) / width, (view[3] - view[2]) / height];
}

/** With no more digits than a pixel can tell apart. @param {Panel} panel @param {number} value @param {number} axis */
export function rounded(panel, value, axis) {
  const digits = -Math.floor(Math.log10(pixelSize(panel)[axis]));
  return Number(value.toFixed(Math.min(Math.max(digits, 0), 40)));
}

/**
 * The nearest pixel that is at least `inset` px inside the panel.
 * @param {Panel} panel @param {number} across @param {number} down @param {number} inset
 * @returns {[number, number]}
 */
export function keptInside({ left, top, width, height }, across, down, inset) {
  return [
    Math.min(Math.max(across, left + inset), left + width - inset),
    Math.min(Math.max(down, top + inset), top + height - inset),
  ];
}

/** @param {View} view @param {number} x @param {number} y */
export function inside(view, x, y) {
  return x >= view[0] && x <= view[1] && y >= view[2] && y <= view[3];
}

/**
 * The ends of the part of a segment that is in view, if any. A segment whose ends are both so far
 * off that rounding decides where it crosses the view has no such part.
 * @param {View} view @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1
 * @returns {[number, number, number, number] | null}
 */
export function clip(view, x0, y0, x1, y1) {
  if (inside(view, x0, y0) && inside(view, x1, y1)) return [x0, y0, x1, y1];
  const [left, right, bottom, top] = view;
  if (Math.max(x0, x1) < left || Math.min(x0, x1) > right) return null;
  if (Math.max(y0, y1) < bottom || Math.min(y0, y1) > top) return null;
  if (Math.abs(x1 - x0) / (right - left) >= Math.abs(y1 - y0) / (top - bottom))
    return clipShallow(view, x0, y0, x1, y1);
  const swapped = clipShallow([bottom, top, left, right], y0, x0, y1, x1);
  return swapped && [swapped[1], swapped[0], swapped[3], swapped[2]];
}

/**
 * As `clip`, for a segment that runs more across the view than up it. It is measured from its nearer
 * end, since a share of its whole length cannot tell the edges of the view apart when that is 1e20.
 * @param {View} view @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1
 * @returns {[number, number, number, number] | null}
 */
function clipShallow([left, right, bottom, top], x0, y0, x1, y1) {
  const [nearX, nearY] = Math.abs(x0 - left) <= Math.abs(x1 - left) ? [x0, y0] : [x1, y1];
  const slope = (y1 - y0) / (x1 - x0);
  if (!Number.isFinite(slope) || Number.EPSILON * Math.abs(nearY) > UNSEEN * (top - bottom)) return null;

  let from = Math.max(Math.min(x0, x1), left);
  let to = Math.min(Math.max(x0, x1), right);
  if (slope) {
    const crossings = [bottom, top].map((y) => nearX + (y - nearY) / slope);
    from = Math.max(from, Math.min(...crossings));
    to = Math.min(to, Math.max(...crossings));
  }
  if (from > to) return null;
  const [first, last] = x0 < x1 ? [from, to] : [to, from];
  return [first, nearY + (first - nearX) * slope, last, nearY + (last - nearX) * slope];
}

/**
 * The stretches of a path that lie in view, up to a moment of playback. Each corner has its time,
 * which is its row unless the view's edge or that moment cut a step short.
 * @param {View} view @param {{x: Numbers, y: Numbers}} path @param {number} until
 * @returns {{x: number, y: number, time: number}[][]}
 */
export function stretches(view, { x, y }, until = Number.POSITIVE_INFINITY) {
  /** @type {ReturnType<typeof stretches>} */
  const found = [];
  let stretch = inside(view, x[0], y[0]) ? [{ x: x[0], y: y[0], time: 0 }] : null;
  if (stretch) found.push(stretch);
  for (let row = 0; row < Math.min(until, x.length - 1); row++) {
    const end = Math.min(row + 1, until);
    const endsInside = end === row + 1 && inside(view, x[end], y[end]);
    if (stretch && endsInside) {
      stretch.push({ x: x[end], y: y[end], time: end });
      continue;
    }
    let part = clip(view, x[row], y[row], x[row + 1], y[row + 1]);
    if (part && end < row + 1) part = clip(view, x[row], y[row], between(x, end), between(y, end));
    if (part) {
      const length = Math.hypot(x[row + 1] - x[row], y[row + 1] - y[row]);
      const [from, to] = [part.slice(0, 2), part.slice(2)].map(([u, v]) => {
        const share = length ? Math.hypot(u - x[row], v - y[row]) / length : 0;
        return { x: u, y: v, time: row + share };
      });
      if (!stretch) {
        stretch = [from];
        found.push(stretch);
      }
      stretch.push(endsInside ? { ...to, time: end } : to);
    }
    if (!endsInside) stretch = null;
  }
  return found;
}

/**
 * Where a run is at a moment of playback, if that is in view.
 * @param {View} view @param {{x: Numbers, y: Numbers}} path @param {number} time @returns {[number, number] | null}
 */
export function positionAt(view, { x, y }, time) {
  const [across, up, row] = [between(x, time), between(y, time), Math.floor(time)];
  const midStep = time > row && row < x.length - 1;
  if (midStep && !clip(view, x[row], y[row], x[row + 1], y[row + 1])) return null;
  return inside(view, across, up) ? [across, up] : null;
}

/** Rows whose steps are long enough on screen to be seen as steps. @param {Panel} panel @param {Path} path */
export function distinctRows(panel, { x, y }) {
  const [across, up] = pixelSize(panel);
  const rows = [];
  for (let row = 1; row < x.length - 1 && rows.length < 120; row++) {
    const step = Math.hypot((x[row] - x[row - 1]) / across, (y[row] - y[row - 1]) / up);
    if (step >= SHORTEST_STEP && inside(panel.view, x[row], y[row])) rows.push(row);
  }
  return rows;
}

/** The first few places where a path leaves the view, and its heading there. @param {Panel} panel @param {Path} path */
export function exits(panel, { x, y }) {
  const [{ view }, [across, up]] = [panel, pixelSize(panel)];
  const found = [];
  for (let row = 1; row < x.length && found.length < 4; row++) {
    if (inside(view, x[row], y[row]) || !inside(view, x[row - 1], y[row - 1])) continue;
    const [, , edgeX, edgeY] = clip(view, x[row - 1], y[row - 1], x[row], y[row]) ?? [];
    if (edgeX === undefined || edgeY === undefined) continue;
    const heading = Math.atan2((x[row] - x[row - 1]) / across, (y[row] - y[row - 1]) / up);
    found.push({
      row,
      x: edgeX - EXIT_INSET * across * Math.sin(heading),
      y: edgeY - EXIT_INSET * up * Math.cos(heading),
      angle: (heading * 180) / Math.PI,
    });
  }
  return found;
}
