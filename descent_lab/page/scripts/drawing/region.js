// A constraint on a map: the ground that it rules out, its minima, and grips by which to resize it.

import { add } from "../dom.js";
import { fromPixels, inside, keptInside, toPixels } from "./geometry.js";
import { Sheet, STAR } from "./sheet.js";
import { ARROWS, isPlainPress } from "./start.js";

export class RegionLayer {
  /** @type {HTMLButtonElement[]} */
  #grips = [];
  /** @type {Panel[]} */
  #panels = [];
  /** What is on the sheet. @type {unknown[]} */
  #basis = [];
  /** The pixel of each grip. @type {[number, number][]} */
  places = [];
  /** @type {Sheet | undefined} */
  #sheet;
  #layer;
  #page;

  /** @param {HTMLElement} layer @param {import("../page.js").Page} page */
  constructor(layer, page) {
    this.#layer = layer;
    this.#page = page;
  }

  /** @param {import("./plot.js").Plot} plot @param {Panel[]} panels */
  draw(plot, panels) {
    const { parts, theme, settled, lesson } = this.#page;
    const { region } = parts;
    const basis = [region, theme.name, JSON.stringify(panels), lesson.phase === "predict"];
    this.#panels = panels;
    if (settled || !region) this.#placeGrips(region);
    if (basis.every((item, i) => item === this.#basis[i]) || !(region || this.#sheet)) return;
    this.#basis = basis;
    this.#sheet ??= new Sheet(this.#layer, { still: true });
    plot.element.before(this.#sheet.canvas); // under the contours and the paths
    const sheet = this.#sheet;
    sheet.clear(plot.width, plot.height);
    for (const panel of region ? panels : []) sheet.within(panel, () => this.#paint(sheet, panel, region));
  }

  /** @param {Sheet} sheet @param {Panel} panel @param {Json} region */
  #paint(sheet, panel, { outline, stars, look }) {
    const { theme, paths, lesson } = this.#page;
    const { veil, line } = theme.paint(look);
    const edge = new Path2D();
    for (const [x, y] of outline) edge.lineTo(...toPixels(panel, x, y));
    const outside = new Path2D(edge);
    outside.rect(panel.left, panel.top, panel.width, panel.height);
    Object.assign(sheet.pen, { fillStyle: veil }).fill(outside, "evenodd");
    sheet.stroke(edge, line);
    if (lesson.phase === "predict") return; // the stars would give the answer away
    const star = { ...paths[0].look, outline: STAR, colour: line.color };
    for (const [places, size] of [
      [stars.lowest, "var(--star)"],
      [stars.local, "var(--small-star)"],
    ])
      for (const [x, y] of places) sheet.mark(star, toPixels(panel, x, y), 1.4 * Number(theme.paint(size)));
  }

  /** @param {Json | null} region */
  #placeGrips(region) {
    const [panel] = this.#panels;
    /** @type {[number, number][]} */
    const points = region?.grips ?? [];
    for (const spare of this.#grips.splice(points.length)) spare.remove();
    for (const [index, point] of points.entries()) {
      this.#grips[index] ??= this.#create(index);
      const words = region?.gripWords;
      Object.assign(this.#grips[index], {
        title: words,
        ariaLabel: words,
        hidden: !inside(panel.view, ...point),
      });
      this.#put(index, toPixels(panel, ...point));
    }
    this.places.length = points.length;
  }

  /** @param {number} index @param {[number, number]} place */
  #put(index, place) {
    this.places[index] = place;
    this.#grips[index].style.transform = `translate(${place[0]}px, ${place[1]}px)`;
  }

  /** @param {number} index */
  #create(index) {
    const grip = add(this.#layer, "button", "grip");
    grip.dataset.testid = "grip";
    const moveTo = (/** @type {number} */ across, /** @type {number} */ down) => {
      const place = keptInside(this.#panels[0], across, down, 1);
      this.#put(index, place);
      const point = fromPixels(this.#panels[0], ...place).join(";");
      this.#page.controls.send(`within.grip.${index}`, point, { replaces: true });
    };
    grip.addEventListener("pointerdown", (press) => {
      press.stopPropagation(); // or its release would move the start
      if (!isPlainPress(press)) return;
      const [across, down] = this.places[index];
      grip.setPointerCapture(press.pointerId);
      grip.onpointermove = (move) =>
        moveTo(across + move.clientX - press.clientX, down + move.clientY - press.clientY);
      grip.onlostpointercapture = () => (grip.onpointermove = null);
    });
    grip.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(ARROWS, event.key)) return;
      event.preventDefault();
      const [across, down] = this.places[index].map((at, axis) => at + 8 * ARROWS[event.key][axis]);
      moveTo(across, down);
    });
    return grip;
  }
}
