// Turns input on any element with data-edit into an edit, and shows the scene's values in them.

import { Ahead } from "../messages/ahead.js";
import { Drafts } from "./drafts.js";

const DOUBLE_TAP = 500; // ms

/** Focus alone would leave the box where a phone's stage covers it. @param {HTMLElement} box */
function reveal(box) {
  box.focus({ preventScroll: true });
  box.scrollIntoView({ block: "nearest" });
}

/** Emits "edit" for each edit, and then "preview" if its runs are at hand. */
export class Controls extends EventTarget {
  /** Counts presses of a pointer. */
  gesture = 0;
  /** Whether the latest edit came from a pointer that was being held. */
  dragged = false;
  /** @type {EventTarget | null} */
  #held = null;
  #keyHeld = false;
  #byTouch = false;
  /** When the latest click came, if it was on a button with data-once. @type {number | undefined} */
  #onceAt;
  /** The box being typed in. @type {EventTarget | null} */
  #typing = null;
  #drafts;
  #root;
  #channel;

  /** @param {HTMLElement} root @param {import("../messages/channel.js").Channel} channel @param {AbortSignal} signal */
  constructor(root, channel, signal) {
    super();
    this.#root = root;
    this.#channel = channel;
    this.ahead = new Ahead(channel, signal);
    this.#drafts = new Drafts(root, (name, text) => this.send(name, text));
    for (const type of ["pointerover", "pointerdown", "focusin"]) {
      root.addEventListener(type, ({ target }) => this.ahead.approach(target, type === "pointerover"));
    }
    const anywhere = { signal, capture: true };
    root.addEventListener("input", (event) => this.#input(event.target));
    root.addEventListener("change", (event) => this.#change(event.target));
    root.addEventListener("click", (event) => this.#dropSecondClick(event), true);
    root.addEventListener("click", (event) => this.#click(event.target));
    root.addEventListener("focusout", () => (this.#typing = null));
    addEventListener("keydown", (event) => (this.#keyHeld = event.repeat), anywhere);
    addEventListener("keyup", () => (this.#keyHeld = false), anywhere);
    const press = (/** @type {PointerEvent} */ event) => {
      this.#leaveBox(event.target);
      this.#byTouch = event.pointerType === "touch";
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
        if (slider.value !== position) this.send(slider.dataset.edit ?? "", text, { replaces: true });
      };
    };
    root.addEventListener("pointerdown", press, true);
    for (const type of ["pointerup", "pointercancel"]) {
      const release = () => {
        this.#held = null;
        channel.letGo();
      };
      addEventListener(type, release, anywhere);
    }
  }

  get busy() {
    return this.#held !== null || this.#keyHeld;
  }

  /**
   * @param {string} name @param {string} text
   * @param {Omit<import("../messages/channel.js").Change, "ask" | "shown">} [how]
   */
  send(name, text, how = {}) {
    this.dragged = this.#held !== null;
    const shown = this.ahead.shows(name, text);
    const pace = { shown: shown && this.dragged, midDrag: this.dragged };
    this.#channel.change({ ask: { kind: "edit", name, text }, ...pace, ...how });
    this.dispatchEvent(new CustomEvent("edit", { detail: [name, text] }));
    if (shown) this.dispatchEvent(new Event("preview"));
  }

  /** It is most likely to be of the selected run's first knob. */
  expectFirstMove() {
    const sliders = [".run.selected", ".run:not(.selected)"].flatMap((card) => [
      ...this.#root.querySelectorAll(`${card} > div [data-ahead]:enabled`),
    ]);
    this.ahead.expect(/** @type {HTMLInputElement[]} */ (sliders));
  }

  /** @param {Messages.File["use"]} use @param {string} contents */
  sendFile(use, contents) {
    this.ahead.shows(use, "");
    this.#channel.change({ ask: { kind: "file", use, contents } });
    this.dispatchEvent(new CustomEvent("edit", { detail: [use, ""] }));
  }

  /** Takes in a reply, once its HTML is in the page. @param {boolean} settled */
  update(settled) {
    const { answered, reply } = this.#channel;
    const edits = answered.all("edit");
    if (settled) this.#restore();
    if (!reply.errors.length) for (const edit of edits) this.#drafts.taken(edit);
    this.#drafts.restore(settled);
    const last = edits.at(-1);
    if (last && reply.errors.length) this.#refused(last, reply.place);
    else if (last?.name === "formula")
      this.#root.querySelector(".as-read")?.scrollIntoView({ block: "nearest" });
    // A rule that has just been made is there to be typed in.
    const box = this.#root.querySelector("textarea[data-draft]");
    const rules = new URLSearchParams(reply.link).getAll("rule").length;
    const before = new URLSearchParams(answered.link).getAll("rule").length;
    if (last && rules > before && !this.#channel.parts.scene.page && box instanceof HTMLElement) reveal(box);
  }

  /** Puts the scene's value back in every control that is not in somebody's hand. */
  #restore() {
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

  /** Keeps a refused formula or rule in its box, with the fault selected. @param {Messages.Edit} edit @param {[number, number] | null} place */
  #refused({ name, text }, place) {
    const box = this.#root.querySelector(`[data-edit="${name}"]:is([data-keep], [data-draft])`);
    if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return;
    if (box instanceof HTMLInputElement) box.value = text;
    this.#typing = box;
    reveal(box);
    // Python counts characters, and the browser counts their UTF-16 halves.
    const [from, to] = (place ?? [box instanceof HTMLInputElement ? 0 : text.length, text.length]).map(
      (at) => [...text].slice(0, at).join("").length,
    );
    box.setSelectionRange(from, to);
  }

  /** Plotly keeps a press from moving the focus, which is what enters a typed value. @param {EventTarget | null} pressed */
  #leaveBox(pressed) {
    const focus = document.activeElement;
    if (pressed instanceof Element && pressed.closest(".stage, .plot") && focus instanceof HTMLElement)
      focus.blur();
  }

  /**
   * After a click on a button with data-once, something else is under the pointer, such as the next run's ×.
   * The second click of a double click is not meant for that.
   * @param {MouseEvent} click
   */
  #dropSecondClick(click) {
    if (this.#onceAt !== undefined) {
      // Not every browser counts taps as it counts clicks.
      const doubleTap = this.#byTouch && click.timeStamp - this.#onceAt < DOUBLE_TAP;
      if (click.detail > 1 || doubleTap || this.#keyHeld) {
        click.preventDefault();
        click.stopPropagation();
        return;
      }
    }
    const once = click.target instanceof Element && click.target.closest("[data-once]");
    this.#onceAt = once ? click.timeStamp : undefined;
  }

  /** @param {EventTarget | null} input */
  #input(input) {
    if (!(input instanceof HTMLInputElement) || !input.dataset.edit) return;
    if (input.type === "text") this.#typing = input;
    if (input.type !== "range") return;
    const { stops } = this.#channel.parts;
    const text = stops[input.dataset.stops ?? ""].split(" ")[input.valueAsNumber];
    const sliders = "shared" in input.dataset ? this.#root.querySelectorAll("[data-shared]") : [input];
    for (const slider of /** @type {Iterable<HTMLInputElement>} */ (sliders)) {
      slider.value = input.value;
      /** @type {HTMLInputElement} */ (slider.nextElementSibling).value = text;
    }
    this.send(input.dataset.edit, text, { replaces: true });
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
    if (button?.dataset.edit)
      this.send(button.dataset.edit, button.value, {
        givesWay: "givesWay" in button.dataset,
        changesFiles: button.closest("[data-changes-files]") !== null,
      });
    else if (card instanceof HTMLElement && !target.closest("input, select, textarea")) {
      this.send("select", `${Number(card.dataset.run) + 1}`);
    }
  }
}
