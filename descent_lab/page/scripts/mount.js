// The page, in any element and with any host.

import { add } from "./dom.js";
import { Page } from "./page.js";

/** @param {HTMLElement} element @param {Host} host @returns {() => void} takes the page away again */
export function mount(element, host) {
  const mounted = new AbortController();
  const page = new Page(add(element, "div", "lab"), host, mounted.signal);
  host.attach?.(page);
  return () => {
    mounted.abort();
    page.close();
  };
}

/**
 * Every view's script comes at the outset, so that no later failure can stop an open page.
 * @param {string[]} folders @param {(path: string) => Promise<any>} load @returns {Promise<Host["views"]>}
 */
export async function loadViews(folders, load) {
  const modules = await Promise.all(folders.map((folder) => load(`views/${folder}/stage.js`)));
  return Object.fromEntries(folders.map((folder, place) => [folder, modules[place].default]));
}
