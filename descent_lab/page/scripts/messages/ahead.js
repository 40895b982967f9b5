// Runs that Python has computed ahead for a slider's nearby stops, so that a drag needs no round trip.

const REACH = 20; // stops on each side to ask for
const MARGIN = 8; // ask again when the hand comes this near the end of them
// A request holds up any change behind it. So a batch begins small, and grows while that costs little.
const FIRST_BATCH = 6; // stops
const EXPECTED = 12; // stops, before any hand has come
const MOST_GROWTH = 3; // times, from one to the next
const PATIENCE = 100; // ms that a batch may take, beyond a round trip
const LINGER = 60; // ms, so that a pointer passing over a slider costs nothing
const FAR = 80; // ms for a round trip, past which a slider's first move would be felt to lag

/** @typedef {{slider: HTMLInputElement, runs: Map<string, Record<number, RunData>>}} Stops by their text */

/** By the time that the page itself took. The first replies would count the work of starting, too. */
function isFar() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return visit !== undefined && visit.responseEnd - visit.requestStart > FAR;
}

/** Whether a move of one slider leaves the other's run as it is. @param {HTMLInputElement[]} sliders */
function areApart(...sliders) {
  const [first, second] = sliders.map(({ dataset }) => dataset.ahead);
  return first !== second && !sliders.some(({ dataset }) => "shared" in dataset);
}

export class Ahead {
  /** The runs on show in place of the server's, by their place. @type {Record<number, RunData>} */
  preview = {};
  /** The request whose reply outdates the preview. */
  #until = 0;
  /** By the name of the slider's edit. @type {Map<string, Stops>} */
  #known = new Map();
  /** What has been asked for and not yet answered, while it is still wanted. @type {Messages.Ahead | undefined} */
  #asked;
  /** @type {Edit} */
  #latest = ["", ""];
  #timer = 0;
  #batch = FIRST_BATCH;
  /** The quickest that any request has been answered, in ms. */
  #roundTrip = Number.POSITIVE_INFINITY;
  /** The one that a hand is at. @type {HTMLInputElement | undefined} */
  #slider;
  /** Those that get their nearest stops in turn, until the first edit. @type {HTMLInputElement[]} */
  #expected = [];
  #source;

  /** @param {import("./channel.js").Channel} source @param {AbortSignal} signal */
  constructor(source, signal) {
    this.#source = source;
    source.addEventListener("reply", () => this.#replied(), { signal });
  }

  /** A pointer has come to something, or pressed it. @param {EventTarget | null} target @param {boolean} passing */
  approach(target, passing) {
    clearTimeout(this.#timer);
    if (target instanceof HTMLInputElement)
      this.#timer = setTimeout(() => this.prepare(target), passing ? LINGER : 0);
  }

  /** Whether this edit can be shown at once. Call it before the edit is sent. @param {string} name @param {string} text */
  shows(name, text) {
    const own = this.#known.get(name);
    this.#expected = [];
    this.#forget(({ slider }) => slider !== own?.slider && !(own && areApart(slider, own.slider)));
    this.#latest = [name, text];
    const runs = own?.runs.get(text);
    if (runs) this.preview = { ...this.preview, ...runs };
    // Replies already on their way are older than the preview, and must not replace it.
    this.#until = runs ? Number.POSITIVE_INFINITY : Math.min(this.#until, this.#source.count + 1);
    return Boolean(runs);
  }

  /** The first move may be of any of these. Near the server, only the likeliest needs help. @param {HTMLInputElement[]} sliders */
  expect([likeliest, ...others]) {
    this.#expected = others;
    if (likeliest) this.#ask(likeliest, EXPECTED);
  }

  /** @param {HTMLInputElement} slider */
  prepare(slider) {
    if (!("ahead" in slider.dataset)) return;
    this.#slider = slider;
    this.#ask(slider, this.#batch);
  }

  /** @param {HTMLInputElement} slider @param {number} count of stops */
  #ask(slider, count) {
    const { stops, scene } = this.#source.parts;
    const name = slider.dataset.edit ?? "";
    const texts = stops[slider.dataset.stops ?? ""]?.split(" ");
    if (!texts || !scene.traits.sendsAhead) return;
    if (this.#source.reply.pause) return; // a busy server computes nothing ahead
    const runs = this.#known.get(name)?.runs ?? new Map();
    this.#known.set(name, { slider, runs });
    const wanted = Array.from({ length: 2 * REACH }, (_, n) => (n % 2 ? -(n + 1) / 2 : n / 2))
      .map((offset) => ({ offset, text: texts[slider.valueAsNumber + offset] }))
      .filter(({ text }) => text && !runs.has(text));
    if (this.#asked || !(Math.abs(wanted[0]?.offset) <= MARGIN)) return;
    this.#asked = { kind: "ahead", name, texts: wanted.slice(0, count).map(({ text }) => text) };
    this.#source.ask(this.#asked);
  }

  /** @param {(stops: Stops) => boolean} isOutdated */
  #forget(isOutdated) {
    for (const [name, stops] of this.#known) if (isOutdated(stops)) this.#known.delete(name);
    if (this.#asked && !this.#known.has(this.#asked.name)) this.#asked = undefined;
  }

  #replied() {
    const { answered, reply, settled } = this.#source;
    if (answered.has("open")) this.#forget(() => true);
    this.#roundTrip = Math.min(this.#roundTrip, answered.milliseconds);
    if (this.#asked && answered.wishes.includes(this.#asked)) {
      const { name } = this.#asked;
      const batch = Object.entries(reply.ahead);
      for (const [text, runs] of batch) this.#known.get(name)?.runs.set(text, runs);
      this.#asked = undefined;
      // A move that came before its batch need not wait for its own reply too.
      if (!settled && this.#latest[0] === name) this.shows(...this.#latest);
      const growth = Math.min(PATIENCE / Math.max(answered.milliseconds - this.#roundTrip, 1), MOST_GROWTH);
      this.#batch = Math.min(Math.max(Math.round(growth * batch.length), 2), 2 * REACH);
      if (batch.length) this.#goOn(growth >= 1);
    }
    if (settled || answered.number >= this.#until) this.preview = {};
  }

  /** With the slider at hand, or else with the next that is expected. @param {boolean} isQuick */
  #goOn(isQuick) {
    if (isQuick && this.#slider?.isConnected) this.prepare(this.#slider);
    const next = !this.#asked && isFar() && this.#expected.shift();
    if (next) this.#ask(next, EXPECTED);
  }
}
