// The page in an exported file: the same player, answered from a recording and not from a server.

import { Channel } from "./channel.js";
import { find } from "./dom.js";
import { Page } from "./page.js";

const { keys, bodies } = JSON.parse(find(document, "#recording").textContent ?? "");
let page = 0;
/** What has been changed that needs no computing. @type {Json} */
let changed = {};

const channel = new Channel(({ number, edits, tile = 0 }) => {
  for (const [name, text] of edits) {
    const numbers = text === "home" ? undefined : text.split(";").map(Number);
    if (name === "page") {
      page = Number(text) - 1;
      changed = { ...changed, view: undefined, camera: undefined };
    } else if (name === "theme") changed.theme = text;
    else if (name === "present") changed.present = text === "1";
    else if (name === "view" || name === "camera") changed[name] = numbers;
  }
  const recorded = keys[page][edits.length ? 0 : tile];
  const scene = { ...bodies[recorded.scene], ...JSON.parse(JSON.stringify(changed)) };
  const reply = { number, link: "", errors: [], place: null, keys: { ...recorded, scene: "now" } };
  setTimeout(() => channel.receive({ ...reply, bodies: { ...bodies, now: scene } }));
});

const root = document.body.appendChild(document.createElement("div"));
root.dataset.offline = "";
new Page(root, channel);
channel.open("");
