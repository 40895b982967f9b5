// Joins the page to Streamlit, which calls `connect` with every reply.

import { Channel } from "./channel.js";
import { savedFiles } from "./files.js";

/** @typedef {{data: Uint8Array, setStateValue(name: string, value: unknown): void}} Component */

/** @type {Component} */
let latest;
/** @type {Promise<Channel> | undefined} */
let ready;

/** @param {Component} component @param {string} plotlyUrl */
export function connect(component, plotlyUrl) {
  latest = component;
  ready ??= start(plotlyUrl);
  const reply = JSON.parse(new TextDecoder().decode(component.data));
  ready.then((channel) => channel.receive(reply));
}

/** @param {string} tag @param {Json} properties */
function load(tag, properties) {
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );
}

/**
 * Streamlit would compress these 5 MB afresh for each visitor, and lets no browser keep them. So they
 * come ready compressed, under a name that changes with their version.
 * @param {string} url
 */
async function loadPlotly(url) {
  const { body } = await fetch(url, { cache: "force-cache" });
  const script = await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  await load("script", { src: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) });
}

/** @param {string} plotlyUrl */
async function start(plotlyUrl) {
  const channel = new Channel((request) => latest.setStateValue("request", request));
  // Community Cloud serves the app in a frame under /~/+/, and visitors come by the address above it.
  const address = location.origin + location.pathname.replace(/~\/\+\/?$/, "");
  Object.assign(channel.standing, { address, languages: navigator.languages });
  channel.files = savedFiles();
  channel.open(location.search); // the server works on it while Plotly loads
  const [{ Page }, { Address }] = await Promise.all([
    import("./page.js"),
    import("./address.js"),
    loadPlotly(plotlyUrl),
    load("link", { rel: "stylesheet", href: new URL("page.css", import.meta.url).href }),
  ]);
  // Outside Streamlit's own tree, which fades and may remount its elements during a rerun.
  const root = document.body.appendChild(document.createElement("div"));
  root.dataset.reactAriaTopLayer = "true"; // or Streamlit's dialogs would make the page inert
  document.getElementById("root")?.setAttribute("inert", "");

  const page = new Page(root, channel);
  new Address(channel, page.controls);

  const app = document.querySelector("[data-test-connection-state]");
  if (app) {
    const state = () => app.getAttribute("data-test-connection-state");
    new MutationObserver(() => channel.setConnected(state() === "CONNECTED")).observe(app, {
      attributeFilter: ["data-test-connection-state"],
    });
  }
  return channel;
}
