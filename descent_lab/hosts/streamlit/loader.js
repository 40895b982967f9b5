// Fetches the page's files, tries again if one fails, and at last says which. Streamlit sends this
// file itself, so it works when nothing else arrives. It comes with every reply: keep it small.

/**
 * What site.py tells it.
 * @typedef {object} Site
 * @property {string[]} folders the same files under several names, one name for each attempt
 * @property {string[]} modules
 * @property {string[]} views their folders
 * @property {string} plotly
 * @property {Record<string, Record<string, string>>} words by language
 */

const PAUSE = 1000; // ms before the second attempt, and that much longer before each later one

/** @type {ReturnType<typeof loadPage> | undefined} */
let page;

/** Runs with every reply. @param {import("./host.js").Component} component @param {Site} site */
export function receive(component, site) {
  page ??= loadPage(site);
  page.then(({ connect, ...loaded }) => connect(component, loaded));
}

/** Done once the scripts are in, so that the server can start work while Plotly loads. @param {Site} site */
async function loadPage(site) {
  /** @template T @param {string} part @param {(folder: string, attempt: number) => Promise<T>} load */
  async function retrying(part, load) {
    for (let attempt = 0; ; attempt++) {
      try {
        return await load(address(site.folders[attempt]), attempt);
      } catch (cause) {
        if (attempt === site.folders.length - 1) throw new Error(part, { cause });
        await new Promise((resolve) => setTimeout(resolve, PAUSE * (attempt + 1)));
      }
    }
  }
  const drawable = Promise.all([
    // The cache keeps a failure too, and "reload" replaces it.
    retrying("plotly", (_, attempt) => loadPlotly(address(site.plotly), attempt ? "reload" : "force-cache")),
    retrying("styles", (folder) => addToHead("link", { rel: "stylesheet", href: `${folder}/page.css` })),
  ]);
  // A browser remembers that a module failed, so only another folder gets it fetched again.
  const scripts = retrying("scripts", async (folder) => {
    const load = (/** @type {string} */ path) => import(`${folder}/${path}`);
    await Promise.all(site.modules.map(load));
    return load;
  });
  Promise.all([drawable, scripts]).catch(({ message }) => showFailure(site, message));
  const load = await scripts;
  const { connect } = await load("hosts/streamlit/host.js");
  return { connect, drawable, load, folders: site.views };
}

/** @param {string} path */
function address(path) {
  return new URL(path, document.baseURI).href;
}

/** @param {string} tag @param {Json} properties */
function addToHead(tag, properties) {
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );
}

/**
 * Streamlit would compress these 5 MB afresh for each visitor, and lets no browser keep them. So they
 * come ready compressed, under a name that changes with their version.
 * @param {string} url @param {RequestCache} cache
 */
async function loadPlotly(url, cache) {
  const { ok, status, body } = await fetch(url, { cache });
  if (!ok) throw new Error(`HTTP ${status}`);
  const script = await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  await addToHead("script", { src: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) });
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
