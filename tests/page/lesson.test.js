import assert from "node:assert/strict";
import { test } from "node:test";
import { LessonFlow } from "../../descent_lab/page/scripts/player/lesson.js";
import { Player } from "../../descent_lab/page/scripts/player/player.js";

let frames = [];
Object.assign(globalThis, {
  document: new EventTarget(),
  matchMedia: () => ({ matches: false }),
  requestAnimationFrame: (tick) => frames.push(tick),
  cancelAnimationFrame: () => {
    frames = [];
  },
});

/** A page in a lesson's second scene, with stand-ins for its elements. */
function inLesson(askedStep = null) {
  const element = () =>
    Object.assign(new EventTarget(), { dataset: {}, value: "1", toggleAttribute() {}, getAttribute() {} });
  const sent = [];
  const page = {
    root: Object.assign(element(), { querySelector: element }),
    controls: Object.assign(new EventTarget(), { send: (...edit) => sent.push(edit) }),
    facts: {
      at: null,
      traits: { plays: true },
      page: { lesson: "adam", number: 2, asks: true, askedStep, phase: "predict" },
    },
    settled: true,
  };
  const lesson = new LessonFlow(page);
  page.player = new Player(page.root, () => lesson.frame());
  page.player.setSteps(50);
  lesson.update(true);
  return { lesson, player: page.player, sent, state: () => [lesson.phase, page.player.time] };
}

test("a prediction is watched to its end, and then explained", () => {
  const { lesson, player, state } = inLesson();
  assert.deepEqual(state(), ["predict", 0]);
  lesson.click(1);
  for (let now = performance.now(); frames.length; now += 16) frames.pop()(now);
  assert.deepEqual([...state(), player.playing], ["seen", 50, false]);
  lesson.click(1);
  assert.deepEqual(state(), ["why", 50]);
});

test("a question about one step waits a step before it, and going back undoes one click", () => {
  const { lesson, state, sent } = inLesson(7);
  assert.deepEqual(state(), ["predict", 6]);
  lesson.click(1);
  assert.deepEqual(state(), ["why", 7]);
  lesson.click(-1);
  assert.deepEqual([state(), sent], [["predict", 6], []]);
});

test("clicks wait while the page turns", () => {
  const { lesson, sent } = inLesson();
  lesson.click(-1);
  lesson.click(-1);
  assert.deepEqual(sent, [["page", "1"]]);
  lesson.resume();
  assert.equal(sent.length, 2);
});

test("the play bar stays at the end when steps are added, and otherwise where it was", () => {
  const { player } = inLesson();
  player.seek(50);
  player.setSteps(80);
  assert.equal(player.time, 80);
  player.step(-10);
  player.setSteps(200);
  assert.equal(player.time, 70);
});
