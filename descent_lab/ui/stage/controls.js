// Turns input on any element with data-edit into an edit, and shows the scene's values in them.

import { Ahead } from "./ahead.js";

/** Emits "edit" for each edit, and then "preview" if its runs are at hand. */
export class Controls extends EventTarget {
  /** Counts presses of a pointer. */
  gesture = 0;
  /** Whether the latest edit came from a pointer that was being held. */
  dragged = false;
  /** @type {EventTarget | null} */
  #held = null;
  #keyHeld = false;
  /** The box being typed in. @type {EventTarget | null} */
  #typing = null;
  #root;
  #channel;

  /** @param {HTMLElement} root @param {import("./channel.js").Channel} channel */
  constructor(root, channel) {
    super();
    this.#root = root;
    this.#channel = channel;
    this.ahead = new Ahead(root, channel);
    root.addEventListener("input", (event) => this.#input(event.target));
    root.addEventListener("change", (event) => this.#change(event.target));
    root.addEventListener("click", (event) => this.#click(event.target));
    root.addEventListener("focusout", () => (this.#typing = null));
    root.addEventListener("keydown", (event) => (this.#keyHeld = event.repeat));
    root.addEventListener("keyup", () => (this.#keyHeld = false));
    const press = (/** @type {Event} */ event) => {
      this.gesture++;
      this.#held = event.target;
      const slider = event.target;
      if (!(slider instanceof HTMLInputElement && slider.dataset.stops)) return;
      // A finger that only scrolls the page has moved the thumb by the time that is clear.
      const [position, text] = [
        slider.value,
        /** @type {HTMLInputElement} */ (slider.nextElementSibling).value,
      ];
      slider.onpointercancel = () => {
        if (slider.value !== position) this.send(slider.dataset.edit ?? "", text, true);
      };
    };
    root.addEventListener("pointerdown", press, true);
    for (const type of ["pointerup", "pointercancel"]) {
      const release = () => {
        this.#held = null;
        channel.flush();
      };
      addEventListener(type, release, true);
    }
  }

  get busy() {
    return this.#held !== null || this.#keyHeld;
  }

  /** @param {string} name @param {string} text @param {boolean} [replaces] */
  send(name, text, replaces = false) {
    this.dragged = this.#held !== null;
    const shown = this.ahead.shows(name, text);
    this.#channel.edit(name, text, replaces, shown && this.dragged);
    this.dispatchEvent(new CustomEvent("edit", { detail: [name, text] }));
    if (shown) this.dispatchEvent(new Event("preview"));
  }

  /** Puts the scene's value back in every control that is not in somebody's hand. */
  restore() {
    for (const control of this.#root.querySelectorAll("[data-edit]")) {
      if (control instanceof HTMLSelectElement) {
        const index = [...control.options].findIndex((option) => option.defaultSelected);
        if (control.selectedIndex !== index) control.selectedIndex = index;
      } else if (control instanceof HTMLInputElement && control !== this.#typing) {
        control.checked = control.defaultChecked;
        if (control.value !== control.defaultValue) control.value = control.defaultValue;
      }
    }
  }

  /** Keeps a refused formula in its box, with the fault selected. @param {Edit} edit @param {[number, number] | null} place */
  refused([name, text], place) {
    const box = this.#root.querySelector(`input[data-edit="${name}"][data-keep]`);
    if (!(box instanceof HTMLInputElement)) return;
    box.value = text;
    this.#typing = box;
    box.focus();
    // Python counts characters, and the browser counts their UTF-16 halves.
    const [from, to] = (place ?? [0, text.length]).map((at) => [...text].slice(0, at).join("").length);
    box.setSelectionRange(from, to);
  }

  /** @param {EventTarget | null} input */
  #input(input) {
    if (!(input instanceof HTMLInputElement) || !input.dataset.edit) return;
    if (input.type === "text") this.#typing = input;
    if (input.type !== "range") return;
    const { stops, scene } = this.#channel.parts;
    const text = stops[input.dataset.stops ?? ""].split(" ")[input.valueAsNumber];
    const together = scene.share && input.dataset.knob === "alpha";
    const sliders = together ? this.#root.querySelectorAll('.run [data-knob="alpha"]') : [input];
    for (const slider of /** @type {Iterable<HTMLInputElement>} */ (sliders)) {
      slider.value = input.value;
      /** @type {HTMLInputElement} */ (slider.nextElementSibling).value = text;
    }
    this.send(input.dataset.edit, text, true);
    this.ahead.prepare(input);
  }

  /** @param {EventTarget | null} control */
  #change(control) {
    if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) return;
    if (!control.dataset.edit || control.type === "range") return;
    this.#typing = null;
    const ticked = control instanceof HTMLInputElement && control.checked;
    this.send(control.dataset.edit, control.type === "checkbox" ? `${Number(ticked)}` : control.value);
  }

  /** @param {EventTarget | null} target */
  #click(target) {
    if (!(target instanceof Element)) return;
    const button = target.closest("button");
    const card = target.closest(".run:not(.selected)");
    if (button?.dataset.edit) this.send(button.dataset.edit, button.value);
    else if (card instanceof HTMLElement && !target.closest("input, select")) {
      this.send("select", `${Number(card.dataset.run) + 1}`);
    }
  }
}
