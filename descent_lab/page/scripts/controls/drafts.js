// A box of several lines, such as a rule's. What is typed in it stays until it is used or discarded.

export class Drafts {
  /** By the box's data-draft: its text, and the scene's text that it began from. @type {Map<string, {text: string, base: string}>} */
  #drafts = new Map();
  #root;
  #send;

  /** @param {HTMLElement} root @param {(name: string, text: string) => void} send */
  constructor(root, send) {
    this.#root = root;
    this.#send = send;
    root.addEventListener("input", ({ target }) => isDraftBox(target) && this.#note(target));
    root.addEventListener("change", ({ target }) => isDraftBox(target) && this.#apply(target));
    root.addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
      if (isDraftBox(target) && key === "Enter" && (ctrlKey || metaKey)) this.#apply(target);
    });
    // Or pressing a button would leave the box, and so apply it, before the click has said what to do.
    root.addEventListener("mousedown", (event) => this.#pressed(event) && event.preventDefault());
    root.addEventListener("click", (event) => {
      const [button, box] = this.#pressed(event) ?? [];
      if (box && button?.hasAttribute("data-discard")) this.#discard(box);
      else if (box) this.#apply(box);
    });
  }

  /** Shows the scene's text in each box, unless a draft of that very text is under way. @param {boolean} settled */
  restore(settled) {
    for (const box of this.#root.querySelectorAll("textarea[data-draft]")) {
      if (!isDraftBox(box)) continue;
      const name = box.dataset.draft ?? "";
      const draft = this.#drafts.get(name);
      if (draft && (draft.base === box.defaultValue || !settled)) this.#show(box, draft.text);
      else this.#discard(box);
    }
  }

  /** The server has taken this edit. What has been typed since goes on from its text. @param {Messages.Edit} edit */
  taken({ name, text }) {
    const box = this.#root.querySelector(`textarea[data-draft][data-edit="${name}"]`);
    const draft = isDraftBox(box) && this.#drafts.get(box.dataset.draft ?? "");
    if (draft) draft.base = box.defaultValue;
    if (draft && draft.text === text) this.#discard(box);
  }

  /** @param {Event} event @returns {[Element, HTMLTextAreaElement] | undefined} */
  #pressed({ target }) {
    const button = target instanceof Element ? target.closest("[data-apply], [data-discard]") : null;
    const box = button?.closest(".stack")?.querySelector("textarea");
    return button && box ? [button, box] : undefined;
  }

  /** @param {HTMLTextAreaElement} box */
  #note(box) {
    this.#drafts.set(box.dataset.draft ?? "", { text: box.value, base: box.defaultValue });
    this.#show(box, box.value);
  }

  /** @param {HTMLTextAreaElement} box */
  #apply(box) {
    if (box.value !== box.defaultValue) this.#send(box.dataset.edit ?? "", box.value);
  }

  /** @param {HTMLTextAreaElement} box */
  #discard(box) {
    this.#drafts.delete(box.dataset.draft ?? "");
    this.#show(box, box.defaultValue);
  }

  /** @param {HTMLTextAreaElement} box @param {string} text */
  #show(box, text) {
    if (box.value !== text) box.value = text;
    box.toggleAttribute("data-changed", text !== box.defaultValue);
  }
}

/** @param {unknown} element @returns {element is HTMLTextAreaElement} */
function isDraftBox(element) {
  return element instanceof HTMLTextAreaElement && "draft" in element.dataset;
}
