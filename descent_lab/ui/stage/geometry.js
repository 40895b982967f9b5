// Where things fall on the screen.

const GAP = { across: 20, down: 26 }; // between panels; each has its title above it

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

/** With no more digits than a pixel of the panel can tell apart. @param {Panel} panel @param {number} value */
export function rounded({ view, width }, value) {
  const digits = -Math.floor(Math.log10((view[1] - view[0]) / width));
  return Number(value.toFixed(Math.min(Math.max(digits, 0), 20)));
}

/** @param {View} view @param {number} x @param {number} y */
export function inside(view, x, y) {
  return x >= view[0] && x <= view[1] && y >= view[2] && y <= view[3];
}

/**
 * The ends of the part of a segment that is in view, if any.
 * @param {View} view @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1
 * @returns {[number, number, number, number] | null}
 */
export function clip(view, x0, y0, x1, y1) {
  let [enter, leave] = [0, 1];
  const [dx, dy] = [x1 - x0, y1 - y0];
  for (const [speed, room] of [
    [-dx, x0 - view[0]],
    [dx, view[1] - x0],
    [-dy, y0 - view[2]],
    [dy, view[3] - y0],
  ]) {
    if (speed < 0) enter = Math.max(enter, room / speed);
    else if (speed > 0) leave = Math.min(leave, room / speed);
    else if (room < 0) return null;
  }
  return enter > leave ? null : [x0 + enter * dx, y0 + enter * dy, x0 + leave * dx, y0 + leave * dy];
}

/** Rows whose steps are long enough on screen to be seen as steps. @param {Panel} panel @param {Path} path */
export function distinctRows(panel, { x, y }) {
  const shortest = (6 * (panel.view[1] - panel.view[0])) / panel.width;
  const rows = [];
  for (let row = 1; row < x.length - 1 && rows.length < 120; row++) {
    const step = Math.hypot(x[row] - x[row - 1], y[row] - y[row - 1]);
    if (step >= shortest && inside(panel.view, x[row], y[row])) rows.push(row);
  }
  return rows;
}

/** The first few places where a path leaves the view, and its heading there. @param {Panel} panel @param {Path} path */
export function exits({ view, width }, { x, y }) {
  const inset = (2 * (view[1] - view[0])) / width;
  const found = [];
  for (let row = 1; row < x.length && found.length < 4; row++) {
    if (inside(view, x[row], y[row]) || !inside(view, x[row - 1], y[row - 1])) continue;
    const [, , edgeX, edgeY] = clip(view, x[row - 1], y[row - 1], x[row], y[row]) ?? [];
    if (edgeX === undefined || edgeY === undefined) continue;
    const heading = Math.atan2(x[row] - x[row - 1], y[row] - y[row - 1]);
    found.push({
      row,
      x: edgeX - inset * Math.sin(heading),
      y: edgeY - inset * Math.cos(heading),
      angle: (heading * 180) / Math.PI,
    });
  }
  return found;
}
