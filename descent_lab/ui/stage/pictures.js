// The stage as a still picture, or as the frames of an animation.

import { find } from "./dom.js";

const FRAMES = 100;
const WIDEST = 800; // px, for a GIF
const FONT = "Arial, Helvetica, sans-serif"; // a picture cannot use the page's web font
const PRINT = 3; // pixels for each one on screen

/** @param {string} src @returns {Promise<HTMLImageElement>} */
async function image(src) {
  const loaded = Object.assign(new Image(), { src });
  await loaded.decode();
  return loaded;
}

/**
 * A Blob for "png" and "svg"; for "gif", the backdrop and then the frames, for Python to encode.
 * @param {import("./page.js").Page} page @param {string} format @param {(share: number) => void} progress
 * @returns {Promise<Blob | string[]>}
 */
export async function exportPicture(page, format, progress) {
  const { player } = page;
  const stage = find(page.root, ".stage");
  const [time, still] = [player.time, format !== "gif"];
  const size = { width: stage.clientWidth, height: stage.clientHeight };
  const scale = still ? PRINT : Math.min(1, WIDEST / size.width, 1000 / size.height);
  // Paper is white, whatever the screen is.
  page.printing = still;
  player.seek(still && page.facts.mode !== "step" ? player.steps : time);
  page.draw();
  page.view?.rest?.();
  try {
    const figure = page.view?.figure?.(still);
    const canvas = Object.assign(document.createElement("canvas"), {
      width: Math.round(size.width * scale),
      height: Math.round(size.height * scale),
    });
    const pen = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { willReadFrequently: true })
    );
    const paper = page.theme.paint("var(--paper)");
    Object.assign(pen, { fillStyle: paper }).fillRect(0, 0, canvas.width, canvas.height);
    if (figure) {
      /** @type {Json} */
      const layout = {
        ...figure.layout,
        paper_bgcolor: paper,
        font: { ...figure.layout.font, family: FONT },
      };
      const options = {
        format: format === "svg" ? "svg" : "png",
        width: layout.width,
        height: layout.height,
      };
      const url = await Plotly.toImage(
        { data: figure.data, layout },
        { ...options, scale: format === "svg" ? 1 : scale },
      );
      if (format === "svg") return new Blob([decodeURIComponent(url.slice(url.indexOf(",") + 1))]);
      canvas.width = Math.round(layout.width * scale);
      canvas.height = Math.round(layout.height * scale);
      pen.drawImage(await image(url), 0, 0, canvas.width, canvas.height);
    }
    /** @type {HTMLCanvasElement} */
    const sheet = find(stage, ".plot + .sheet, .sheet:only-child");
    const overlay = () =>
      pen.drawImage(sheet, 0, canvas.height - size.height * scale, canvas.width, size.height * scale);
    if (still) {
      if (["step", "3d"].includes(page.facts.mode)) {
        sheet.dataset.ratio = `${PRINT}`;
        page.draw();
        overlay();
        delete sheet.dataset.ratio;
      }
      return await new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? new Blob())));
    }
    const pictures = [canvas.toDataURL()];
    const last = page.view?.pace ? Math.min(player.steps, FRAMES / 5) : player.steps;
    for (let frame = 0; frame < FRAMES; frame++) {
      // Slowly at first, because that is when the paths move most.
      page.view?.frame(last * (frame / (FRAMES - 1)) ** (page.view.pace ? 1 : 2), false);
      pen.clearRect(0, 0, canvas.width, canvas.height);
      overlay();
      pictures.push(canvas.toDataURL());
      progress(frame / FRAMES);
      if (frame % 10 === 0) await new Promise((resolve) => setTimeout(resolve));
    }
    return pictures;
  } finally {
    page.printing = false;
    player.seek(time);
    page.draw();
  }
}
