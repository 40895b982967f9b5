// Edits out, parts in. One request is in flight at a time and later edits wait behind it, each
// replacing an earlier one of the same control, so the last value always wins.

const UNHURRIED = 150; // ms

/** Emits "request", "reply" when `parts` is new, and "connection". */
export class Channel extends EventTarget {
  link = "";
  connected = true;
  /** @type {Json} */
  parts = {};
  /** @type {string[]} */
  errors = [];
  /** The characters at fault in a formula. @type {[number, number] | null} */
  place = null;
  /** The request that the latest reply answered. @type {Json} */
  answered = { opening: true, edits: [] };
  /** The rest of the latest reply, such as a download. @type {Json} */
  extras = {};
  /** Fields for every request. @type {Json} */
  standing = { dialog: "" };
  /** The text of the visitor's own files. @type {Record<string, string>} */
  files = {};
  /** @type {Json} */
  #bodies = {};
  /** @type {Edit[]} */
  #queue = [];
  /** Fields for the next request. @type {Json | null} */
  #extra = null;
  /** @type {Json | null} */
  #flight = null;
  /** Requests sent so far. */
  count = 0;
  #later = 0;
  #send;

  /** @param {(request: Json) => void} send */
  constructor(send) {
    super();
    this.#send = send;
  }

  get waiting() {
    return this.#flight !== null;
  }

  /** Whether the parts reflect every edit made so far. */
  get settled() {
    return !this.#queue.length && !this.#flight?.edits.length;
  }

  /** @param {string} name @param {string} text @param {boolean} replaces
   * @param {boolean} shown the page already shows its result, so the server can hear of it later */
  edit(name, text, replaces, shown) {
    if (replaces && this.#queue.at(-1)?.[0] === name) this.#queue.pop();
    this.#queue.push([name, text]);
    clearTimeout(this.#later);
    this.#later = shown ? setTimeout(() => this.flush(), UNHURRIED) : 0;
    this.#pump();
  }

  flush() {
    clearTimeout(this.#later);
    this.#later = 0;
    this.#pump();
  }

  /** @param {string} link */
  open(link) {
    this.#queue = [];
    this.ask({ link, opening: true, ...(this.count ? {} : { restore: this.files }) });
  }

  /** @param {Json} fields */
  ask(fields) {
    this.#extra = { ...this.#extra, ...fields };
    this.#pump();
  }

  /** @param {boolean} connected */
  setConnected(connected) {
    this.connected = connected;
    // A restarted server has lost the files, and any request that was on its way.
    if (connected && this.#flight) this.#launch({ ...this.#flight, restore: this.files });
    else if (connected) this.ask({ restore: this.files });
    this.dispatchEvent(new Event("connection"));
  }

  /** @param {Reply} reply */
  receive(reply) {
    if (!this.#flight || reply.number !== this.#flight.number) return;
    this.answered = this.#flight;
    this.#flight = null;
    this.link = reply.link;
    this.errors = reply.errors;
    this.place = reply.place;
    this.extras = reply;
    const keys = Object.entries(reply.keys);
    if (keys.length) {
      const known = { ...this.#bodies, ...reply.bodies };
      this.#bodies = Object.fromEntries(keys.map(([, key]) => [key, known[key]]));
      this.parts = Object.fromEntries(keys.map(([name, key]) => [name, known[key]]));
    }
    this.#pump(); // first, so that the server works while the browser draws
    this.dispatchEvent(new Event("reply"));
  }

  #pump() {
    if (this.#flight || !((this.#queue.length && !this.#later) || this.#extra)) return;
    const edits = this.#queue.splice(0, 50);
    this.#launch({
      link: this.link,
      edits,
      have: Object.keys(this.#bodies),
      ...this.standing,
      ...this.#extra,
    });
    this.#extra = null;
  }

  /** @param {Json} request */
  #launch(request) {
    this.#flight = { ...request, number: ++this.count };
    this.#send(this.#flight);
    this.dispatchEvent(new Event("request"));
  }
}
