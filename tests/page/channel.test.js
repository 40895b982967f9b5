import assert from "node:assert/strict";
import { test } from "node:test";
import { Ahead } from "../../descent_lab/page/scripts/messages/ahead.js";
import { Channel, noNews } from "../../descent_lab/page/scripts/messages/channel.js";

function connected() {
  const sent = [];
  const channel = new Channel((message) => sent.push(message), { languages: [], address: "", listens: true });
  const edit = (name, text, how) => channel.change({ ask: { kind: "edit", name, text }, ...how });
  const reply = (fields) => channel.receive({ ...noNews(sent.at(-1).number, "?next"), ...fields });
  const asked = () => sent.at(-1).asks.map((ask) => ask.text ?? ask.kind);
  return { sent, channel, edit, reply, asked };
}

test("one request is in flight, and the last value of a control wins", () => {
  const { sent, channel, edit, reply, asked } = connected();
  for (const text of ["1", "2", "3"]) edit("steps", text, { replaces: true });
  edit("mode", "side");
  assert.deepEqual([sent.length, channel.settled], [1, false]);
  reply();
  assert.deepEqual([asked(), sent.at(-1).link], [["3", "side"], "?next"]);
  reply();
  assert.deepEqual([sent.length, channel.settled], [2, true]);
});

test("a drag keeps to a busy server's pause, but its last move and a click do not", (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { sent, channel, edit, reply, asked } = connected();
  const drag = (text) => edit("steps", text, { replaces: true, midDrag: true });
  drag("1");
  drag("2");
  reply({ pause: 300 });
  drag("3");
  assert.deepEqual([sent.length, channel.settled], [1, false]);
  context.mock.timers.tick(300);
  assert.deepEqual(asked(), ["3"]);
  drag("4");
  channel.letGo();
  reply({ pause: 300 });
  assert.deepEqual(asked(), ["4"]);
  reply({ pause: 300 });
  edit("mode", "side");
  assert.deepEqual(asked(), ["side"]);
});

test("a part that the browser has is kept, and one that is gone is forgotten", () => {
  const { sent, channel, reply } = connected();
  channel.open("?first");
  reply({ keys: { a: "A", b: "B" }, bodies: { A: 1, B: 2 } });
  channel.ask();
  reply({ keys: { a: "A", c: "C" }, bodies: { C: 3 } });
  channel.ask();
  assert.deepEqual([channel.parts, sent.at(-1).have], [{ a: 1, c: 3 }, ["A", "C"]]);
});

test("a late reply is ignored, and an unknown one is an error", () => {
  const { channel, edit, reply } = connected();
  edit("steps", "1");
  reply({ number: 0 });
  assert.equal(channel.waiting, true);
  assert.throws(() => reply({ kind: "other" }), /not a reply/);
});

test("a newer change overtakes a long request, calls off tuning, and never repeats a file", () => {
  const { sent, channel, edit, reply, asked } = connected();
  edit("tune", "", { givesWay: true });
  edit("steps", "5");
  channel.report("Working");
  assert.deepEqual(asked(), ["5"]);
  reply();
  channel.change({ ask: { kind: "file", use: "data", contents: "1,2" } });
  edit("steps", "6");
  channel.report("Working");
  assert.deepEqual([asked(), sent.length], [["file"], 3]);
});

test("a server that has lost the files gets the same request again, with them", () => {
  const { sent, channel, edit, reply, asked } = connected();
  channel.files = { data: "1,2" };
  edit("steps", "5");
  reply({ kind: "files-wanted" });
  assert.deepEqual([asked(), sent.at(-1).asks[0].files], [["restore", "5"], { data: "1,2" }]);
  channel.setConnected(true);
  assert.deepEqual([asked(), sent.length], [["restore", "5"], 3]);
});

test("a large request goes in pieces that make it up, and a refusal leaves the page as it was", () => {
  const { sent, channel, reply } = connected();
  const contents = "é".repeat(200_000) + "x".repeat(400_000);
  channel.link = "?before";
  channel.change({ ask: { kind: "file", use: "data", contents } });
  const held = () => sent.map((piece) => piece.text).join("");
  while (held().length < sent[0].of) reply({ kind: "next-piece", at: held().length });
  assert.equal(JSON.parse(held()).asks[0].contents, contents);
  reply({ kind: "refusal", reason: "Too large." });
  assert.deepEqual([channel.link, channel.reply.errors], ["?before", ["Too large."]]);
});

test("runs that were sent ahead show at once, until another control makes them worthless", () => {
  const { channel, reply } = connected();
  const ahead = new Ahead(channel, new AbortController().signal);
  const slider = { dataset: { edit: "knob.0.alpha", stops: "log", ahead: "0" }, valueAsNumber: 0 };
  channel.parts = { stops: { log: "1 2 3" }, scene: { traits: { sendsAhead: true } } };
  ahead.prepare(slider);
  reply({ ahead: { 2: { 0: "run" } } });
  assert.deepEqual([ahead.shows("knob.0.alpha", "2"), ahead.preview], [true, { 0: "run" }]);

  ahead.prepare(slider);
  ahead.shows("start", "1;1");
  reply({ ahead: { 3: { 0: "from the old start" } } });
  assert.equal(ahead.shows("knob.0.alpha", "3"), false);
});

test("far from the server, every slider gets its first stops, and keeps them while another run moves", (context) => {
  let now = 0;
  context.mock.method(performance, "now", () => now);
  context.mock.method(performance, "getEntriesByType", () => [{ requestStart: 0, responseEnd: 150 }]);
  const { sent, channel, reply } = connected();
  const ahead = new Ahead(channel, new AbortController().signal);
  const names = ["knob.0.alpha", "knob.1.alpha", "knob.1.beta"];
  const slider = (edit) => ({ dataset: { edit, stops: "log", ahead: edit[5] }, valueAsNumber: 0 });
  channel.parts = { stops: { log: "1 2 3" }, scene: { traits: { sendsAhead: true } } };
  ahead.expect(names.map(slider));
  for (const name of names) {
    assert.equal(sent.at(-1).asks[0].name, name);
    now += 150;
    reply({ ahead: { 2: { [name[5]]: name } } });
  }
  assert.deepEqual(
    names.map((name) => ahead.shows(name, "2")),
    [true, true, false], // β's runs had the old α
  );
  assert.deepEqual(ahead.preview, { 0: "knob.0.alpha", 1: "knob.1.alpha" });
});
