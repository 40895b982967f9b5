// Every use of a part of Plotly that it does not promise to keep. The styles also rely on the class
// that it gives each trace, "trace" and its uid, to fade the runs.
// tests/delivery/test_private_parts.py notices when an upgrade breaks one.

/** @param {PlotElement} plot @returns {Json} */
function fullLayout(plot) {
  return /** @type {any} */ (plot)._fullLayout ?? {};
}

/** The traces, with their arrays unpacked and their defaults filled in. @param {PlotElement} plot @returns {Json[]} */
export function drawnTraces(plot) {
  return /** @type {any} */ (plot)._fullData ?? [];
}

/** Where the first axes lie in the plot, and the boxes of the labels around them. @param {PlotElement} plot */
export function axisLabels(plot) {
  const { xaxis, yaxis, font } = fullLayout(plot);
  if (!xaxis || !yaxis) return null;
  const boxes = (/** @type {string} */ labels) =>
    Array.from(plot.querySelectorAll(labels), (text) => text.getBoundingClientRect()).filter(
      (box) => box.width,
    );
  return {
    left: xaxis._offset,
    bottom: yaxis._offset + yaxis._length,
    fontSize: font.size,
    beside: boxes(".ytick text"),
    below: boxes(".xtick text"),
    hasTitleBeside: plot.querySelector(".ytitle") !== null,
    hasTitleBelow: plot.querySelector(".xtitle") !== null,
  };
}

/** The boxes of all the words that it has written, from its own corner. @param {PlotElement} plot */
export function textBoxes(plot) {
  const corner = plot.getBoundingClientRect();
  return Array.from(plot.querySelectorAll('[class$="tick"] text, .textpoint text'), (text) => {
    const { left, top, width, height } = text.getBoundingClientRect();
    return { left: left - corner.left, top: top - corner.top, width, height };
  }).filter((box) => box.width);
}

/**
 * While it animates, Plotly deletes each layer that holds no moved trace, unless it cannot find it.
 * @param {PlotElement} plot @param {boolean} findable
 */
export function setContoursFindable(plot, findable) {
  for (const layer of plot.querySelectorAll(".contourlayer")) layer.classList.toggle("mlayer", findable);
}

/** The 3D camera as it is now, even in the middle of a turn. @param {PlotElement} plot @returns {Json | undefined} */
export function liveCamera(plot) {
  return fullLayout(plot).scene?._scene?.getCamera();
}

/**
 * What takes a point of the 3D scene to the screen: a scale for each axis, and then three matrices.
 * @param {PlotElement} plot @returns {{scales: number[], matrices: number[][]} | undefined}
 */
export function projection(plot) {
  const scene = fullLayout(plot).scene?._scene;
  const camera = scene?.glplot?.cameraParams;
  return camera && { scales: scene.dataScale, matrices: [camera.model, camera.view, camera.projection] };
}
