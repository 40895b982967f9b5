// The play bar's clock. It needs nothing from the server.

import { find, setText } from "../dom.js";

const SECONDS = 9; // about, for a long run at normal speed
const SLOWEST = 3; // steps a second, at the start

export class Player {
  time = 0;
  steps = 0;
  playing = false;
  /** Steps a second, in place of the usual. @type {number | undefined} */
  pace;
  #frame = 0;
  #draw;
  #toggle;
  /** @type {HTMLInputElement} */
  #scrub;
  /** @type {HTMLSelectElement} */
  #speed;
  #counter;

  /** @param {HTMLElement} root @param {() => void} draw */
  constructor(root, draw) {
    this.#draw = draw;
    this.#toggle = find(root, '[data-play="toggle"]');
    this.#scrub = find(root, '[data-play="scrub"]');
    this.#speed = find(root, '[data-play="speed"]');
    this.#counter = find(root, '[data-play="counter"]');
    this.#toggle.addEventListener("click", () => this.toggle());
    find(root, '[data-play="back"]').addEventListener("click", () => this.step(-1));
    find(root, '[data-play="forward"]').addEventListener("click", () => this.step(1));
    this.#scrub.addEventListener("input", () => this.seek(this.#scrub.valueAsNumber));
  }

  get finished() {
    return this.time >= this.steps;
  }

  /** @param {number} steps */
  setSteps(steps) {
    this.time = this.finished ? steps : Math.min(this.time, steps);
    this.steps = steps;
    this.#scrub.max = `${steps}`;
    this.#label();
  }

  toggle() {
    if (this.playing) this.seek(Math.round(this.time));
    else this.play();
  }

  play() {
    if (this.finished) this.time = 0;
    this.playing = true;
    let before = performance.now();
    const tick = (/** @type {number} */ now) => {
      // It speeds up as it goes, because the first steps are the ones that move most.
      const usual = SLOWEST + (2 * Math.sqrt(this.time * this.steps)) / SECONDS;
      const rate = (this.pace ?? usual) * Number(this.#speed.value);
      // After a stall, or in a hidden tab, carry on from where the picture stopped.
      const seconds = Math.min(Math.max(now - before, 0), 100) / 1000;
      before = now;
      this.time = Math.min(this.time + rate * seconds, this.steps);
      this.playing = !this.finished;
      if (this.playing) this.#frame = requestAnimationFrame(tick);
      this.#show();
    };
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(tick);
    this.#show();
  }

  /** @param {number} time */
  seek(time) {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.time = Math.min(Math.max(time, 0), this.steps);
    this.#show();
  }

  /** @param {number} by */
  step(by) {
    this.seek(Math.round(this.time) + by);
  }

  close() {
    cancelAnimationFrame(this.#frame);
  }

  #show() {
    this.#label();
    this.#draw();
  }

  #label() {
    const step = Math.floor(this.time);
    this.#scrub.value = `${step}`;
    setText(this.#counter, `${step} / ${this.steps}`);
    const label = this.#toggle.dataset.labels?.split("|")[Number(this.playing)] ?? "";
    if (this.#toggle.ariaLabel !== label) this.#toggle.ariaLabel = label;
    this.#toggle.toggleAttribute("data-playing", this.playing);
  }
}
