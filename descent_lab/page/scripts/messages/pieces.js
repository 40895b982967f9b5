// A request that is too large for one message goes piece by piece, as the server asks for them.

const PIECE = 500_000; // characters
const NO_ROOM_YET = 700; // ms before offering again

/** @typedef {(piece: {text: string, at: number, of: number}) => void} Send */

export class Pieces {
  #text;
  #send;
  #offered = false;
  #timer = 0;

  /** @param {Messages.Request} request @param {Send} send */
  static of(request, send) {
    const text = JSON.stringify(request);
    return text.length > PIECE ? new Pieces(text, send) : undefined;
  }

  /** @param {string} text @param {Send} send */
  constructor(text, send) {
    // In plain ASCII, Python and the browser count alike, and no cut falls inside a character.
    this.#text = text.replace(
      /[\u0080-\uffff]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    this.#send = send;
  }

  /** @param {number} at */
  from(at) {
    // The first piece is one character, which only asks whether there is room.
    const send = () =>
      this.#send({ text: this.#text.slice(at, at ? at + PIECE : 1), at, of: this.#text.length });
    if (at === 0 && this.#offered) this.#timer = setTimeout(send, NO_ROOM_YET);
    else send();
    this.#offered = true;
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
