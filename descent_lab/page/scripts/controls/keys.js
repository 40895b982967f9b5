// Who gets a key: the control that has the focus, or the play bar and the lesson.
//
// A control that was reached with Tab keeps the keys that it has a use for. One that has the focus only
// because it was clicked or dragged gives them up, so that it never matters where the pointer was last.

const CONTROLS = "input, select, button, summary, a, [tabindex]";
const TEXT_BOXES = "input[type=text], textarea";
const TAKES_SPACE = "input:not([type=range]), select, button, summary, a";
const TAKES_ARROWS = "input, select, .start, .grip, [role=application]";
const STRIDE = 10; // steps for an arrow with Shift

export class Keys {
  /** The controls that a pointer has pressed since the last Tab. @type {WeakSet<Element>} */
  #pressed = new WeakSet();
  #page;

  /** @param {import("../page.js").Page} page */
  constructor(page) {
    this.#page = page;
    const note = (/** @type {Event} */ { target }) => {
      const control =
        target instanceof Element && (target.closest("label")?.control ?? target.closest(CONTROLS));
      if (control) this.#pressed.add(control);
    };
    page.root.addEventListener("pointerdown", note, true);
    addEventListener("keydown", (event) => this.#keyDown(event), { signal: page.signal, capture: true });
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    if (event.key === "Tab") this.#pressed = new WeakSet();
    const { player, root } = this.#page;
    if (!player || event.ctrlKey || event.metaKey || event.altKey || root.querySelector("dialog[open]"))
      return;
    const action = this.#action(event);
    const focus = event.target instanceof HTMLElement ? event.target : document.body;
    if (!action || this.#keeps(focus, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.#pressed.has(focus)) focus.blur(); // or Space would still press a button as it comes up
    action();
  }

  /** @param {Element} focus @param {string} key */
  #keeps(focus, key) {
    if (["PageUp", "PageDown", "Escape"].includes(key)) return false; // a clicker always works
    if (focus.matches(TEXT_BOXES)) return true;
    if (this.#pressed.has(focus)) return false;
    return focus.matches(
      key === " " ? TAKES_SPACE : key.startsWith("Arrow") ? TAKES_ARROWS : "input, select",
    );
  }

  /** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
  #action({ key, shiftKey }) {
    const { facts, player, lesson, controls } = this.#page;
    const stride = shiftKey ? STRIDE : 1;
    const [back, on] = [() => lesson.click(-1), () => lesson.click(1)];
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => player.toggle(),
      ArrowLeft: () => player.step(-stride),
      ArrowRight: () => player.step(stride),
      Home: () => player.seek(0),
      End: () => player.seek(player.steps),
    };
    if (facts.page || facts.present) Object.assign(actions, { PageUp: back, PageDown: on });
    if (facts.present) {
      // Clickers differ in which of these they send.
      Object.assign(actions, { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on });
      actions.Escape = () => controls.send("present", "0");
    }
    return actions[key];
  }
}
