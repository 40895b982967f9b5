// The lit ground, under a figure. Python makes its images, and they need no Plotly to be shown.

import { toPixels } from "./geometry.js";
import { Sheet } from "./sheet.js";

export class Terrain {
  /** The latest that have loaded, which stay until their successors have. @type {Json[]} */
  #images = [];
  /** @type {Json[] | undefined} */
  #wanted;
  #sheet;
  #loaded;

  /** Make this before the figure, which has to lie on top. @param {HTMLElement} layer @param {() => void} loaded */
  constructor(layer, loaded) {
    // The ground is smooth, so the browser may enlarge it.
    this.#sheet = new Sheet(layer, { still: true, ratio: 1 });
    this.#loaded = loaded;
  }

  /** @param {Json[]} images as in a Plotly layout */
  async use(images) {
    if (JSON.stringify(images) === JSON.stringify(this.#wanted)) return;
    this.#wanted = images;
    const pictures = images.map(({ source }) => Object.assign(new Image(), { src: source }));
    await Promise.allSettled(pictures.map((picture) => picture.decode()));
    if (this.#wanted !== images) return;
    this.#images = images.map((image, i) => ({ ...image, picture: pictures[i] }));
    this.#loaded();
  }

  /** @param {{width: number, height: number}} size @param {Panel[]} panels */
  paint({ width, height }, panels) {
    const sheet = this.#sheet;
    sheet.clear(width, height);
    for (const panel of panels) {
      for (const { picture, x, y, sizex, sizey } of this.#images) {
        const [[left, top], [right, bottom]] = [toPixels(panel, x, y), toPixels(panel, x + sizex, y - sizey)];
        sheet.within(panel, () => sheet.pen.drawImage(picture, left, top, right - left, bottom - top));
      }
    }
  }
}
