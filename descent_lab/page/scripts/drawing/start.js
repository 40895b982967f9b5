// The start point: a handle in each panel to drag, and a click or tap anywhere to move it.

import { stored } from "../controls/files.js";
import { add } from "../dom.js";
import { fromPixels, inside, toPixels } from "./geometry.js";

const SLIP = 6; // px that a click may wander before it counts as a pan
/** @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const MOVED = "descent-lab-start-moved"; // in this browser, ever
let hasBeenMoved = Boolean(stored((storage) => storage.getItem(MOVED)));

/** Not a right click, which on a Mac may be a left one with Control. @param {PointerEvent} press */
export function isPlainPress(press) {
  return press.isPrimary && press.button === 0 && !press.ctrlKey;
}

export class StartHandles {
  /** @type {Panel[]} */
  #panels = [];
  /** @type {HTMLButtonElement[]} */
  #handles = [];
  /** @type {[number, number]} */
  point = [0, 0];
  /** With many parameters there is no one start for a point of the plane. */
  fixed = false;
  /** Whether a press on a handle picks what lies under the pointer, as it does anywhere else. */
  seeThrough = false;
  #layer;
  #startAt;
  #moved;
  #readable;

  /**
   * @param {HTMLElement} layer
   * @param {(panel: Panel, across: number, down: number) => [number, number]} startAt the start that a pixel stands for
   * @param {(point: [number, number]) => void} moved
   * @param {(panel: Panel, across: number, down: number) => boolean} readable whether a point there has a label
   */
  constructor(layer, startAt, moved, readable) {
    this.#layer = layer;
    this.#startAt = startAt;
    this.#moved = moved;
    this.#readable = readable;
    layer.addEventListener("pointerdown", (event) => this.#press(event));
  }

  /** Its name on the picture, which is a hint until it has been followed. */
  get words() {
    const { start = "", startHint = "" } = this.#stage.dataset;
    return hasBeenMoved || this.fixed || this.#stage.closest("[data-offline]") ? start : startHint;
  }

  get #stage() {
    return /** @type {HTMLElement} */ (this.#layer.closest(".stage"));
  }

  /** @param {Panel[]} panels @param {[number, number]} [point] */
  place(panels, point = this.point) {
    this.#panels = panels;
    this.point = point;
    for (const spare of this.#handles.splice(panels.length)) spare.remove();
    for (const [index, panel] of panels.entries()) {
      this.#handles[index] ??= this.#create(index);
      const [across, down] = toPixels(panel, ...point);
      const help = this.#stage.dataset.startHelp ?? "";
      if (this.#handles[index].title !== help)
        Object.assign(this.#handles[index], { ariaLabel: help, title: help });
      this.#handles[index].disabled = this.fixed;
      this.#handles[index].hidden = !inside(panel.view, ...point);
      this.#handles[index].style.transform = `translate(${across}px, ${down}px)`;
    }
  }

  /** @param {number} index */
  #create(index) {
    const handle = add(this.#layer, "button", "start");
    handle.tabIndex = index ? -1 : 0;
    if (!index) handle.dataset.testid = "start";
    handle.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(ARROWS, event.key)) return;
      event.preventDefault();
      const panel = this.#panels[index];
      const [across, down] = toPixels(panel, ...this.point);
      const [dx, dy] = ARROWS[event.key].map((unit) => unit * (event.shiftKey ? 25 : 5));
      this.#moveTo(panel, across + dx, down + dy);
    });
    return handle;
  }

  /** @param {PointerEvent} press */
  #press(press) {
    if (this.fixed || !isPlainPress(press)) return;
    const box = this.#layer.getBoundingClientRect();
    const [across, down] = [press.clientX - box.left, press.clientY - box.top];
    const held = this.#handles.findIndex((handle) => press.composedPath().includes(handle));
    const panel =
      this.#panels[held] ?? this.#panels.find((p) => inside(p.view, ...fromPixels(p, across, down)));
    if (!panel) return;
    // A finger cannot hover, so a tap is its only way to read a point.
    if (held < 0 && press.pointerType === "touch" && this.#readable(panel, across, down)) return;

    // A handle that is held off its centre keeps that offset, so that it does not jump.
    const keepsOffset = held >= 0 && !this.seeThrough;
    const grip = keepsOffset ? toPixels(panel, ...this.point) : [across, down];
    const done = new AbortController();
    const options = { signal: done.signal, capture: true };
    let [dx, dy] = [0, 0];
    /** @param {PointerEvent} event */
    const follow = ({ clientX, clientY }) => {
      if (dx === clientX - press.clientX && dy === clientY - press.clientY) return;
      [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
      if (held >= 0) this.#moveTo(panel, grip[0] + dx, grip[1] + dy);
      else if (Math.hypot(dx, dy) > SLIP) done.abort();
    };
    /** @param {PointerEvent} event */
    const release = (event) => {
      if (!keepsOffset) this.#moveTo(panel, event.clientX - box.left, event.clientY - box.top);
      done.abort();
    };
    // The first comes without waiting for the next frame, in the browsers that have it.
    for (const type of ["pointerrawupdate", "pointermove"])
      addEventListener(type, (event) => follow(/** @type {PointerEvent} */ (event)), options);
    addEventListener("pointerup", release, options);
    for (const type of ["pointercancel", "pointerdown"]) addEventListener(type, () => done.abort(), options);
  }

  /** @param {Panel} panel @param {number} across @param {number} down */
  #moveTo(panel, across, down) {
    this.place(this.#panels, this.#startAt(panel, across, down));
    if (!hasBeenMoved) stored((storage) => storage.setItem(MOVED, "1"));
    hasBeenMoved = true;
    this.#moved(this.point);
  }
}
