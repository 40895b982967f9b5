// Keeps the scene in the address bar: one history entry for each gesture, however long.

const PAUSE = 700; // ms; the same control used again within this is the same gesture
const THROTTLE = 350; // ms; Safari refuses a page that rewrites its address much more often

export class Address {
  #control = "";
  #gesture = -1;
  #editedAt = 0;
  #writtenAt = 0;
  #fresh = false;
  /** Whether the throttle is holding a write back. */
  #behind = false;
  #timer = 0;
  #channel;
  #controls;

  /** @param {import("../../page/scripts/page.js").Page} page */
  constructor({ source: channel, controls, signal }) {
    this.#channel = channel;
    this.#controls = controls;
    channel.addEventListener("reply", () => this.#replied(), { signal });
    // Later, so that a reply that also moves the play bar has claimed its history entry by then.
    channel.addEventListener("moment", () => queueMicrotask(() => this.#writeSoon(true)), { signal });
    for (const type of ["pointerup", "keyup"])
      addEventListener(type, () => this.#behind && this.#write(), { signal });
    addEventListener("popstate", () => this.#follow(), { signal });
  }

  /** Back or Forward has changed the address. */
  #follow() {
    this.#behind = false;
    clearTimeout(this.#timer);
    this.#control = "";
    this.#channel.open(location.search);
  }

  #replied() {
    const { answered, link } = this.#channel;
    const ask = answered.changes.at(-1)?.ask;
    const control = ask?.kind === "file" ? ask.use : ask?.name;
    if (!control) {
      if (answered.has("open", "commit")) history.replaceState(null, "", this.#url(link));
      return;
    }
    const now = performance.now();
    const dragging = this.#gesture === this.#controls.gesture && this.#controls.dragged;
    const continues = control === this.#control && (dragging || now - this.#editedAt < PAUSE);
    [this.#control, this.#gesture, this.#editedAt] = [control, this.#controls.gesture, now];
    this.#fresh ||= !continues;
    this.#writeSoon(continues);
  }

  /** @param {boolean} continues whether this is more of the same gesture */
  #writeSoon(continues) {
    const rested = performance.now() - this.#writtenAt > THROTTLE;
    clearTimeout(this.#timer);
    if (window.parent !== window) this.#timer = setTimeout(() => this.#commit(), THROTTLE);
    else if (rested || !(continues && this.#controls.busy)) this.#write();
    else {
      this.#behind = true;
      this.#timer = setTimeout(() => this.#write(), THROTTLE / 3);
    }
  }

  /** In a frame, only Streamlit can reach the address that the visitor sees. */
  #commit() {
    if (this.#controls.busy) this.#timer = setTimeout(() => this.#commit(), THROTTLE);
    else this.#channel.ask({ kind: "commit" });
  }

  #write() {
    this.#behind = false;
    const url = this.#url(this.#channel.link);
    if (url === location.search) return;
    history[this.#fresh ? "pushState" : "replaceState"](null, "", url);
    this.#fresh = false;
    this.#writtenAt = performance.now();
  }

  /** @param {string} link */
  #url(link) {
    return link + (new URLSearchParams(location.search).has("embed") ? "&embed=true" : "");
  }
}
