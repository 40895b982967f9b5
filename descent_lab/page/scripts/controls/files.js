// The visitor's own files. The browser keeps a copy of each, so that no restart of the server loses one.

const STORED = "descent-lab-lesson";
const LARGEST = 20e6; // bytes; past this only enough is sent for Python to refuse it

/**
 * A frame may be denied storage, and then the lesson lasts as long as the page.
 * @template T @param {(storage: Storage) => T} use
 */
export function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** Its bytes, as a data URL. Only Python knows what they mean. @param {File} file @returns {Promise<string>} */
function bytesOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`);
    reader.onerror = reject;
    reader.readAsDataURL(file.slice(0, LARGEST + 1, "application/octet-stream"));
  });
}

/** What the first request has to bring along. @returns {Record<string, string>} */
export function savedFiles() {
  const lesson = stored((storage) => storage.getItem(STORED));
  return lesson ? { lesson } : {};
}

/** @param {import("../page.js").Page} page */
export function watchFiles({ root, source, controls, dialog, signal }) {
  let closes = false;

  root.addEventListener("change", async ({ target: input }) => {
    if (!(input instanceof HTMLInputElement && input.dataset.file && input.files?.length)) return;
    const bytes = await bytesOf(input.files[0]);
    input.value = "";
    if (input.dataset.confirm && !confirm(input.dataset.confirm)) return;
    closes = "closes" in input.dataset;
    controls.sendFile(/** @type {Messages.File["use"]} */ (input.dataset.file), bytes);
  });

  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const { form: name, fileForm: use } = form.dataset;
    const text = `${new FormData(form).get("text")}`;
    if (use) controls.sendFile(/** @type {Messages.File["use"]} */ (use), text);
    else controls.send(name ?? "", text, { changesFiles: true });
  });

  const keepCopies = () => {
    const sent = source.answered.all("file");
    for (const [name, kept] of Object.entries(source.reply.keep)) {
      // Each data file has its own name, which begins with its use.
      const text = kept === true ? sent.findLast(({ use }) => name.startsWith(use))?.contents : kept;
      delete source.files[name]; // so that the latest comes last
      if (text) source.files[name] = text;
      if (name === "lesson") stored((storage) => storage.setItem(STORED, text || ""));
    }
    if (!sent.length) return;
    if (closes && !source.reply.errors.length) dialog.show("");
    closes = false;
  };
  source.addEventListener("reply", keepCopies, { signal });

  // Another tab has added to the lesson; without this, the next change here would overwrite that.
  const followOtherTab = (/** @type {StorageEvent} */ { key, newValue }) => {
    if (key !== STORED) return;
    source.files.lesson = newValue ?? "";
    source.ask({ kind: "restore", files: { lesson: source.files.lesson } });
  };
  addEventListener("storage", followOtherTab, { signal });
}
