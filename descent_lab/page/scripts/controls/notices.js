// What the page has to say: bad input, a long wait, or a lost connection.

import { add, find, setText } from "../dom.js";

const PATIENCE = 1200; // ms without a reply before the page says so

export class Notices {
  #timer = 0;
  #root;
  /** Where the notices are while no dialog is open. @type {Element | null | undefined} */
  #home;

  /** @param {HTMLElement} root @param {import("../messages/channel.js").Channel} source @param {AbortSignal} signal */
  constructor(root, source, signal) {
    this.#root = root;
    const update = () => {
      clearTimeout(this.#timer);
      this.#toggle("waiting", false);
      this.#toggle("disconnected", !source.connected);
      if (source.waiting && source.connected) {
        this.#timer = setTimeout(() => this.#toggle("waiting", true), PATIENCE);
      }
    };
    for (const type of ["request", "reply", "connection"]) source.addEventListener(type, update, { signal });
    for (const type of ["request", "status"])
      source.addEventListener(type, () => this.report(source.status), { signal });
    root.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("[data-dismiss]")) this.show([]);
    });
    new MutationObserver(() => this.#followDialog()).observe(root, {
      subtree: true,
      attributeFilter: ["open"],
    });
  }

  /** @param {string[]} messages */
  show(messages) {
    const lines = find(this.#root, '[data-notice="errors"] div');
    lines.replaceChildren();
    for (const message of messages) add(lines, "p", "").textContent = message;
    this.#toggle("errors", messages.length > 0);
  }

  /** @param {string} status the server's words on the wait, if it has sent any */
  report(status) {
    const notice = this.#root.querySelector('[data-notice="waiting"]');
    if (notice) setText(notice, status || (notice.getAttribute("data-words") ?? ""));
  }

  /** @param {string} name @param {boolean} shown */
  #toggle(name, shown) {
    this.#root.querySelector(`[data-notice="${name}"]`)?.toggleAttribute("hidden", !shown);
  }

  /** An open dialog covers and disables everything outside itself, so the notices move into it. */
  #followDialog() {
    const notices = find(this.#root, ".notices");
    this.#home ??= notices.parentElement;
    const place = this.#root.querySelector("dialog[open] > [data-notices-slot]") ?? this.#home;
    if (notices.parentElement !== place) place?.append(notices);
  }
}
