// The surface in 3D, with the paths on it and a ball on each.

import { between, unpack } from "./arrays.js";
import { inside } from "./geometry.js";
import { Plot } from "./plot.js";
import { Sheet } from "./sheet.js";

const HOME = [0.48, -1.42, 1.42, 0, 0, -0.14];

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
    const { facts, paths, theme } = this.#page;
    // What each unit vector, and the origin, become on the way to the screen.
    const [X, Y, Z, origin] = [0, 1, 2, 3].map((axis) =>
      matrices.reduce(
        (p, m) => p.map((_, row) => p.reduce((sum, value, column) => sum + value * m[4 * column + row], 0)),
        [0, 1, 2, 3].map((n) => (n === axis ? (dataScale[n] ?? 1) : 0)),
      ),
    );
    /** @param {Path} path @param {number} when @returns {[number, number] | null} */
    const place = (path, when) => {
      const [x, y, z] = [between(path.x, when), between(path.y, when), between(unpack(path.data.z), when)];
      const part = (/** @type {number} */ n) => x * X[n] + y * Y[n] + z * Z[n] + origin[n];
      const seen = inside(facts.view, x, y) && part(3) > 0;
      return seen ? [((1 + part(0) / part(3)) * width) / 2, ((1 - part(1) / part(3)) * height) / 2] : null;
    };
    // A long step passes through the ground, so each path is also drawn thinly over everything.
    const { pen } = this.#sheet;
    for (const path of paths) {
      pen.beginPath();
      let before = null;
      for (let row = 0; row < Math.min(time + 1, path.x.length); row++) {
        const at = place(path, Math.min(row, time));
        if (at && before && Math.abs(at[0] - before[0]) + Math.abs(at[1] - before[1]) < 1) continue;
        if (at) pen[before ? "lineTo" : "moveTo"](...at);
        before = at;
      }
      Object.assign(pen, { strokeStyle: path.look.colour, lineWidth: 1.3 }).stroke();
    }
    const start = place(paths[0], 0);
    if (start) {
      pen.beginPath();
      pen.arc(...start, 7, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: theme.paint("var(--ink)"), lineWidth: 3 }).stroke();
    }
    for (const path of paths) {
      const ball = place(path, time);
      if (ball) this.#sheet.mark(path.look, ball, 16);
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
