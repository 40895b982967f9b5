// What the page has to say: bad input, a long wait, or a lost connection.

import { add, find } from "./dom.js";

const PATIENCE = 1200; // ms without a reply before the page says so

export class Notices {
  #timer = 0;
  #root;

  /** @param {HTMLElement} root @param {import("./channel.js").Channel} source */
  constructor(root, source) {
    this.#root = root;
    const update = () => {
      clearTimeout(this.#timer);
      this.#toggle("waiting", false);
      this.#toggle("disconnected", !source.connected);
      if (source.waiting && source.connected) {
        this.#timer = setTimeout(() => this.#toggle("waiting", true), PATIENCE);
      }
    };
    for (const type of ["request", "reply", "connection"]) source.addEventListener(type, update);
    root.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("[data-dismiss]")) this.show([]);
    });
  }

  /** @param {string[]} messages */
  show(messages) {
    const lines = find(this.#root, '[data-notice="errors"] div');
    lines.replaceChildren();
    for (const message of messages) add(lines, "p", "").textContent = message;
    this.#toggle("errors", messages.length > 0);
  }

  /** @param {string} name @param {boolean} shown */
  #toggle(name, shown) {
    const notice = this.#root.querySelector(`[data-notice="${name}"]`);
    notice?.toggleAttribute("hidden", !shown);
    if (!notice || !shown) return;
    // Shown afresh, a popover comes out on top of an open dialog.
    for (const open of [false, true]) find(this.#root, ".notices").togglePopover(open);
  }
}
