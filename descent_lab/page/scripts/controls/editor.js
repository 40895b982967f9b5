// The lesson editor's boxes and clicks. Python holds the lesson. Typed text is also stored here until
// Python has taken it, so that neither a reload nor a dead server loses any.

import { stored } from "./files.js";

const STORED = "descent-lab-typing";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/** @param {ParentNode} parent @returns {NodeListOf<Box>} */
function boxesIn(parent) {
  return parent.querySelectorAll("[data-write]");
}

export class Editor {
  /** Text that Python has not taken yet, by the name of its edit. @type {Record<string, string>} */
  #typed = stored((storage) => JSON.parse(storage.getItem(STORED) ?? "{}")) ?? {};
  #clickedInside = false;
  #page;

  /** @param {import("../page.js").Page} page */
  constructor(page) {
    this.#page = page;
    const { root, source, signal } = page;
    root.addEventListener("input", ({ target }) => this.#input(/** @type {Box} */ (target)));
    root.addEventListener("click", (event) => this.#ignoreSecondClick(event), true);
    // At once, so that whatever is typed before the reply belongs to the next scene.
    root.addEventListener("submit", ({ target }) => {
      for (const box of boxesIn(/** @type {HTMLFormElement} */ (target))) box.value = "";
    });
    source.addEventListener("reply", () => this.#forgetTaken(), { signal });
    source.addEventListener("reply", () => this.#sendLeftovers(), { once: true, signal });
  }

  /** Shows the lesson's text in the boxes, but never while newer text is on its way. */
  update() {
    if (!this.#page.source.settled) return;
    for (const box of boxesIn(this.#page.root)) {
      const text = this.#typed[box.dataset.write ?? ""] ?? box.defaultValue;
      if (box.value !== text) box.value = text;
    }
  }

  /** @param {Box} box */
  #input({ dataset, value }) {
    if (!dataset.write) return;
    this.#typed[dataset.write] = value;
    this.#store();
    this.#page.controls.send(dataset.write, value, { replaces: true, changesFiles: true });
  }

  #sendLeftovers() {
    for (const [name, text] of Object.entries(this.#typed))
      this.#page.controls.send(name, text, { changesFiles: true });
  }

  #forgetTaken() {
    const { answered, reply } = this.#page.source;
    if (!reply.keep.lesson) return;
    for (const { name, text } of answered.all("edit")) {
      if (this.#typed[name] === text) delete this.#typed[name];
    }
    this.#store();
    this.update();
  }

  #store() {
    stored((storage) => storage.setItem(STORED, JSON.stringify(this.#typed)));
  }

  /** By a double click's second half, something else may be under the pointer. @param {MouseEvent} event */
  #ignoreSecondClick(event) {
    if (event.detail < 2) {
      this.#clickedInside = event.target instanceof Element && event.target.closest(".editor") !== null;
    } else if (this.#clickedInside) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }
}
