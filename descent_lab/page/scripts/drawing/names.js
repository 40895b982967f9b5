// What is written on a contour map: the start, each run at its head, the minima and the axes.

import { inside, toPixels } from "./geometry.js";
import { Labels } from "./labels.js";
import { boxAround, Traffic } from "./placing.js";

const RING = 2; // px by which the start's ring is wider than a star

export class Names {
  /** Plotly's own words, such as the numbers of the axes. @type {import("./placing.js").Box[]} */
  plotlys = [];
  /** @type {Traffic | undefined} */
  #traffic;
  #labels;
  #page;

  /** @param {HTMLElement} layer @param {import("../page.js").Page} page */
  constructor(layer, page) {
    this.#labels = new Labels(layer, page.theme);
    this.#page = page;
  }

  /** The paths, or their panels, have changed. */
  forget() {
    this.#traffic = undefined;
  }

  /** @param {import("./contour.js").ContourView} view @param {number} time */
  place({ panels, trails, handles, split, plot, region, modelLabels }, time) {
    const { parts, theme, player, lesson } = this.#page;
    if (!this.#traffic) {
      this.#traffic = new Traffic(plot);
      for (const trail of trails) for (const corners of trail.pixels()) this.#traffic.add(corners);
    }
    const [first, last] = [panels[0], panels[panels.length - 1]];
    const seen = (/** @type {Panel} */ panel, /** @type {[number, number][]} */ places) =>
      places.filter((place) => inside(panel.view, ...place)).map((place) => toPixels(panel, ...place));
    const star = Number(theme.paint("var(--star)")) / 2;
    const line = Number(theme.paint("var(--label)"));

    const runs = trails.map((trail) => {
      const { panel, path } = trail;
      /** @type {[number, number] | null} */
      const point = split ? [panel.left + panel.width / 2, panel.top] : time > 0 ? trail.head(time) : null;
      const { name: text, nameColour: colour } = path.look;
      return { text, colour, kind: "run", points: point ? [point] : [], radius: trail.headSize / 2, panel };
    });
    const start = {
      text: handles.words,
      kind: "start",
      points: seen(first, [handles.point]),
      radius: star + RING,
      panel: first,
    };
    const names = (parts.region ?? parts.ground).names.filter(
      (/** @type {Json} */ { isAnAnswer }) => !(isAnAnswer && lesson.phase === "predict"),
    );
    const places = names.map((/** @type {Json} */ { text, places, isMinimum, isCrowd }) => ({
      text,
      kind: isMinimum ? "place" : "aside",
      points: seen(first, places),
      radius: isCrowd ? 0 : star,
      panel: first,
    }));
    const corners = [
      { panel: last, points: [[last.left + last.width - line, last.top + last.height - line]] },
      { panel: first, points: [[first.left + line / 2, first.top + line]] },
    ];
    const axes = corners.map((corner, i) => ({
      ...corner,
      text: parts.ground.axes[i],
      kind: "axis",
      radius: 0,
    }));

    const marks = panels.flatMap((panel) => [
      ...seen(panel, [handles.point]).map((point) => boxAround(point, star + RING)),
      ...seen(
        panel,
        names.flatMap((/** @type {Json} */ name) => (name.isCrowd ? [] : name.places)),
      ).map((point) => boxAround(point, 0.8 * star)),
    ]);
    marks.push(...region.places.map((point) => boxAround(point, star)));
    for (const trail of trails) {
      const head = trail.head(time);
      if (head) marks.push(boxAround(head, trail.headSize / 2));
    }
    const labels = [...(split ? [...runs, start] : [start, ...runs]), ...places, ...modelLabels, ...axes];
    this.#labels.place(labels, [...this.plotlys, ...marks], this.#traffic, player.playing);
  }
}
