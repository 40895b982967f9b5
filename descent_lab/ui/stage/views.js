// Which view a mode gets. All but the contour are fetched when they are first wanted.

import { ContourView } from "./contour.js";
import { add, find } from "./dom.js";

/** @typedef {new (layer: HTMLElement, page: import("./page.js").Page) => StageView} ViewClass */

/** @type {Record<string, () => Promise<ViewClass>>} */
const SOURCES = {
  "3d": async () => (await import("./solid.js")).SolidView,
  step: async () => (await import("./anatomy.js")).AnatomyView,
  rates: async () => (await import("./rates.js")).RatesView,
  basins: async () => (await import("./basins.js")).BasinsView,
  lottery: async () => (await import("./growing.js")).GrowingView,
};
/** @type {Record<string, ViewClass>} */
const loaded = {};

/** Something to wait for, unless the mode's view is at hand. @param {string} mode */
export function loadView(mode) {
  if (loaded[mode] || !SOURCES[mode]) return null;
  return SOURCES[mode]().then((view) => {
    loaded[mode] = view;
  });
}

function hasWebGL() {
  const context = document.createElement("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

/** @param {import("./page.js").Page} page */
export function openView(page) {
  const stage = find(page.root, ".stage");
  const flat = page.facts.mode === "3d" && !hasWebGL();
  if (flat) page.notices.show([stage.dataset.noWebgl ?? ""]);
  stage.replaceChildren();
  return new ((!flat && loaded[page.facts.mode]) || ContourView)(add(stage, "div", "layer"), page);
}
