// Where a label goes: beside what it names, inside its panel, and clear of everything else.

const CELL = 8; // px; paths are kept track of this coarsely
const MOST_SEGMENTS = 2000; // of a path that count; by then it has covered what it will cover
const GAP = 3; // px around a label
const TRAFFIC = 1.5; // the cost of covering a cell of a path; a line's distance costs 4
const FAR = 1.5; // lines from its point, past which a label could be taken for another's
const MISTAKABLE = 20; // the cost of lying nearer to something else that has a name
const STAYING_BONUS = 6; // for its last place, so that it does not flicker between two good ones
// Its places beside a point: the side, and how many lines up or down. The earlier are the better.
const BESIDE = [0, -0.8, 0.8, -1.1, 1.1, -1.9, 1.9, -2.2, 2.2, -3.3, 3.3, -4.4, 4.4].flatMap((lines) =>
  (Math.abs(lines) < 1 ? [1, -1] : [0, 1, -1]).map((side) => ({ side, lines })),
);

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** @param {[number, number]} centre @param {number} radius @returns {Box} */
export function boxAround([across, down], radius) {
  return { left: across - radius, top: down - radius, width: 2 * radius, height: 2 * radius };
}

/** @param {Box} a @param {Box} b */
function overlap(a, b) {
  const across = a.left < b.left + b.width + GAP && b.left < a.left + a.width + GAP;
  return across && a.top < b.top + b.height && b.top < a.top + a.height;
}

/** @param {Box} box @param {Box} panel */
function within(box, panel) {
  const across = box.left >= panel.left + GAP && box.left + box.width <= panel.left + panel.width - GAP;
  return across && box.top >= panel.top && box.top + box.height <= panel.top + panel.height;
}

/** @param {Box} box @param {[number, number]} point */
function distance({ left, top, width, height }, [across, down]) {
  return Math.hypot(
    Math.max(left - across, across - left - width, 0),
    Math.max(top - down, down - top - height, 0),
  );
}

/** The cells of a stage that paths run through. A label avoids them where it can. */
export class Traffic {
  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    this.columns = Math.ceil(width / CELL) + 1;
    this.cells = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
  }

  /** @param {[number, number][]} corners in px, on the stage */
  add(corners) {
    for (let i = 1; i < Math.min(corners.length, MOST_SEGMENTS); i++) {
      const [[x, y], [nextX, nextY]] = [corners[i - 1], corners[i]];
      const count = Math.min(Math.ceil(Math.hypot(nextX - x, nextY - y) / CELL), this.columns);
      for (let n = 1; n <= count; n++) {
        const [across, down] = [x + ((nextX - x) * n) / count, y + ((nextY - y) * n) / count];
        this.cells[Math.floor(down / CELL) * this.columns + Math.floor(across / CELL)] = 1;
      }
    }
  }

  /** How many of them a box covers. @param {Box} box */
  under({ left, top, width, height }) {
    let count = 0;
    for (let row = Math.floor(top / CELL); row < (top + height) / CELL; row++) {
      for (let column = Math.floor(left / CELL); column < (left + width) / CELL; column++)
        count += this.cells[row * this.columns + column] ?? 0;
    }
    return count;
  }
}

/**
 * The best free place, if there is any.
 * @param {{width: number, height: number}} size of the label
 * @param {{points: [number, number][], radius: number, panel: Box}} named any one of its points will do
 * @param {{taken: Box[], traffic: Traffic, landmarks: [number, number][]}} surroundings
 * @param {number} [last] the choice that it had before
 */
export function bestPlace({ width, height }, { points, radius, panel }, { taken, traffic, landmarks }, last) {
  let best;
  for (const [which, [across, down]] of points.entries()) {
    const neighbours = taken.filter((box) => overlap(box, boxAround([across, down], 2 * height))).length;
    for (const [rank, { side, lines }] of BESIDE.entries()) {
      const choice = which * BESIDE.length + rank;
      let cost =
        4 * Math.abs(lines) ** 2 + rank / 10 + 3 * neighbours - (choice === last ? STAYING_BONUS : 0);
      if (best && cost >= best.cost) continue;
      const reach = (Math.abs(lines) < 0.5 ? radius : 0.6 * radius) + 2 * GAP + width / 2;
      const box = {
        left: across + side * reach - width / 2,
        top: down + (lines - 0.5) * height,
        width,
        height,
      };
      if (!within(box, panel) || taken.some((other) => overlap(box, other))) continue;
      const own = distance(box, [across, down]);
      const isMistakable = radius > 0 && landmarks.some((other) => distance(box, other) < own - GAP);
      cost += TRAFFIC * traffic.under(box) + (isMistakable ? MISTAKABLE : 0);
      if (!best || cost < best.cost)
        best = { box, cost, choice, point: [across, down], isFar: isMistakable || Math.abs(lines) > FAR };
    }
  }
  return best;
}
