// The visitor's own files. The browser keeps their text, so that no restart of the server loses one.

const STORED = "descent-lab-lesson";
const LARGEST = 20e6; // bytes; past this only enough is sent for Python to refuse it

/** A frame may be denied storage, and then the lesson lasts as long as the page. @param {(storage: Storage) => string | null | undefined} use */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** What the first request has to bring along. @returns {Record<string, string>} */
export function savedFiles() {
  const lesson = stored((storage) => storage.getItem(STORED));
  return lesson ? { lesson } : {};
}

/** @param {import("./page.js").Page} page */
export function watchFiles({ root, source, controls, dialog }) {
  /** Cleared only once the server has taken it. @type {HTMLFormElement | undefined} */
  let submitted;
  let closes = false;

  root.addEventListener("change", async ({ target: input }) => {
    if (!(input instanceof HTMLInputElement && input.dataset.file && input.files?.length)) return;
    const text = await input.files[0].slice(0, LARGEST + 4).text();
    input.value = "";
    if (input.dataset.confirm && !confirm(input.dataset.confirm)) return;
    closes = "closes" in input.dataset;
    controls.send(`file.${input.dataset.file}`, text);
  });

  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const fields = Object.fromEntries(new FormData(form));
    submitted = "text" in fields ? undefined : form;
    controls.send(form.dataset.form ?? "", submitted ? JSON.stringify(fields) : `${fields.text}`);
  });

  source.addEventListener("reply", () => {
    for (const [kind, kept] of Object.entries(source.extras.keep ?? {})) {
      const sent = source.answered.edits.findLast((/** @type {Edit} */ [name]) => name === `file.${kind}`);
      source.files[kind] = kept === true ? sent[1] : kept;
      if (kind === "lesson") stored((storage) => void storage.setItem(STORED, source.files.lesson));
      if (closes) dialog.show("");
      submitted?.reset();
    }
    if (source.answered.edits.length) [submitted, closes] = [undefined, false];
  });

  // Another tab has added to the lesson; without this, the next change here would overwrite that.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== STORED) return;
    source.files.lesson = newValue ?? "";
    source.ask({ restore: { lesson: source.files.lesson } });
  });
}
