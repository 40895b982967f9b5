// Runs that Python has computed ahead for a slider's nearby stops, so that a drag needs no round trip.

const REACH = 20; // stops on each side to ask for
const MARGIN = 8; // ask again when the hand comes this near the end of them
const LINGER = 60; // ms, so that a pointer passing over a slider costs nothing

export class Ahead {
  /** The runs on show in place of the server's, by their place. @type {Record<number, RunData>} */
  preview = {};
  /** The request whose reply outdates the preview. */
  #until = 0;
  /** @type {Map<string, Record<number, RunData>>} */
  #known = new Map();
  #name = "";
  /** Counts the changes that make what is known worthless. */
  #epoch = 0;
  #asking = false;
  #timer = 0;
  #source;

  /** @param {HTMLElement} root @param {import("./channel.js").Channel} source */
  constructor(root, source) {
    this.#source = source;
    for (const type of ["pointerover", "pointerdown", "focusin"]) {
      root.addEventListener(type, ({ target }) => {
        clearTimeout(this.#timer);
        if (!(target instanceof HTMLInputElement && target.dataset.knob)) return;
        this.#timer = setTimeout(() => this.prepare(target), type === "pointerover" ? LINGER : 0);
      });
    }
    source.addEventListener("reply", () => this.#replied());
  }

  /** Whether this edit can be shown at once. Call it before the edit is sent. @param {string} name @param {string} text */
  shows(name, text) {
    if (name !== this.#name) this.#forget();
    const runs = this.#known.get(text);
    if (runs) this.preview = runs;
    // Replies already on their way are older than the preview, and must not replace it.
    this.#until = runs ? Number.POSITIVE_INFINITY : Math.min(this.#until, this.#source.count + 1);
    return Boolean(runs);
  }

  /** @param {HTMLInputElement} slider */
  prepare(slider) {
    const { stops, scene } = this.#source.parts;
    const name = slider.dataset.edit ?? "";
    const texts = stops[slider.dataset.stops ?? ""]?.split(" ");
    if (!texts || !name.startsWith("knob.") || scene.mode === "step" || scene.fixed) return;
    if (name !== this.#name) this.#forget();
    this.#name = name;
    const wanted = Array.from({ length: 2 * REACH }, (_, n) => (n % 2 ? -(n + 1) / 2 : n / 2))
      .map((offset) => ({ offset, text: texts[slider.valueAsNumber + offset] }))
      .filter(({ text }) => text && !this.#known.has(text));
    if (this.#asking || !(Math.abs(wanted[0]?.offset) <= MARGIN)) return;
    this.#asking = true;
    this.#source.ask({ ahead: [name, ...wanted.map(({ text }) => text)], epoch: this.#epoch });
  }

  #forget() {
    this.#known.clear();
    this.#name = "";
    this.#epoch++;
  }

  #replied() {
    const { answered, extras, settled } = this.#source;
    if (answered.opening) this.#forget();
    if (answered.ahead) this.#asking = false;
    if (answered.epoch === this.#epoch) {
      for (const [text, runs] of Object.entries(extras.ahead ?? {})) this.#known.set(text, runs);
    }
    if (settled || answered.number >= this.#until) this.preview = {};
  }
}
