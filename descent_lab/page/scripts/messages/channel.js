// Changes out, parts in. One request is in flight at a time and later changes wait behind it, each
// replacing an earlier one of the same control, so the last value always wins.

import { Pieces } from "./pieces.js";

const UNHURRIED = 150; // ms
const MOST_CHANGES = 50; // in one request

/**
 * @typedef {object} Change
 * @property {Messages.Edit | Messages.File} ask
 * @property {boolean} [replaces] an earlier edit of the same control that is still waiting
 * @property {boolean} [shown] the page already shows its result, so the server can hear of it later
 * @property {boolean} [midDrag] so it keeps to the pause that a busy server asks for
 * @property {boolean} [givesWay] it is itself long work, which a newer change calls off
 * @property {boolean} [changesFiles] so it must not be answered twice
 */

/** A request that is on its way, or has been answered. */
export class Exchange {
  /** @param {string} link @param {string} dialog @param {Change[]} changes @param {Messages.Ask[]} wishes */
  constructor(link, dialog, changes, wishes) {
    this.link = link;
    this.dialog = dialog;
    this.changes = changes;
    this.wishes = wishes;
    this.number = 0;
    this.sentAt = performance.now();
    /** Until it was answered. */
    this.milliseconds = Number.POSITIVE_INFINITY;
  }

  get asks() {
    return [...this.wishes, ...this.changes.map(({ ask }) => ask)];
  }

  /**
   * @template {Messages.Ask["kind"]} Kind @param {Kind} kind
   * @returns {Extract<Messages.Ask, {kind: Kind}>[]}
   */
  all(kind) {
    return /** @type {any} */ (this.asks.filter((ask) => ask.kind === kind));
  }

  /** @param {Messages.Ask["kind"][]} kinds */
  has(...kinds) {
    return this.asks.some(({ kind }) => kinds.includes(kind));
  }

  get carriesFiles() {
    return this.has("file") || this.all("restore").some(({ files }) => Object.keys(files).length > 0);
  }
}

/** Emits "request", "reply" when `parts` is new, "status", and "connection". */
export class Channel extends EventTarget {
  link = "";
  connected = true;
  /** @type {Json} */
  parts = {};
  /** The latest reply. @type {Messages.Parts} */
  reply = noNews(0, "");
  /** The request that it answered. */
  answered = new Exchange("", "", [], [{ kind: "open" }]);
  /** The dialog that is open. */
  dialog = "";
  /** The piece of long work that every request is to keep, or 0. */
  tile = 0;
  /** The text of the visitor's own files. @type {Record<string, string>} */
  files = {};
  /** What the server last said of the request in flight, if that takes long. */
  status = "";
  /** Messages sent so far. */
  count = 0;
  /** @type {Pieces | undefined} */
  #pieces;
  /** @type {Json} */
  #bodies = {};
  /** @type {Change[]} */
  #queue = [];
  /** What the next request is to ask for, one of each kind. @type {Map<string, Messages.Ask> | null} */
  #wishes = null;
  /** @type {string | undefined} */
  #opening;
  /** @type {Exchange | null} */
  #flight = null;
  #later = 0;
  #pausing = 0;
  #send;
  #browser;

  /** @param {(message: Messages.Message) => void} send @param {Messages.Browser} browser */
  constructor(send, browser) {
    super();
    this.#send = send;
    this.#browser = browser;
  }

  get waiting() {
    return this.#flight !== null;
  }

  /** Whether the parts reflect every change made so far. */
  get settled() {
    return !this.#queue.length && !this.#flight?.changes.length;
  }

  /** @param {Change} change */
  change(change) {
    const before = this.#queue.at(-1)?.ask;
    const isSameControl =
      before?.kind === "edit" && change.ask.kind === "edit" && before.name === change.ask.name;
    if (change.replaces && isSameControl) this.#queue.pop();
    this.#queue.push(change);
    clearTimeout(this.#later);
    this.#later = change.shown ? setTimeout(() => this.#flush(), UNHURRIED) : 0;
    this.#pump();
  }

  #flush() {
    clearTimeout(this.#later);
    this.#later = 0;
    this.#pump();
  }

  /** The last move of a drag waits for nothing. */
  letGo() {
    for (const change of this.#queue) change.midDrag = false;
    this.#flush();
  }

  /** @param {string} link */
  open(link) {
    this.#queue = [];
    this.#opening = link;
    this.ask({ kind: "open" }, ...(this.count ? [] : [this.#restore()]));
  }

  /** With nothing to ask for, the page is only brought up to date. @param {Messages.Ask[]} wishes */
  ask(...wishes) {
    this.#wishes ??= new Map();
    for (const wish of wishes) this.#wishes.set(wish.kind, wish);
    this.#pump();
  }

  /** @param {boolean} connected */
  setConnected(connected) {
    this.connected = connected;
    // A restarted server has lost the files, and any request that was on its way.
    if (connected && this.#flight) this.#sendAgainWithFiles(this.#flight);
    else if (connected) this.ask(this.#restore());
    this.dispatchEvent(new Event("connection"));
  }

  /** @param {string} words */
  report(words) {
    if (!this.#flight) return;
    this.status = words;
    this.dispatchEvent(new Event("status"));
    this.#pump();
  }

  /** @param {Messages.Reply} reply */
  receive(reply) {
    if (!this.#flight || reply.number !== this.count) return;
    switch (reply.kind) {
      case "next-piece":
        return this.#pieces?.from(reply.at);
      case "files-wanted":
        return this.#sendAgainWithFiles(this.#flight);
      case "refusal":
        return this.#take({ ...noNews(reply.number, this.link), errors: [reply.reason] }, this.#flight);
      case "parts":
        return this.#take(reply, this.#flight);
      default:
        throw new Error(`not a reply: ${JSON.stringify(reply).slice(0, 80)}`);
    }
  }

  /** @param {Messages.Parts} reply @param {Exchange} answered */
  #take(reply, answered) {
    // A host may keep a visitor's last message, which should not be their file.
    if (answered.carriesFiles) this.#wishes ??= new Map();
    answered.milliseconds = performance.now() - answered.sentAt;
    this.answered = answered;
    this.#flight = null;
    this.link = reply.link;
    this.reply = reply;
    const keys = Object.entries(reply.keys);
    if (keys.length) {
      const known = { ...this.#bodies, ...reply.bodies };
      this.#bodies = Object.fromEntries(keys.map(([, key]) => [key, known[key]]));
      this.parts = Object.fromEntries(keys.map(([name, key]) => [name, known[key]]));
    }
    this.#pause(reply.pause);
    this.#pump(); // first, so that the server works while the browser draws
    this.dispatchEvent(new Event("reply"));
  }

  /** @param {number} milliseconds */
  #pause(milliseconds) {
    const resume = () => {
      this.#pausing = 0;
      this.#pump();
    };
    clearTimeout(this.#pausing);
    this.#pausing = milliseconds && setTimeout(resume, milliseconds);
  }

  get #hasChangesDue() {
    return !this.#later && this.#queue.some(({ midDrag }) => !(midDrag && this.#pausing));
  }

  /** @returns {Messages.Restore} */
  #restore() {
    return { kind: "restore", files: this.files };
  }

  /** @param {Exchange} flight */
  #sendAgainWithFiles({ link, dialog, changes, wishes }) {
    const others = wishes.filter(({ kind }) => kind !== "restore");
    this.#launch(new Exchange(link, dialog, changes, [...others, this.#restore()]));
  }

  #pump() {
    this.#overtake();
    if (this.#flight || !(this.#hasChangesDue || this.#wishes)) return;
    const wishes = new Map(this.#wishes);
    if (this.tile && !wishes.has("tile")) wishes.set("tile", { kind: "tile", number: this.tile });
    const [link, changes] = [this.#opening ?? this.link, this.#queue.splice(0, MOST_CHANGES)];
    this.#wishes = null;
    this.#opening = undefined;
    this.#launch(new Exchange(link, this.dialog, changes, [...wishes.values()]));
  }

  /** Newer changes need not wait for a long request. Sent in its place, they make the server drop it. */
  #overtake() {
    const flight = this.#flight;
    if (!(flight && this.status && this.#queue.length)) return;
    if (flight.carriesFiles || flight.changes.some((change) => change.changesFiles)) return;
    const changes = [...flight.changes.filter((change) => !change.givesWay), ...this.#queue];
    if (changes.length > MOST_CHANGES) return;
    this.#queue = [];
    this.#launch(new Exchange(flight.link, flight.dialog, changes, flight.wishes));
  }

  /** @param {Exchange} exchange */
  #launch(exchange) {
    const { link, dialog, asks } = exchange;
    const browser = this.#browser;
    this.status = "";
    this.#flight = exchange;
    exchange.number = ++this.count;
    /** @type {Messages.Request} */
    const request = {
      kind: "request",
      number: this.count,
      link,
      asks,
      have: Object.keys(this.#bodies),
      dialog,
      browser,
    };
    this.#pieces?.stop();
    this.#pieces = Pieces.of(request, (piece) =>
      this.#send({ kind: "piece", ...piece, number: ++this.count, browser }),
    );
    if (this.#pieces) this.#pieces.from(0);
    else this.#send(request);
    this.dispatchEvent(new Event("request"));
  }
}

/** A reply that leaves the page as it is. @param {number} number @param {string} link @returns {Messages.Parts} */
export function noNews(number, link) {
  const nothing = { errors: [], place: null, keys: {}, bodies: {}, keep: {}, ahead: {} };
  return { kind: "parts", number, link, ...nothing, download: null, picture: null, pause: 0 };
}
