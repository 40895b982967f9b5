// Pictures of the stage: Python's finished figure as a file, and the playback as the frames of a GIF.

import { find } from "../dom.js";
import { Sheet } from "./sheet.js";

const PRINT = 3; // pixels in a PNG for each one of its figure
const FRAMES = 100;
const WIDEST = 800; // px, for a GIF
const MOST_PIXELS = 900_000;
const FONT = "Arial, Helvetica, sans-serif"; // a picture cannot use the page's web font

/** @param {Json} figure @param {"png" | "svg"} format */
export async function fileOf({ data, layout }, format) {
  const scale = format === "png" ? PRINT : 1;
  const url = await Plotly.toImage(
    { data, layout },
    { format, scale, width: layout.width, height: layout.height },
  );
  const encoded = url.slice(url.indexOf(",") + 1);
  return format === "svg"
    ? decodeURIComponent(encoded)
    : Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0));
}

/**
 * The stage, and the model if it is on show, as they play on screen.
 * @param {import("../page.js").Page} page @param {(share: number) => void} progress
 * @returns {Promise<Messages.Animation>}
 */
export async function animationOf(page, progress) {
  const { player, view, theme } = page;
  const shown = [".stage", ".model"].map((name) => find(page.root, name)).filter((each) => each.clientWidth);
  const width = shown.reduce((sum, each) => sum + each.clientWidth, 0);
  const height = shown[0].clientHeight;
  const scale = Math.min(1, WIDEST / width, Math.sqrt(MOST_PIXELS / (width * height)));
  const sheet = new Sheet(document.createElement("div"), { ratio: scale });
  const { pen, canvas } = sheet;

  /** Calls `paint` for each match, with its place in the GIF. @param {string} selector @param {(element: any, box: number[]) => unknown} paint */
  const eachOf = async (selector, paint) => {
    let left = 0;
    for (const part of shown) {
      const frame = part.getBoundingClientRect();
      const corner = [left - frame.left, (height - frame.height) / 2 - frame.top];
      for (const element of part.querySelectorAll(selector)) {
        const box = element.getBoundingClientRect();
        await paint(element, [corner[0] + box.left, corner[1] + box.top, box.width, box.height]);
      }
      left += part.clientWidth;
    }
  };
  const copy = (/** @type {CanvasImageSource} */ image, /** @type {number[]} */ [x, y, across, down]) =>
    pen.drawImage(image, x, y, across, down);

  sheet.clear(width, height);
  Object.assign(pen, { fillStyle: theme.paint("var(--paper)") }).fillRect(0, 0, width, height);
  await eachOf(".sheet.still", copy);
  await eachOf(".plot", async (plot, box) => copy(await withoutPaths(plot), box));
  await eachOf(".start:not([hidden])", (_handle, [x, y, across, down]) => {
    pen.beginPath();
    pen.arc(x + across / 2, y + down / 2, 6, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: theme.paint("var(--ink)"), lineWidth: 2.5 }).stroke();
  });
  const backdrop = canvas.toDataURL();

  const { start, startHint } = shown[0].dataset;
  const frames = [];
  const last = view?.pace ? Math.min(player.steps, FRAMES / 5) : player.steps;
  for (let frame = 0; frame < FRAMES; frame++) {
    // Slowly at first, because that is when the paths move most.
    page.frameAt(last * (frame / (FRAMES - 1)) ** (view?.pace ? 1 : 2), false);
    sheet.clear(width, height);
    await eachOf(".sheet:not(.still)", copy);
    await eachOf(".label:not([hidden])", (label, [x, y, , down]) => {
      const words = label.textContent === startHint ? start : label.textContent; // nobody can drag a GIF
      const { font, color } = getComputedStyle(label);
      Object.assign(pen, {
        font,
        textBaseline: "middle",
        lineWidth: 4,
        strokeStyle: theme.paint("var(--halo)"),
      });
      pen.strokeText(words, x, y + down / 2);
      Object.assign(pen, { fillStyle: color }).fillText(words, x, y + down / 2);
    });
    frames.push(canvas.toDataURL());
    progress(frame / FRAMES);
    if (frame % 10 === 0) await new Promise((resolve) => setTimeout(resolve));
  }
  page.frame();
  return { kind: "animation", backdrop, frames };
}

/** @param {PlotElement} plot */
async function withoutPaths({ data, layout }) {
  const figure = {
    data: data.filter((trace) => !trace.uid?.startsWith("run")),
    layout: { ...layout, font: { ...layout.font, family: FONT } },
  };
  const src = await Plotly.toImage(figure, { format: "png", width: layout.width, height: layout.height });
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}
