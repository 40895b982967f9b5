// Joins the page to Streamlit. loader.js calls `connect` with every reply.

import { savedFiles } from "../../page/scripts/controls/files.js";
import { Channel } from "../../page/scripts/messages/channel.js";
import { loadViews, mount } from "../../page/scripts/mount.js";
import { Address } from "./address.js";
import { publicAddress, takeOver, watchConnection } from "./private.js";

/** @typedef {{data: Uint8Array, setStateValue(name: string, value: unknown): void}} Component */
/**
 * @typedef {object} Loaded
 * @property {(calm: () => Promise<unknown>) => Promise<unknown>} loadPlotly
 * @property {string[]} folders of the views
 * @property {(path: string) => Promise<any>} load
 */

const FIRST_PAINT = 30; // ms
const CALM = 1500; // ms without an edit

/** @type {Component} */
let latest;
/** @type {Promise<Channel> | undefined} */
let ready;

/** @param {Component} component @param {Loaded} loaded */
export function connect(component, loaded) {
  latest = component;
  ready ??= start(loaded);
  const reply = JSON.parse(new TextDecoder().decode(component.data));
  ready.then((channel) => channel.receive(reply));
}

/** @param {Loaded} loaded */
async function start({ loadPlotly, folders, load }) {
  const browser = { address: publicAddress(), languages: [...navigator.languages], listens: true };
  const channel = new Channel((message) => latest.setStateValue("request", message), browser);
  addEventListener("descent-lab-status", (event) =>
    channel.report(/** @type {CustomEvent} */ (event).detail),
  );
  channel.files = savedFiles();
  channel.open(location.search);
  const calm = watchForCalm(channel);
  // After the first picture, which would otherwise share the network and the processor with it.
  const plotly = new Promise((resolve) =>
    channel.addEventListener("reply", () => setTimeout(resolve, FIRST_PAINT), { once: true }),
  ).then(() => loadPlotly(calm));
  const views = await loadViews(folders, load);
  mount(document.body, {
    channel,
    views,
    plotly,
    attach(page) {
      takeOver(page.root);
      new Address(page);
      watchConnection((connected) => channel.setConnected(connected), page.signal);
    },
  });
  return channel;
}

/** Gives a function that waits until the visitor has stopped making changes. @param {Channel} channel */
function watchForCalm(channel) {
  let changedAt = Number.NEGATIVE_INFINITY;
  channel.addEventListener("request", () => {
    if (!channel.settled) changedAt = performance.now();
  });
  return async () => {
    while (performance.now() - changedAt < CALM)
      await new Promise((resolve) => setTimeout(resolve, CALM / 5));
  };
}
