// The dialog for the galleries, the lesson editor and sharing. Python fills it, and only while it is open.

import { find } from "../dom.js";
import { unpack } from "../drawing/arrays.js";
import { animationOf, fileOf } from "../drawing/pictures.js";
import { Editor } from "./editor.js";

/** A link and a Blob work on plain HTTP too. @param {string} name @param {BlobPart} contents */
export function save(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Dialog {
  #editor;
  #page;

  /** @param {import("../page.js").Page} page */
  constructor(page) {
    this.#page = page;
    this.#editor = new Editor(page);
    page.root.addEventListener("click", ({ target }) =>
      target instanceof HTMLElement || target instanceof SVGElement ? this.#click(target) : undefined,
    );
    page.root.addEventListener("close", () => this.show(""), true);
  }

  /** @param {string} name */
  show(name) {
    const { source } = this.#page;
    if (source.dialog === name) return;
    source.dialog = name;
    source.ask();
    if (!name) this.#element.close();
  }

  /** @returns {HTMLDialogElement} */
  get #element() {
    return find(this.#page.root, "dialog");
  }

  update() {
    const { answered, reply, dialog } = this.#page.source;
    if (dialog && answered.dialog === dialog && !this.#element.open) this.#element.showModal();
    this.#editor.update();
    if (answered.has("download", "animation", "picture")) this.#progress(null);
    const [picture] = answered.all("picture");
    if (reply.picture)
      this.#page.plotly
        .then(() => fileOf(reply.picture ?? {}, picture.format))
        .then((made) => save(`descent-lab.${picture.format}`, made));
    if (!reply.download) return;
    const contents = /** @type {Uint8Array<ArrayBuffer>} */ (
      unpack({ dtype: "u1", bdata: reply.download.base64 })
    );
    save(reply.download.name, contents);
    // Only a file that has arrived counts as saved, and only the text that is in it.
    if (answered.all("download").some(({ format }) => format === "lesson"))
      this.#page.controls.send("own-lesson.saved", new TextDecoder().decode(contents), {
        changesFiles: true,
      });
  }

  /** @param {number | null | undefined} share null hides the bar, and undefined is "a while" */
  #progress(share) {
    const bar = this.#element.querySelector("progress");
    if (!bar) return;
    bar.hidden = share === null;
    if (typeof share === "number") bar.value = share;
    else bar.removeAttribute("value");
  }

  /** @param {Element} target */
  async #click(target) {
    const { source } = this.#page;
    if (target === this.#element) return this.show("");
    const button = target.closest("button");
    const { dialog, download, picture, copy } = button?.dataset ?? {};
    if (dialog !== undefined) this.show(dialog);
    if (button && copy) {
      /** @type {HTMLTextAreaElement} */ (button.previousElementSibling).select();
      // navigator.clipboard does not exist on a classroom's plain HTTP address.
      if (document.execCommand("copy")) button.textContent = copy;
    }
    if (download || picture) this.#progress(undefined);
    if (download)
      source.ask({ kind: "download", format: /** @type {Messages.Download["format"]} */ (download) });
    if (picture === "png" || picture === "svg") {
      const { clientWidth: width, clientHeight: height } = find(this.#page.root, ".stage");
      source.ask({
        kind: "picture",
        format: picture,
        width,
        height,
        step: Math.floor(this.#page.player.time),
      });
    } else if (picture) {
      await this.#page.plotly;
      const animation = await animationOf(this.#page, (share) => this.#progress(share));
      this.#progress(undefined);
      source.ask(animation);
    }
  }
}
