// The offer to take back a Remove, a Reset or a Tune. It stands until the paths change in another way.

import { find, setText } from "../dom.js";

export class UndoOffer {
  /** The latest comes last, and undoing it uncovers the one before. @type {Undo[]} */
  #offers = [];
  #page;

  /** @param {import("../page.js").Page} page */
  constructor(page) {
    this.#page = page;
    page.root.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element && target.closest("[data-undo-close]"))) return;
      this.#offers = [];
      this.#show();
    });
  }

  /** Takes in a reply. @param {Messages.Edit[]} edits those that it answers */
  update(edits) {
    const { undo } = this.#page.facts;
    const taken = edits.filter(({ name }) => name === "undo").map(({ text }) => text);
    this.#offers = this.#offers.filter((offer) => !taken.includes(offer.link));
    if (undo && edits.length && undo !== this.#offers.at(-1)) this.#offers.push(undo);
    const link = new URLSearchParams(this.#page.source.link);
    const fields = Object.entries(this.#offers.at(-1)?.fields ?? {});
    if (fields.some(([name, texts]) => `${link.getAll(name)}` !== `${texts}`)) this.#offers = [];
    this.#show();
  }

  #show() {
    const offer = this.#offers.at(-1);
    const notice = find(this.#page.root, ".undo .notice");
    notice.hidden = !offer;
    setText(find(notice, "span"), offer?.words ?? "");
    find(notice, "[data-edit]").setAttribute("value", offer?.link ?? "");
  }
}
