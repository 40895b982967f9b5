// The page in an exported file: the same player, answered from a recording and not from a server.

import { find } from "../../page/scripts/dom.js";
import { Channel, noNews } from "../../page/scripts/messages/channel.js";
import { loadViews, mount } from "../../page/scripts/mount.js";

const { folders, keys, bodies } = JSON.parse(find(document, "#recording").textContent ?? "");
let page = 0;
/** The facts that have been changed, which need no computing. @type {Json} */
let facts = {};
/** @type {number[] | undefined} */
let camera;

/** @param {Messages.Edit} edit */
function apply({ name, text }) {
  const numbers = text === "home" ? undefined : text.split(";").map(Number);
  if (name === "page") [page, camera, facts] = [Number(text) - 1, undefined, { ...facts, view: undefined }];
  else if (name === "theme") facts.theme = text;
  else if (name === "present") facts.present = text === "1";
  else if (name === "view") facts.view = numbers;
  else if (name === "camera") camera = numbers;
}

/** @param {Messages.Message} message */
function answer(message) {
  if (message.kind !== "request") return; // nothing here sends a file
  const edits = message.asks.filter((ask) => ask.kind === "edit");
  for (const edit of edits) apply(edit);
  const tile = edits.length ? undefined : message.asks.find((ask) => ask.kind === "tile");
  const recorded = keys[page][tile?.number ?? 0];
  const changed = {
    scene: { ...bodies[recorded.scene], ...JSON.parse(JSON.stringify(facts)) },
    camera: camera ?? bodies[recorded.camera],
  };
  const own = { keys: { ...recorded, scene: "scene", camera: "camera" }, bodies: { ...bodies, ...changed } };
  setTimeout(() => channel.receive({ ...noNews(message.number, ""), ...own }));
}

const channel = new Channel(answer, { languages: [], address: "", listens: false });
loadViews(folders, (path) => import(`lab/${path}`)).then((views) => {
  mount(document.body, { channel, views, attach: ({ root }) => root.toggleAttribute("data-offline", true) });
  channel.open("");
});
