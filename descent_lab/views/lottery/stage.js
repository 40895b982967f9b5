// A figure that Python makes whole, and makes again each time that more of its work is done.

import { add } from "../../page/scripts/dom.js";
import { Plot } from "../../page/scripts/drawing/plot.js";

export default class LotteryView {
  #page;
  #plot;
  #progress;

  /** @param {HTMLElement} layer @param {import("../../page/scripts/page.js").Page} page */
  constructor(layer, page) {
    this.#page = page;
    this.#plot = new Plot(layer, () => page.draw());
    this.#plot.measure();
    this.#progress = add(layer, "progress", "progress");
    this.#progress.ariaHidden = "true";
  }

  get busy() {
    const { done, of } = this.#page.parts.figure;
    return done < of;
  }

  draw() {
    const { parts, theme } = this.#page;
    if (!this.#plot.outdated([parts.figure, theme.name])) return;
    const { layout, done, of } = parts.figure;
    this.#plot.drawFitted(theme.paint(layout.margin), () => theme.paint(parts.figure));
    Object.assign(this.#progress, { value: done / of, hidden: !this.busy });
  }

  rest() {
    const { source, parts } = this.#page;
    // Asked for until the end, so that any other request keeps what is already there.
    source.tile = parts.figure.done - Number(!this.busy);
    if (this.busy) source.ask();
  }

  frame() {}

  close() {
    this.#page.source.tile = 0;
    this.#plot.close();
  }
}
