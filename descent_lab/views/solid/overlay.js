// What lies over the 3D ground, so that no hill hides it: the paths so far, the minima, and their names.

import { find } from "../../page/scripts/dom.js";
import { between, unpack } from "../../page/scripts/drawing/arrays.js";
import { positionAt, stretches } from "../../page/scripts/drawing/geometry.js";
import { Labels } from "../../page/scripts/drawing/labels.js";
import { boxAround, Traffic } from "../../page/scripts/drawing/placing.js";
import { projection } from "../../page/scripts/drawing/plotly_private.js";
import { Sheet, STAR } from "../../page/scripts/drawing/sheet.js";
import { traceStretch } from "../../page/scripts/drawing/trails.js";

const CROWD = 12; // minima; with more, their stars are small
const BOLDER = 1.25; // than on the map
const BALL = 5.5; // widths of a line

/** @typedef {import("../../page/scripts/page.js").Page} Page */
/** @typedef {{x: number, y: number, z: number}} Point */

/** A point far out of the picture has no height, so a step to or from one is drawn level. @param {Path} path @param {number} time */
function heightAt({ data }, time) {
  const z = unpack(data.z);
  const height = between(z, time);
  if (!Number.isNaN(height)) return height;
  return Number.isNaN(z[Math.floor(time)]) ? z[Math.ceil(time)] : z[Math.floor(time)];
}

/**
 * The stretches of a path over the ground, with their heights, but for those that pass above the picture.
 * @param {Page} page @param {Path} path @param {number} [until]
 */
export function raised({ facts, parts }, path, until) {
  const [, ceiling] = parts.solid.layout.scene.zaxis.range;
  return stretches(facts.view, path, until)
    .map((stretch) => stretch.map(({ x, y, time }) => ({ x, y, z: heightAt(path, time) })))
    .filter((stretch) => stretch.some(({ z }) => z <= ceiling));
}

/** From a point of the scene to its pixel, once Plotly has drawn. @param {import("../../page/scripts/drawing/plot.js").Plot} plot */
function projector({ element, width, height }) {
  const { scales, matrices } = projection(element) ?? {};
  if (!(scales && matrices)) return undefined;
  // What each unit vector, and the origin, become on the way to the screen.
  const [X, Y, Z, origin] = [0, 1, 2, 3].map((axis) =>
    matrices.reduce(
      (p, m) => p.map((_, row) => p.reduce((sum, value, column) => sum + value * m[4 * column + row], 0)),
      [0, 1, 2, 3].map((n) => (n === axis ? (scales[n] ?? 1) : 0)),
    ),
  );
  /** @param {Point} point @returns {[number, number] | null} */
  const place = ({ x, y, z }) => {
    const part = (/** @type {number} */ n) => x * X[n] + y * Y[n] + z * Z[n] + origin[n];
    const inFront = part(3) > 0;
    return inFront ? [((1 + part(0) / part(3)) * width) / 2, ((1 - part(1) / part(3)) * height) / 2] : null;
  };
  return place;
}

export class Overlay {
  #page;
  #sheet;
  #labels;

  /** @param {HTMLElement} layer @param {Page} page */
  constructor(layer, page) {
    this.#page = page;
    this.#sheet = new Sheet(layer);
    this.#labels = new Labels(layer, page.theme);
  }

  /** @param {import("../../page/scripts/drawing/plot.js").Plot} plot @param {number} time */
  draw(plot, time) {
    const sheet = this.#sheet;
    const place = projector(plot);
    sheet.clear(plot.width, plot.height);
    if (!place) return;
    const { facts, paths, parts, theme, root, player } = this.#page;
    const placeRun = (/** @type {Path} */ path, /** @type {number} */ when) => {
      const at = positionAt(facts.view, path, when);
      return at && place({ x: at[0], y: at[1], z: heightAt(path, when) });
    };
    const [ink, halo] = theme.paint(["var(--ink)", "var(--halo)"]);
    const star = Number(theme.paint("var(--star)"));
    const ball = BALL * paths[0].look.line.line.width;

    if (parts.rim) {
      const edge = new Path2D();
      traceStretch(edge, parts.rim.outline, ([x, y, z]) => (z === null ? null : place({ x, y, z })));
      sheet.stroke(edge, theme.paint(parts.rim.line));
    }
    const lowest = parts.rim ?? parts.solid;
    /** @type {[number, number][]} */
    const minima = lowest.minima
      .map((/** @type {number[]} */ [x, y, z]) => place({ x, y, z }))
      .filter(Boolean);
    for (const point of minima)
      sheet.mark(
        { ...paths[0].look, outline: STAR, colour: ink },
        point,
        minima.length > CROWD ? star / 2 : 1.3 * star,
      );
    const lines = paths.map((path) => raised(this.#page, path, time));
    const isBelowCeiling = (/** @type {Point} */ { z }) => z <= parts.solid.layout.scene.zaxis.range[1];
    const traffic = this.#drawLines(lines, new Traffic(plot), place, time);
    const start = placeRun(paths[0], 0);
    if (start) {
      sheet.pen.beginPath();
      sheet.pen.arc(...start, ball / 2, 0, 2 * Math.PI);
      Object.assign(sheet.pen, { fillStyle: halo, strokeStyle: ink, lineWidth: 3 }).fill();
      sheet.pen.stroke();
    }
    const heads = paths.map((path, i) => {
      const head = placeRun(path, time);
      if (head) sheet.mark(path.look, head, ball);
      return head ?? this.#drawExit(path.look, lines[i].flat().filter(isBelowCeiling).slice(-2).map(place));
    });

    const panel = { left: 0, top: 0, width: plot.width, height: plot.height };
    const beside = (/** @type {([number, number] | null)[]} */ points) => ({
      points: points.filter((point) => point !== null).slice(0, CROWD),
      radius: ball / 2,
      panel,
    });
    this.#labels.place(
      [
        { text: find(root, ".stage").dataset.start ?? "", kind: "start", ...beside([start]) },
        ...paths.map(({ look }, i) => ({
          text: look.name,
          colour: look.colour,
          kind: /** @type {const} */ ("run"),
          ...beside(time ? [heads[i]] : []),
        })),
        { text: lowest.minimumName, kind: "place", ...beside(minima) },
        ...parts.solid.edges.map((/** @type {Json} */ { text, place: [x, y, z] }) => ({
          text,
          kind: "axis",
          ...beside([place({ x, y, z })]),
        })),
      ],
      [start, ...heads, ...minima]
        .filter((point) => point !== null)
        .map((point) => boxAround(point, ball / 2)),
      traffic,
      player.playing,
    );
  }

  /** Gives its place. @param {Look} look @param {([number, number] | null)[]} last the two last corners of its line */
  #drawExit(look, [before, end]) {
    if (!(before && end)) return null;
    this.#sheet.arrow(look, end, (Math.atan2(end[0] - before[0], before[1] - end[1]) * 180) / Math.PI);
    return end;
  }

  /** @param {Point[][][]} lines @param {Traffic} traffic @param {(point: Point) => [number, number] | null} place @param {number} time */
  #drawLines(lines, traffic, place, time) {
    const { paths } = this.#page;
    const outlineOf = (/** @type {Point[][]} */ found) => {
      const outline = new Path2D();
      for (const stretch of found) traceStretch(outline, stretch, place);
      return outline;
    };
    const stroke = (/** @type {Path2D} */ outline, /** @type {Json} */ { line }) =>
      this.#sheet.stroke(outline, { ...line, width: BOLDER * line.width });
    const outlines = lines.map(outlineOf);
    for (const [i, { look }] of paths.entries()) stroke(outlines[i], look.halo);
    for (const [i, { look }] of paths.entries()) stroke(outlines[i], look.line);
    for (const path of paths.slice(0, -1))
      stroke(outlineOf(raised(this.#page, path, Math.min(time, path.look.stripedRows))), path.look.stripes);
    for (const stretch of lines.flat())
      traffic.add(
        stretch
          .slice(0, paths[0].look.stripedRows)
          .map(place)
          .filter((point) => point !== null),
      );
    return traffic;
  }
}
