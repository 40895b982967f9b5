// Fetches the page's files, tries again if one fails, and at last says which. Streamlit sends this
// file itself, so it works when nothing else arrives. It comes with every reply: keep it small.

/**
 * What site.py tells it.
 * @typedef {object} Site
 * @property {string} page the scripts and styles, as one file
 * @property {string} font
 * @property {string} plotly
 * @property {Record<string, Record<string, string>>} words by language
 */

const ATTEMPTS = 4; // with the pauses, these ride out six seconds without a network
const PAUSE = 1000; // ms before the second attempt, and that much longer before each later one

/** @type {ReturnType<typeof loadPage> | undefined} */
let page;

/** Runs with every reply. @param {import("./host.js").Component} component @param {Site} site */
export function receive(component, site) {
  page ??= loadPage(site);
  page.then(({ connect, ...loaded }) => connect(component, loaded));
}

/** Done once the scripts are in. Plotly is far larger, and the page can show without it. @param {Site} site */
async function loadPage(site) {
  /** @template T @param {string} part @param {(cache: RequestCache) => Promise<T>} load */
  async function retrying(part, load) {
    for (let attempt = 1; ; attempt++) {
      try {
        // The cache keeps a failure too, and "reload" replaces it.
        return await load(attempt > 1 ? "reload" : "force-cache");
      } catch (cause) {
        if (attempt === ATTEMPTS) {
          showFailure(site, part);
          throw cause;
        }
        await new Promise((resolve) => setTimeout(resolve, PAUSE * attempt));
      }
    }
  }
  /** @type {{modules: [string, string][], styles: string, views: string[]}} */
  const { modules, styles, views } = await retrying("scripts", async (cache) =>
    (await unzipped(site.page, cache)).json(),
  );
  document.head
    .appendChild(document.createElement("style"))
    .append(styles.replace("lab/font", address(site.font)));
  // Each comes after those that it imports.
  const urls = new Map();
  for (const [path, source] of modules) {
    const linked = source.replace(/from "lab\/([^"]+)"/g, (_, other) => `from "${urls.get(other)}"`);
    urls.set(path, scriptAddress(`${linked}//# sourceURL=${path}`));
  }
  const load = (/** @type {string} */ path) => import(urls.get(path));
  /** @param {() => Promise<unknown>} calm done when the page may be blocked, as starting Plotly does */
  const loadPlotly = (calm) =>
    retrying("plotly", async (cache) => {
      const served = document.querySelector("meta[name=plotly]")?.getAttribute("content");
      if (served) await addToHead("link", { rel: "preload", as: "script", href: served });
      const src = served ?? scriptAddress(await (await unzipped(site.plotly, cache)).arrayBuffer());
      await calm();
      await addToHead("script", { src });
    });
  const { connect } = await load("hosts/streamlit/host.js");
  return { connect, loadPlotly, load, folders: views };
}

/** @param {string} tag @param {Json} properties */
function addToHead(tag, properties) {
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );
}

/** @param {BlobPart} source */
function scriptAddress(source) {
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}

/** @param {string} path */
function address(path) {
  return new URL(path, document.baseURI).href;
}

/**
 * Streamlit would compress a file afresh for each visitor, and lets no browser keep it. So these come
 * ready compressed, under names that change with their contents.
 * @param {string} path @param {RequestCache} cache
 */
async function unzipped(path, cache) {
  const { ok, status, body } = await fetch(address(path), { cache });
  if (!ok) throw new Error(`HTTP ${status}`);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip")));
}

/** @param {Site} site @param {string} part */
function showFailure({ words }, part) {
  const wishes = [new URLSearchParams(location.search).get("lang") ?? "", ...navigator.languages];
  const language = wishes.map((wish) => wish.split("-")[0]).find((code) => Object.hasOwn(words, code));
  const said = words[language ?? "en"];
  const box = document.body.appendChild(document.createElement("dialog"));
  box.dataset.testid = "load-failure";
  box.innerHTML = `<p role="alert">${said[part]}</p><form method="dialog"><button>${said.again}</button></form>`;
  box.addEventListener("close", () => location.reload());
  box.showModal();
}
