// Buttons that open a small panel. At most one is open, and any choice or press elsewhere closes it.

export class Menus {
  /** The data-menu of the one that is open. */
  #open = "";
  #root;

  /** @param {HTMLElement} root @param {AbortSignal} signal */
  constructor(root, signal) {
    this.#root = root;
    const closeOutside = (/** @type {Event} */ { target }) => {
      const menu = target instanceof Element ? target.closest(".menu") : null;
      if (!menu?.querySelector(`[data-menu="${this.#open}"]`)) this.#show("");
    };
    root.addEventListener("pointerdown", closeOutside, true);
    root.addEventListener("focusin", closeOutside);
    root.addEventListener("click", ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      // Zooming is done in several presses.
      if (!button || button.dataset.zoom) return;
      this.#show(button.dataset.menu === this.#open ? "" : (button.dataset.menu ?? ""));
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#show(""), { signal, capture: true });
  }

  /** After new HTML, which knows nothing of what is open. */
  update() {
    for (const button of this.#root.querySelectorAll("[data-menu]")) {
      const isOpen = `${button.getAttribute("data-menu") === this.#open}`;
      if (button.getAttribute("aria-expanded") !== isOpen) button.setAttribute("aria-expanded", isOpen);
    }
  }

  /** @param {string} name */
  #show(name) {
    // Or the focus would be lost with the panel that held it.
    const button = this.#root.querySelector('[data-menu][aria-expanded="true"]');
    if (button instanceof HTMLElement && button.nextElementSibling?.contains(document.activeElement))
      button.focus();
    this.#open = name;
    this.update();
  }
}
