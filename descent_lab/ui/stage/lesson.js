// A lesson's scene goes through phases: predict, watch, seen, and why. A clicker moves it on.

export class LessonFlow {
  #key = "";
  #page;

  /** @param {import("./page.js").Page} page */
  constructor(page) {
    this.#page = page;
    page.root.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("[data-reveal]")) this.#forward();
    });
    // Before the player, which has its own use for the arrows.
    addEventListener("keydown", (event) => this.#keyDown(event), true);
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement && page.facts.present) page.controls.send("present", "0");
    });
    page.controls.addEventListener("edit", (event) => {
      const [name, text] = /** @type {CustomEvent<Edit>} */ (event).detail;
      if (name !== "present") return;
      // An iPhone or a frame may refuse the full screen; the large type still applies.
      if (text === "1") document.documentElement.requestFullscreen?.().catch(() => {});
      else if (document.fullscreenElement) document.exitFullscreen();
    });
  }

  /** Where the play bar waits for the prediction: at the start, or a step before the one asked about. */
  get #before() {
    return Math.max((this.#page.facts.at ?? 0) - 1, 0);
  }

  get phase() {
    return this.#page.root.dataset.phase ?? "";
  }

  set phase(phase) {
    this.#page.root.dataset.phase = phase;
    const button = this.#page.root.querySelector("[data-reveal]");
    if (button)
      button.textContent = button.getAttribute("data-labels")?.split("|")[Number(phase !== "predict")] ?? "";
  }

  /** Says whether a new scene of a lesson has begun. */
  update() {
    const { facts, player } = this.#page;
    const key = facts.page?.key ?? "";
    const turned = key !== this.#key;
    this.#key = key;
    this.phase = turned ? "" : this.phase;
    if (turned) player.seek(facts.page?.asks ? this.#before : (facts.at ?? player.steps));
    if (turned && facts.page) this.phase = facts.page.asks ? "predict" : "why";
    return turned && key !== "";
  }

  /** Follows the play bar: moving it is watching, and at its end the outcomes show. */
  frame() {
    const { player } = this.#page;
    if (this.phase === "predict" && player.time !== this.#before) this.phase = "watch";
    if (this.phase === "watch" && player.finished) this.phase = "seen";
  }

  /** @param {string} selector */
  #press(selector) {
    const button = this.#page.root.querySelector(selector);
    if (button instanceof HTMLElement) button.click();
  }

  #forward() {
    const { player, facts } = this.#page;
    const moves = facts.at === null && !["rates", "basins", "lottery"].includes(facts.mode);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (this.phase === "predict" && moves && !calm) {
      this.phase = "watch";
      player.play();
    } else if (this.phase === "why") {
      this.#press(".lesson button.why");
    } else {
      this.phase = "why";
      player.seek(facts.at ?? player.steps);
    }
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const { facts, player, root, controls } = this.#page;
    if (!facts || event.ctrlKey || event.metaKey || event.altKey || root.querySelector("dialog[open]"))
      return;
    if (event.key === "Escape" && facts.present) return controls.send("present", "0");
    const focus = event.target instanceof Element ? event.target : document.body;
    // A presenter has just dragged a slider and picked up the clicker, so the page keys are ours.
    const arrows =
      facts.present && !focus.closest("input, select, textarea, .start")
        ? ["Left", "Up", "Right", "Down"]
        : [];
    const keys = [
      ...arrows.map((name) => `Arrow${name}`),
      ...(facts.present || facts.page ? ["PageUp", "PageDown"] : []),
    ];
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    const onward = /Right|Down/.test(event.key);
    if (!facts.page) {
      if (onward && player.finished) player.seek(0);
      else player.step(onward ? 1 : -1);
    } else if (onward) this.#forward();
    else this.#press('[data-turn="back"]');
  }
}
