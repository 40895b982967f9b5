// Shows the parts that a source supplies: patches the HTML, and has the figures draw themselves.

import { Controls } from "./controls/controls.js";
import { Dialog } from "./controls/dialog.js";
import { watchFiles } from "./controls/files.js";
import { Keys } from "./controls/keys.js";
import { Menus } from "./controls/menus.js";
import { Notices } from "./controls/notices.js";
import { UndoOffer } from "./controls/undo.js";
import { add, find, patch } from "./dom.js";
import { unpack } from "./drawing/arrays.js";
import { Curve } from "./drawing/curve.js";
import { ModelView } from "./drawing/model.js";
import { hasPlotly } from "./drawing/plot.js";
import { Theme } from "./drawing/theme.js";
import { showCards } from "./player/cards.js";
import { LessonFlow } from "./player/lesson.js";
import { noteMoment } from "./player/moment.js";
import { Player } from "./player/player.js";

const REST = 120; // ms without a change before Plotly takes the paths back
// Plotly blocks the page as it does so. Under a hand, a slow device waits this many times as long as that.
const PATIENCE = 6;
const LONGEST_REST = 1500; // ms

export class Page {
  /** @type {Json} */
  parts = {};
  /** @type {Path[]} */
  paths = [];
  /** @type {Player} */
  player = /** @type {any} */ (undefined); // made with the first reply, which brings its buttons
  /** @type {StageView | undefined} */
  view;
  /** @type {Curve | undefined} */
  #curve;
  /** @type {ModelView | undefined} */
  #model;
  /** The HTML that each region holds. @type {WeakMap<Element, string>} */
  #html = new WeakMap();
  /** The axis, x or y, whose numbers One step shows. */
  numbers = "x";
  #introducing = false;
  /** While a reply is being taken in, and the play bar may not yet be where it belongs. */
  #placing = false;
  #undo;
  #menus;
  #views;
  #later = 0;
  #restTook = 0; // ms

  /** @param {HTMLElement} root @param {Host} host @param {AbortSignal} signal ends all that it listens to */
  constructor(root, { channel, views, plotly }, signal) {
    this.root = root;
    this.source = channel;
    this.signal = signal;
    this.#views = views;
    this.theme = new Theme(root, () => this.draw(), signal);
    this.controls = new Controls(root, channel, signal);
    this.controls.addEventListener("edit", () => this.#edited());
    this.controls.addEventListener("preview", () => this.draw());
    this.notices = new Notices(root, channel, signal);
    channel.addEventListener("reply", () => this.#replied(), { signal });
    this.dialog = new Dialog(this);
    this.lesson = new LessonFlow(this);
    this.#undo = new UndoOffer(this);
    this.#menus = new Menus(root, signal);
    /** Done once Plotly has loaded. */
    this.plotly = plotly ?? Promise.resolve();
    const redraw = () => this.player && !signal.aborted && this.draw();
    plotly?.then(
      () => setTimeout(redraw),
      () => {},
    ); // the host says so if it fails
    document.fonts.addEventListener("loadingdone", redraw, { signal }); // labels were measured without it
    new Keys(this);
    watchFiles(this);
    root.addEventListener("click", (event) => this.#click(event));
  }

  /** @returns {Facts} */
  get facts() {
    return this.parts.scene;
  }

  get settled() {
    return this.source.settled && this.parts === this.source.parts;
  }

  #edited() {
    // The opening animation gives way, so that the change is seen whole.
    if (this.#introducing && this.player.playing) this.player.seek(this.player.steps);
    this.#introducing = false;
    this.root.ariaBusy = "true";
  }

  #replied() {
    const first = !this.player;
    const { parts, reply, answered } = this.source;
    const modeChanged = parts.scene.mode !== this.parts.scene?.mode;
    this.parts = parts;
    this.#placing = true;
    this.root.dataset.mode = this.facts.mode;
    this.root.dataset.layout = this.facts.traits.layout;
    this.root.dataset.hide = this.facts.hide;
    // Even setting it to the same language would have the browser restyle the whole page.
    if (document.documentElement.lang !== this.facts.lang) document.documentElement.lang = this.facts.lang;
    this.theme.use(this.facts.theme, this.facts.present);
    this.#patch(this.root, parts["html.shell"]);
    for (const region of this.root.querySelectorAll("[data-region]")) {
      this.#patch(region, parts[`html.${region.getAttribute("data-region")}`]);
    }
    this.controls.update(this.settled);
    this.dialog.update();
    this.#menus.update();
    this.notices.report(this.source.status);
    if (answered.has("open", "edit", "file", "download", "picture", "animation"))
      this.notices.show(reply.errors);

    if (first) {
      this.player = new Player(this.root, () => this.frame());
      this.#curve = new Curve(find(this.root, ".curve"), this);
      this.#model = new ModelView(find(this.root, ".model"), this);
    }
    if (modeChanged) {
      this.view?.close();
      this.view = undefined;
    }
    const { steps, traits } = this.facts;
    this.player.setSteps(steps);
    this.#readPaths();
    const opening = first || answered.has("open");
    if (opening) this.numbers = this.facts.numbers;
    this.lesson.update(opening);
    this.view ??= this.#openView();
    this.player.pace = this.view.pace;
    this.#undo.update(answered.all("edit"));
    if (first && !traits.isOfOneStep) this.introduce();
    this.#placing = false;
    this.draw();
    this.lesson.resume();
    if (first) this.controls.expectFirstMove();
  }

  /** Plays from the start, unless a lesson, a paused step or the visitor's settings want stillness. */
  introduce() {
    const { page, at } = this.facts;
    if (page || at !== null || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.#introducing = true;
    this.player.seek(0);
    this.player.play();
  }

  #openView() {
    const stage = find(this.root, ".stage");
    stage.replaceChildren();
    const View = this.#views[this.facts.traits.folder];
    return new (View.chosenFor?.(this) ?? View)(add(stage, "div", "layer"), this);
  }

  /** @param {Element} region @param {string} html */
  #patch(region, html) {
    if (this.#html.get(region) !== html) patch(region, html);
    this.#html.set(region, html);
  }

  draw() {
    this.theme.use(this.facts.theme, this.facts.present);
    this.#readPaths();
    this.view?.draw();
    this.#curve?.draw();
    this.#model?.draw();
    this.frame();
    clearTimeout(this.#later);
    this.#later = setTimeout(
      () => this.#rest(),
      Math.max(REST, this.controls.busy ? PATIENCE * this.#restTook : 0),
    );
  }

  #readPaths() {
    this.paths = this.parts.looks.map((/** @type {Look} */ look, /** @type {number} */ index) => {
      /** @type {RunData} */
      const data = this.controls.ahead.preview[index] ?? this.parts[`run.${index}`];
      const [x, y, loss] = [data.x, data.y, data.loss].map(unpack);
      return { x, y, loss, data, look: this.theme.paint(look) };
    });
  }

  #rest() {
    if (!this.settled) return; // a reply is on its way, and will ask again
    const began = performance.now();
    this.view?.rest?.();
    this.#curve?.rest();
    this.#restTook = Math.min(performance.now() - began, LONGEST_REST / PATIENCE);
    this.frame();
    this.root.ariaBusy = `${Boolean(this.view?.busy) || !hasPlotly()}`;
  }

  frame() {
    if (this.#placing) return;
    const { time, finished } = this.player;
    this.lesson.frame();
    this.frameAt(time, finished);
    showCards(this, time);
    if (this.parts === this.source.parts) noteMoment(this);
  }

  /** @param {number} time @param {boolean} finished */
  frameAt(time, finished) {
    this.view?.frame(time, finished);
    this.#curve?.frame(time, finished);
    this.#model?.frame(time);
  }

  close() {
    clearTimeout(this.#later);
    for (const part of [this.player, this.view, this.#curve, this.#model]) part?.close();
    this.root.remove();
  }

  /** @param {Event} event */
  #click({ target }) {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.dataset.zoom) this.view?.zoom?.(button.dataset.zoom);
  }
}
