// The anatomy of a step: a close-up for each compared run, and its numbers in the algorithm.

import { setText } from "../../page/scripts/dom.js";
import { Sheet } from "../../page/scripts/drawing/sheet.js";
import { CloseUp, numberOf, taskOf } from "./closeup.js";

const GAP = 8;
const AXES = ["x", "y"];

/** Six digits: enough to follow on a calculator. @param {number} value @param {boolean} bare */
function written(value, bare) {
  if (!Number.isFinite(value)) return "–";
  const short = Number(value.toPrecision(6));
  const text = (short && Math.abs(short) < 1e-4 ? short.toExponential() : `${short}`).replaceAll("-", "−");
  return bare || !(short < 0 || text.includes("e")) ? text : `(${text})`;
}

export default class StepView {
  /** Steps a second at normal speed. */
  pace = 1.5;
  /** What is on screen. @type {unknown[]} */
  #basis = [];
  /** The step that this view chose, if it did. */
  #opened = 0;
  #page;
  #layer;
  #sheet;
  #size = { width: 0, height: 0 };
  #done = new AbortController();
  #observer = new ResizeObserver(() => this.#page.draw());

  /** @param {HTMLElement} layer @param {import("../../page/scripts/page.js").Page} page */
  constructor(layer, page) {
    this.#page = page;
    this.#layer = layer;
    this.#sheet = new Sheet(layer);
    this.#observer.observe(layer);
    const pick = (/** @type {Event} */ { target }) => {
      const axis = target instanceof Element && target.closest("button")?.dataset.showAxis;
      if (!axis) return;
      page.numbers = AXES[Number(axis)];
      page.draw();
    };
    page.root.addEventListener("click", pick, { signal: this.#done.signal });
    if (page.player.finished && page.facts.at === null) this.#opened = page.parts.steps.first;
    if (this.#opened) page.player.seek(this.#opened);
  }

  get #axis() {
    return AXES.indexOf(this.#page.numbers);
  }

  draw() {
    this.#basis = [];
    this.#size = { width: this.#layer.clientWidth, height: this.#layer.clientHeight };
    for (const button of this.#page.root.querySelectorAll("[data-show-axis]")) {
      button.ariaPressed = `${button.getAttribute("data-show-axis") === `${this.#axis}`}`;
    }
  }

  /** @param {number} time */
  frame(time) {
    const { parts, paths, theme, root } = this.#page;
    const row = Math.max(Math.floor(time), 1) - 1;
    if (this.#basis[0] === row || !parts["anatomy.0"]) return;
    this.#basis = [row];
    const { width, height } = this.#size;
    const { pen } = this.#sheet;
    const colour = (/** @type {string} */ name) => theme.paint(`var(--${name})`);
    const size = Number(colour("label"));
    const title = 2 * size;
    const cards = root.querySelectorAll(".algorithm");
    const each = (width - GAP) / parts.steps.compared.length - GAP;
    this.#sheet.clear(width, height);

    for (const [place, index] of parts.steps.compared.entries()) {
      const [anatomy, { look }] = [parts[`anatomy.${place}`], paths[index]];
      const box = { left: GAP + place * (each + GAP), top: title, width: each, height: height - title - GAP };
      const ended = row >= anatomy.steps;
      Object.assign(pen, {
        font: `600 ${size}px ${colour("font")}`,
        textAlign: "left",
        textBaseline: "middle",
      });
      pen.fillStyle = look.colour;
      pen.fillText(
        `${look.name}: ${ended ? anatomy.words.ended : `${row} → ${row + 1}`}`,
        box.left,
        title / 2 + 2,
        each,
      );
      pen.fillStyle = colour("close");
      pen.fillRect(box.left, box.top, box.width, box.height);
      if (!ended) {
        const closeUp = new CloseUp(this.#sheet, box, anatomy, row, colour);
        this.#sheet.within(closeUp.panel, () => closeUp.draw(look));
      }
      const task = cards[place].querySelector("[data-task]");
      if (task) setText(task, ended ? anatomy.words.ended : taskOf(anatomy, row));
      for (const slot of cards[place].querySelectorAll("[data-number]")) {
        const axis = slot.getAttribute("data-axis");
        const value = numberOf(
          anatomy,
          slot.getAttribute("data-number") ?? "",
          row,
          Number(axis ?? this.#axis),
        );
        setText(slot, written(ended ? Number.NaN : value, axis !== null || slot.hasAttribute("data-plain")));
      }
    }
  }

  close() {
    const { player, signal } = this.#page;
    if (this.#opened && player.time === this.#opened && !signal.aborted) player.seek(player.steps);
    this.#done.abort();
    this.#observer.disconnect();
  }
}
