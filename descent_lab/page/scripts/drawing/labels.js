// The words on a picture. One that finds no room is left out, and never laid over another.

import { add, setText } from "../dom.js";
import { bestPlace } from "./placing.js";

const LINE_HEIGHT = 1.2;
const MATHS = '"Descent Maths", serif';
const WEIGHTS = { run: "700", start: "700", place: "600", aside: "400", remark: "400", axis: "italic 700" };

/**
 * @typedef {object} Label
 * @property {string} text
 * @property {keyof typeof WEIGHTS} kind
 * @property {[number, number][]} points in px; it goes beside one of them
 * @property {number} radius of what it names
 * @property {import("./placing.js").Box} panel
 * @property {string} [colour]
 */

/**
 * A thin line to a label that found room only far from what it names.
 * @param {HTMLElement} leader @param {Label} label @param {ReturnType<typeof bestPlace>} place
 */
function lead(leader, { radius, colour, kind }, place) {
  const hidden = !place?.isFar || kind === "axis" || !radius;
  if (leader.hidden !== hidden) leader.hidden = hidden;
  if (hidden) return;
  const { left, top, width, height } = place.box;
  const [x, y] = place.point;
  const [across, down] = [Math.min(Math.max(x, left), left + width) - x, (y < top ? top : top + height) - y];
  Object.assign(leader.style, {
    width: `${Math.max(Math.hypot(across, down) - radius, 0)}px`,
    transform: `translate(${x}px, ${y}px) rotate(${Math.atan2(down, across)}rad) translateX(${radius}px)`,
    color: colour ?? "",
  });
}

export class Labels {
  /** @type {{element: HTMLElement, leader: HTMLElement, font?: string, choice?: number}[]} */
  #shown = [];
  #ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  #holder;
  #theme;

  /** @param {HTMLElement} layer @param {import("./theme.js").Theme} theme */
  constructor(layer, theme) {
    this.#holder = add(layer, "div", "labels");
    this.#holder.ariaHidden = "true"; // the stage's description says it all
    this.#theme = theme;
  }

  /**
   * @param {Label[]} labels the first have the first choice
   * @param {import("./placing.js").Box[]} marks that none may cover
   * @param {import("./placing.js").Traffic} traffic @param {boolean} isMoving
   */
  place(labels, marks, traffic, isMoving) {
    const taken = [...marks];
    const landmarks = labels.flatMap(({ kind, radius, points }) => (radius && kind !== "run" ? points : []));
    for (const { element, leader } of this.#shown.splice(labels.length))
      for (const spare of [element, leader]) spare.remove();
    for (const [index, label] of labels.entries()) {
      this.#shown[index] ??= {
        leader: add(this.#holder, "span", "leader"),
        element: add(this.#holder, "span", "label"),
      };
      const shown = this.#shown[index];
      const { element } = shown;
      const size = Number(this.#theme.paint(label.kind === "remark" ? "var(--curve-type)" : "var(--label)"));
      const font = `${WEIGHTS[label.kind]} ${size}px / ${LINE_HEIGHT} ${label.kind === "axis" ? MATHS : this.#theme.paint("var(--font)")}`;
      this.#ruler.font = font;
      const room = { width: this.#ruler.measureText(label.text).width, height: LINE_HEIGHT * size };
      const best = bestPlace(room, label, { taken, traffic, landmarks }, isMoving ? shown.choice : undefined);
      shown.choice = best?.choice;
      if (element.hidden !== !best) element.hidden = !best;
      lead(shown.leader, label, best);
      if (!best) continue;
      taken.push(best.box);
      setText(element, label.text);
      if (shown.font !== font) element.style.font = shown.font = font;
      element.style.color = label.colour ?? "";
      element.style.transform = `translate(${Math.round(best.box.left)}px, ${Math.round(best.box.top)}px)`;
    }
  }
}
