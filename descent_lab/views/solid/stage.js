// The surface in 3D, with the paths on it and a ball on each.

import { find } from "../../page/scripts/dom.js";
import { ContourView } from "../../page/scripts/drawing/contour.js";
import { watchPinch } from "../../page/scripts/drawing/pinch.js";
import { Plot } from "../../page/scripts/drawing/plot.js";
import { liveCamera, projection } from "../../page/scripts/drawing/plotly_private.js";
import { isPlainPress } from "../../page/scripts/drawing/start.js";
import { Overlay, raised } from "./overlay.js";

const SLIP = 5; // px that a click may wander before it counts as a turn
const WHEEL = -1; // counts as a pointer that is down,
const WHEEL_REST = 300; // until it has been still for this many ms

function hasWebGL() {
  const context = document.createElement("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

/** The words that badge.html holds. @param {import("../../page/scripts/page.js").Page} page */
function wordsOf(page) {
  return find(page.root, "[data-no-webgl]").dataset;
}

export default class SolidView {
  /** @param {import("../../page/scripts/page.js").Page} page */
  static chosenFor(page) {
    if (hasWebGL()) return SolidView;
    page.notices.show([wordsOf(page).noWebgl ?? ""]);
    return ContourView;
  }

  /** The eye, and the point that it looks at. @type {number[]} */
  #camera;
  /** The point of the ground under the pointer. @type {Json | undefined} */
  #under;
  /** The pointers that are down, and so may be turning the camera. @type {Set<number>} */
  #held = new Set();
  /** @type {PointerEvent | undefined} */
  #press;
  #done = new AbortController();
  #watch = 0;
  #wheelTimer = 0;
  #page;
  #layer;
  #plot;
  #overlay;

  /** @param {HTMLElement} layer @param {import("../../page/scripts/page.js").Page} page */
  constructor(layer, page) {
    this.#page = page;
    this.#camera = page.parts.camera;
    this.#plot = new Plot(layer, () => page.draw(), {
      plotly_hover: (event) => {
        [this.#under] = event.points;
      },
      plotly_unhover: () => {
        this.#under = undefined;
      },
    });
    this.#plot.measure();
    this.#overlay = new Overlay(layer, page);
    watchPinch(layer, ({ factor }) => this.zoom(`${factor ** -2}`));
    // Plotly reports a turn only if a mouse ends it over the picture, so the pointers are followed here.
    const options = { signal: this.#done.signal, capture: true };
    const hold = (/** @type {PointerEvent} */ press) => {
      this.#held.add(press.pointerId);
      this.#press = press;
    };
    layer.addEventListener("pointerdown", hold, options);
    layer.addEventListener("wheel", () => this.#wheel(), { ...options, passive: true });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.#release(event), options);
    }
    this.#layer = Object.assign(layer, { tabIndex: 0, role: "application" });
    layer.addEventListener("keydown", (event) => this.#key(event));
    // The camera glides on after a drag, and Plotly has no event for that.
    let seen = "";
    const watch = () => {
      const now = `${projection(this.#plot.element)?.matrices}`;
      if (now !== seen) page.frame();
      seen = now;
      this.#watch = requestAnimationFrame(watch);
    };
    this.#watch = requestAnimationFrame(watch);
  }

  draw() {
    const { parts, paths, theme, settled } = this.#page;
    this.#layer.ariaLabel = wordsOf(this.#page).turnHelp ?? null; // the language may have changed
    if (this.#held.size) return;
    if (settled) this.#camera = parts.camera;
    const runs = ["predict", "watch"].includes(this.#page.lesson.phase) ? [] : paths;
    if (!this.#plot.outdated([parts.solid, theme.name, `${this.#camera}`, ...runs.map((path) => path.data)]))
      return;

    const { data, layout } = theme.paint(parts.solid);
    const point = (/** @type {number[]} */ [x, y, z]) => ({ x, y, z });
    layout.scene.camera = {
      eye: point(this.#camera),
      center: point(this.#camera.slice(3)),
      up: point([0, 0, 1]),
    };
    // The camera takes in a fixed height, so on a narrow stage the ground has to be smaller.
    const size = Math.min(this.#plot.width / this.#plot.height / parts.shape, 1);
    for (const axis of "xyz") {
      layout.scene.aspectratio[axis] *= size;
      layout.scene[`${axis}axis`].visible = false;
    }
    const lines = runs.map((path, i) => {
      // WebGL works in 32 bits, so it gets only the parts that lie over the ground.
      const corners = raised(this.#page, path)
        .flatMap((stretch) => [null, ...stretch])
        .slice(1);
      return {
        type: "scatter3d",
        mode: "lines",
        uid: `run0${i}`,
        name: path.look.name,
        x: corners.map((corner) => corner?.x ?? null),
        y: corners.map((corner) => corner?.y ?? null),
        z: corners.map((corner) => corner?.z ?? null),
        line: { color: path.look.colour, width: 3 },
        hoverinfo: "skip",
      };
    });
    this.#plot.draw([...data, ...lines], layout);
  }

  rest() {
    this.draw();
  }

  /** @param {number} time */
  frame(time) {
    this.#overlay.draw(this.#plot, time);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const press = this.#press;
    if (!this.#held.delete(event.pointerId) || this.#held.size || !press) return;
    const { controls, facts } = this.#page;
    const still = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLIP;
    if (event.type === "pointerup" && still && isPlainPress(press) && this.#under && !facts.fixed) {
      controls.send("start", `${this.#under.x.toPrecision(4)};${this.#under.y.toPrecision(4)}`);
    }
    this.#turned();
    this.draw(); // whatever arrived during the turn
  }

  #wheel() {
    this.#held.add(WHEEL);
    clearTimeout(this.#wheelTimer);
    this.#wheelTimer = setTimeout(() => {
      this.#held.delete(WHEEL);
      this.#turned();
      this.draw();
    }, WHEEL_REST);
  }

  #turned() {
    const camera = liveCamera(this.#plot.element);
    if (!camera) return;
    const numbers = [camera.eye, camera.center].flatMap(({ x, y, z }) => [x, y, z]);
    if (numbers.some((value, i) => Math.abs(value - this.#camera[i]) > 0.002)) this.#aim(numbers);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [x, y, z, ...centre] = this.#camera;
    const turn = 0.2 * (Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft"));
    const rise = 0.2 * (Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown"));
    if (!(turn || rise)) return;
    event.preventDefault();
    this.#aim([
      x * Math.cos(turn) - y * Math.sin(turn),
      x * Math.sin(turn) + y * Math.cos(turn),
      z + rise,
      ...centre,
    ]);
  }

  /** @param {number[]} numbers */
  #aim(numbers) {
    this.#camera = numbers.map((value) => Number(value.toFixed(3)));
    this.#page.controls.send("camera", this.#camera.join(";"), { replaces: true });
  }

  /** @param {string} how */
  zoom(how) {
    const centre = this.#camera.slice(3);
    const eye = centre.map((value, i) => value + (this.#camera[i] - value) * Number(how) ** 0.5);
    if (how === "home") this.#page.controls.send("camera", how);
    else this.#aim([...eye, ...centre]);
  }

  close() {
    this.#done.abort();
    cancelAnimationFrame(this.#watch);
    clearTimeout(this.#wheelTimer);
    this.#plot.close();
  }
}
