// Contour lines of a small patch of ground, for the close-up, which Plotly is too slow to follow.

// Once round a cell.
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
  [0, 0],
];

/**
 * The patch at a finer grid: W P Wᵀ.
 * @param {Numbers} patch count × count @param {Numbers} weights fine × count @param {number} count
 */
export function refine(patch, weights, count) {
  const fine = weights.length / count;
  const rows = new Float64Array(count * fine);
  const grid = new Float64Array(fine * fine);
  for (let k = 0; k < count; k++) {
    for (let i = 0; i < fine; i++) {
      for (let l = 0; l < count; l++) rows[k * fine + i] += patch[k * count + l] * weights[i * count + l];
      for (let j = 0; j < fine; j++) grid[j * fine + i] += weights[j * count + k] * rows[k * fine + i];
    }
  }
  return grid;
}

/** @typedef {(u: number, v: number) => [number, number]} Placer from shares of the patch to pixels */

/** @param {CanvasPath} pen @param {Float64Array} grid @param {number} level @param {Placer} place */
export function traceLevel(pen, grid, level, place) {
  march(grid, level, (count, u, v) => pen[count % 2 ? "lineTo" : "moveTo"](...place(u, v)), false);
}

/** The ground above 0, as a polygon in each cell. @param {CanvasPath} pen @param {Float64Array} grid @param {Placer} place */
export function traceRegion(pen, grid, place) {
  march(grid, 0, (count, u, v) => pen[count ? "lineTo" : "moveTo"](...place(u, v)), true);
}

/**
 * Marching squares: goes round each cell, and visits the points at which it crosses the level.
 * @param {Float64Array} grid @param {number} level
 * @param {(count: number, u: number, v: number) => void} visit with the count of that cell's earlier points
 * @param {boolean} withCorners those above the level are visited too
 */
function march(grid, level, visit, withCorners) {
  const size = Math.sqrt(grid.length);
  for (let j = 0; j < size - 1; j++) {
    for (let i = 0; i < size - 1; i++) {
      let count = 0;
      for (let edge = 0; edge < 4; edge++) {
        const [a, b] = [CORNERS[edge], CORNERS[edge + 1]];
        const from = grid[(j + a[1]) * size + i + a[0]] - level;
        const to = grid[(j + b[1]) * size + i + b[0]] - level;
        if (withCorners && from >= 0) visit(count++, (i + a[0]) / (size - 1), (j + a[1]) / (size - 1));
        if (from < 0 === to < 0) continue;
        const share = from / (from - to);
        const [u, v] = [i + a[0] + share * (b[0] - a[0]), j + a[1] + share * (b[1] - a[1])];
        visit(count++, u / (size - 1), v / (size - 1));
      }
    }
  }
}
