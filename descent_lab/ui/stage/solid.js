// The surface in 3D, with the paths on it and a ball on each.

import { between, unpack } from "./arrays.js";
import { inside } from "./geometry.js";
import { Plot } from "./plot.js";
import { Sheet } from "./sheet.js";

const HOME = [0.45, -1.3, 1.35, 0, 0, -0.14];

export class SolidView {
  #camera = HOME;
  /** The point of the ground under the pointer. @type {Json | undefined} */
  #under;
  #turning = false;
  #watch = 0;
  #page;
  #plot;
  #sheet;

  /** @param {HTMLElement} layer @param {import("./page.js").Page} page */
  constructor(layer, page) {
    this.#page = page;
    this.#plot = new Plot(layer, () => page.draw(), {
      plotly_relayouting: () => {
        this.#turning = true;
      },
      plotly_relayout: (event) => this.#turned(event["scene.camera"]),
      plotly_hover: (event) => {
        [this.#under] = event.points;
      },
      plotly_unhover: () => {
        this.#under = undefined;
      },
    });
    this.#plot.measure();
    this.#sheet = new Sheet(layer);
    layer.addEventListener("pointerdown", (press) => {
      const release = (/** @type {PointerEvent} */ event) => {
        this.#turning = false;
        const still = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < 5;
        const { x, y } = this.#under ?? {};
        if (still && this.#under && !page.facts.fixed)
          page.controls.send("start", `${x.toPrecision(4)};${y.toPrecision(4)}`);
      };
      addEventListener("pointerup", release, { once: true });
    });
    Object.assign(layer, {
      tabIndex: 0,
      role: "application",
      ariaLabel: layer.parentElement?.dataset.turnHelp,
    });
    layer.addEventListener("keydown", (event) => this.#key(event));
    // The camera glides on after a drag, and Plotly has no event for that.
    let seen = "";
    const watch = () => {
      const now = `${this.#matrices()}`;
      if (now !== seen) page.frame();
      seen = now;
      this.#watch = requestAnimationFrame(watch);
    };
    this.#watch = requestAnimationFrame(watch);
  }

  draw() {
    const { facts, parts, paths, theme, settled } = this.#page;
    if (this.#turning) return;
    if (settled) this.#camera = facts.camera.length ? facts.camera : HOME;
    if (!this.#plot.outdated([parts.solid, theme.name, `${this.#camera}`, ...paths.map((path) => path.data)]))
      return;

    const { data, layout } = theme.paint(parts.solid);
    const point = (/** @type {number[]} */ [x, y, z]) => ({ x, y, z });
    layout.scene.camera = {
      eye: point(this.#camera),
      center: point(this.#camera.slice(3)),
      up: point([0, 0, 1]),
    };
    const lines = paths.map(({ x, y, look, data }, i) => ({
      type: "scatter3d",
      mode: "lines",
      uid: `run0${i}`,
      name: look.name,
      x,
      y,
      z: unpack(data.z),
      line: { color: look.colour, width: 5 },
      hoverinfo: "skip",
    }));
    this.#plot.draw([...data, ...lines], layout);
  }

  rest() {
    this.draw();
  }

  figure() {
    return this.#plot.element;
  }

  #scene() {
    return this.#plot.element._fullLayout?.scene?._scene;
  }

  /** @returns {number[][] | undefined} */
  #matrices() {
    const params = this.#scene()?.glplot?.cameraParams;
    return params && [params.model, params.view, params.projection];
  }

  /** @param {number} time */
  frame(time) {
    const { width, height } = this.#plot;
    const matrices = this.#matrices();
    this.#sheet.clear(width, height);
    if (!matrices) return;
    const { dataScale } = this.#scene();
    for (const { x, y, look, data } of this.#page.paths) {
      const at = [x, y, unpack(data.z)].map((rows) => between(rows, time));
      if (!inside(this.#page.facts.view, at[0], at[1])) continue;
      const [across, up, , depth] = matrices.reduce(
        (p, m) => p.map((_, row) => p.reduce((sum, value, column) => sum + value * m[4 * column + row], 0)),
        [...at.map((value, axis) => value * dataScale[axis]), 1],
      );
      if (depth > 0)
        this.#sheet.mark(look, [((1 + across / depth) * width) / 2, ((1 - up / depth) * height) / 2], 16);
    }
  }

  /** @param {Json | undefined} camera */
  #turned(camera) {
    this.#turning = false;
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
    this.#page.controls.send("camera", this.#camera.join(";"), true);
  }

  /** @param {string} how */
  zoom(how) {
    const centre = this.#camera.slice(3);
    const eye = centre.map((value, i) => value + (this.#camera[i] - value) * Number(how) ** 0.5);
    if (how === "home") this.#page.controls.send("camera", how);
    else this.#aim([...eye, ...centre]);
  }

  close() {
    cancelAnimationFrame(this.#watch);
    this.#plot.close();
  }
}
