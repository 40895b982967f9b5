// The surface in 3D, with the paths on it and a ball on each.

import { find } from "../../page/scripts/dom.js";
import { between, unpack } from "../../page/scripts/drawing/arrays.js";
import { ContourView } from "../../page/scripts/drawing/contour.js";
import { positionAt, stretches } from "../../page/scripts/drawing/geometry.js";
import { Plot } from "../../page/scripts/drawing/plot.js";
import { liveCamera, projection } from "../../page/scripts/drawing/plotly_private.js";
import { Sheet } from "../../page/scripts/drawing/sheet.js";
import { isPlainPress } from "../../page/scripts/drawing/start.js";
import { traceStretch } from "../../page/scripts/drawing/trails.js";

const SLIP = 5; // px that a click may wander before it counts as a turn
const WHEEL = -1; // counts as a pointer that is down,
const WHEEL_REST = 300; // until it has been still for this many ms

/** A point far out of the picture has no height, so a step to or from one is drawn level. @param {Path} path @param {number} time */
function heightAt({ data }, time) {
  const z = unpack(data.z);
  const height = between(z, time);
  if (!Number.isNaN(height)) return height;
  return Number.isNaN(z[Math.floor(time)]) ? z[Math.ceil(time)] : z[Math.floor(time)];
}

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
  #plot;
  #sheet;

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
    this.#sheet = new Sheet(layer);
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
    Object.assign(layer, {
      tabIndex: 0,
      role: "application",
      ariaLabel: wordsOf(page).turnHelp,
    });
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
    if (this.#held.size) return;
    if (settled) this.#camera = parts.camera;
    if (!this.#plot.outdated([parts.solid, theme.name, `${this.#camera}`, ...paths.map((path) => path.data)]))
      return;

    const { data, layout } = theme.paint(parts.solid);
    const point = (/** @type {number[]} */ [x, y, z]) => ({ x, y, z });
    layout.scene.camera = {
      eye: point(this.#camera),
      center: point(this.#camera.slice(3)),
      up: point([0, 0, 1]),
    };
    const lines = paths.map((path, i) => {
      // WebGL works in 32 bits, so it gets only the parts that lie over the ground.
      const corners = this.#raised(path)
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
        line: { color: path.look.colour, width: 5 },
        hoverinfo: "skip",
      };
    });
    this.#plot.draw([...data, ...lines], layout);
  }

  rest() {
    this.draw();
  }

  get shown() {
    return this.#page.paths;
  }

  /**
   * The stretches of a path over the ground, with their heights, but for those that pass above the picture.
   * @param {Path} path @param {number} [until]
   */
  #raised(path, until) {
    const { facts, parts } = this.#page;
    const [, ceiling] = parts.solid.layout.scene.zaxis.range;
    return stretches(facts.view, path, until)
      .map((stretch) => stretch.map(({ x, y, time }) => ({ x, y, z: heightAt(path, time) })))
      .filter((stretch) => stretch.some(({ z }) => z <= ceiling));
  }

  /** @param {number} time */
  frame(time) {
    const { width, height } = this.#plot;
    const { scales, matrices } = projection(this.#plot.element) ?? {};
    this.#sheet.clear(width, height);
    if (!(scales && matrices)) return;
    const { facts, paths, theme } = this.#page;
    // What each unit vector, and the origin, become on the way to the screen.
    const [X, Y, Z, origin] = [0, 1, 2, 3].map((axis) =>
      matrices.reduce(
        (p, m) => p.map((_, row) => p.reduce((sum, value, column) => sum + value * m[4 * column + row], 0)),
        [0, 1, 2, 3].map((n) => (n === axis ? (scales[n] ?? 1) : 0)),
      ),
    );
    /** @param {{x: number, y: number, z: number}} point @returns {[number, number] | null} */
    const place = ({ x, y, z }) => {
      const part = (/** @type {number} */ n) => x * X[n] + y * Y[n] + z * Z[n] + origin[n];
      const inFront = part(3) > 0;
      return inFront ? [((1 + part(0) / part(3)) * width) / 2, ((1 - part(1) / part(3)) * height) / 2] : null;
    };
    const placeRun = (/** @type {Path} */ path, /** @type {number} */ when) => {
      const at = positionAt(facts.view, path, when);
      return at && place({ x: at[0], y: at[1], z: heightAt(path, when) });
    };
    // A long step passes through the ground, so each path is also drawn thinly over everything.
    const { pen } = this.#sheet;
    for (const path of paths) {
      pen.beginPath();
      for (const stretch of this.#raised(path, time)) traceStretch(pen, stretch, place);
      Object.assign(pen, { strokeStyle: path.look.colour, lineWidth: 1.3 }).stroke();
    }
    const start = placeRun(paths[0], 0);
    if (start) {
      pen.beginPath();
      pen.arc(...start, 7, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: theme.paint("var(--ink)"), lineWidth: 3 }).stroke();
    }
    for (const path of paths) {
      const ball = placeRun(path, time);
      if (ball) this.#sheet.mark(path.look, ball, 16);
    }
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
