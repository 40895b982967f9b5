// Many runs at once, each a dot with a short trail. Towards the end, all their paths fade in.

import { unpack } from "../../page/scripts/drawing/arrays.js";
import { ContourView } from "../../page/scripts/drawing/contour.js";
import { toPixels } from "../../page/scripts/drawing/geometry.js";
import { Sheet } from "../../page/scripts/drawing/sheet.js";

const OPACITY = { trails: 0.6, paths: 0.3 };
const RUNS_A_STROKE = 50; // one long outline is slower to fill than several short ones
const SHORTEST = 1.5; // px, for a piece of a trail

/** Every run's place, as (frame, axis, run). @param {Json} swarm */
async function placesOf({ moves, count }) {
  const bytes = new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (unpack(moves))]).stream();
  const places = new Int16Array(
    await new Response(bytes.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
  );
  for (let i = 2 * count; i < places.length; i++) places[i] += places[i - 2 * count];
  return places;
}

/**
 * Between two moments, counted in frames. Gives x and y of each run that is still there at the second.
 * @param {CanvasRenderingContext2D} pen @param {Json} swarm @param {Panel} panel @param {number} from @param {number} to
 */
function strokeTrails(pen, { places, count, corner, grain, gone }, panel, from, to) {
  const [left, bottom] = toPixels(panel, corner[0], corner[1]);
  const scale = (grain * panel.width) / (panel.view[1] - panel.view[0]);
  const moments = [from];
  for (let frame = Math.floor(from) + 1; frame < to; frame++) moments.push(frame);
  moments.push(to);

  const heads = [];
  pen.beginPath();
  for (let run = 0; run < count; run++) {
    let [x, y, penX, penY] = [Number.NaN, 0, Number.NaN, 0];
    for (const moment of moments) {
      const [a, b] = [2 * count * Math.floor(moment) + run, 2 * count * Math.ceil(moment) + run];
      if (places[a] === gone || places[b] === gone) {
        x = penX = Number.NaN;
        continue;
      }
      x = left + scale * (places[a] + (moment % 1) * (places[b] - places[a]));
      y = bottom - scale * (places[a + count] + (moment % 1) * (places[b + count] - places[a + count]));
      if (Math.abs(x - penX) + Math.abs(y - penY) < SHORTEST) continue;
      if (Number.isNaN(penX)) pen.moveTo(x, y);
      else pen.lineTo(x, y);
      penX = x;
      penY = y;
    }
    if (!Number.isNaN(x)) heads.push(x, y);
    if ((run + 1) % RUNS_A_STROKE && run < count - 1) continue;
    pen.stroke();
    pen.beginPath();
  }
  return heads;
}

export default class SwarmView extends ContourView {
  solo = true;
  /** The latest that has been unpacked. @type {Json | undefined} */
  #swarm;
  /** @type {Json | undefined} */
  #wanted;
  /** What is on the sheet. @type {unknown[]} */
  #basis = [];
  #time = 0;
  /** Out of sight, with every whole path, which is too much to draw for each frame. */
  #paths = new Sheet(document.createElement("div"));
  #hasPaths = false;
  #page;
  #sheet;

  /** @param {HTMLElement} layer @param {import("../../page/scripts/page.js").Page} page */
  constructor(layer, page) {
    super(layer, page);
    this.#page = page;
    this.#sheet = new Sheet(layer);
    this.#sheet.canvas.classList.add("swarm");
    this.plot.element.before(this.#sheet.canvas);
    page.introduce();
  }

  draw() {
    super.draw();
    const { swarm } = this.#page.parts;
    if (swarm === this.#wanted) return;
    this.#wanted = swarm;
    placesOf(swarm).then((places) => {
      if (swarm !== this.#wanted) return;
      this.#swarm = { ...swarm, places };
      this.#page.frame();
    });
  }

  /** @param {number} time @param {boolean} finished */
  frame(time, finished) {
    super.frame(time, finished);
    const [swarm, [panel], { theme }] = [this.#swarm, this.panels, this.#page];
    if (!(swarm && panel)) return;
    const [{ look }] = this.shown;
    const basis = [swarm, `${panel.view}`, panel.width, look.colour, theme.name];
    const isNew = basis.some((each, i) => each !== this.#basis[i]);
    if (!isNew && time === this.#time) return;
    [this.#basis, this.#time] = [basis, time];
    const { width, height } = this.plot;
    const { steps } = swarm;
    const lateness = Math.max(2 * (time / steps.at(-1)) - 1, 0);
    if (isNew) this.#hasPaths = false;
    if (lateness && !this.#hasPaths) {
      this.#paths.clear(width, height);
      Object.assign(this.#paths.pen, { strokeStyle: look.colour, globalAlpha: OPACITY.paths });
      strokeTrails(this.#paths.pen, swarm, panel, 0, steps.length - 1);
      this.#hasPaths = true;
    }

    const before = steps.findLastIndex((/** @type {number} */ step) => step <= time);
    const now = before + ((time - steps[before]) / (steps[before + 1] - steps[before]) || 0);
    const { pen } = this.#sheet;
    this.#sheet.clear(width, height);
    if (lateness)
      Object.assign(pen, { globalAlpha: lateness }).drawImage(this.#paths.canvas, 0, 0, width, height);
    Object.assign(pen, { strokeStyle: look.colour, globalAlpha: OPACITY.trails });
    const heads = strokeTrails(pen, swarm, panel, Math.max(now - swarm.trail, 0), now);
    Object.assign(pen, { fillStyle: theme.paint("var(--ink)"), globalAlpha: 1 });
    const size = Math.round(look.line.line.width * 0.8);
    for (let i = 0; i < heads.length; i += 2)
      pen.fillRect(heads[i] - size / 2, heads[i + 1] - size / 2, size, size);
  }

  close() {
    this.#wanted = undefined;
    super.close();
  }
}
