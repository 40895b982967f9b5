// A lesson's scene goes through phases: predict, watch, seen, and why. A clicker moves it on.

export class LessonFlow {
  /** The step that the scene's question is about. @type {number | null} */
  askedStep = null;
  #key = "";
  /** Which way the clicker has turned the page, until the new one is here. */
  #turning = 0;
  /** The clicks that came in the meantime. @type {number[]} */
  #waiting = [];
  /** For each lesson, the scene from which the clicker went on to it. @type {Map<string, Edit[]>} */
  #cameFrom = new Map();
  #page;

  /** @param {import("../page.js").Page} page */
  constructor(page) {
    this.#page = page;
    page.root.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("[data-reveal]")) this.#forward();
    });
    document.addEventListener(
      "fullscreenchange",
      () => {
        if (!document.fullscreenElement && page.facts.present) page.controls.send("present", "0");
      },
      { signal: page.signal },
    );
    page.controls.addEventListener("edit", (event) => {
      const [name, text] = /** @type {CustomEvent<Edit>} */ (event).detail;
      if (name !== "present") return;
      // Or the next Space would press the same button again.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      // An iPhone or a frame may refuse the full screen; the large type still applies.
      if (text === "1") document.documentElement.requestFullscreen?.().catch(() => {});
      else if (document.fullscreenElement) document.exitFullscreen();
    });
  }

  /** Where the play bar waits for the prediction: at the start, or a step before the one asked about. */
  get #before() {
    return Math.max((this.askedStep ?? 0) - 1, 0);
  }

  get phase() {
    return this.#page.root.dataset.phase ?? "";
  }

  set phase(phase) {
    this.#page.root.dataset.phase = phase;
    this.#labelButton();
  }

  #labelButton() {
    const button = this.#page.root.querySelector("[data-reveal]");
    if (button)
      button.textContent =
        button.getAttribute("data-labels")?.split("|")[Number(this.phase !== "predict")] ?? "";
  }

  /** Whether Watch plays the paths, or goes straight to the answer. */
  get #plays() {
    const { plays } = this.#page.facts.traits;
    return this.askedStep === null && plays && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  /** Takes in a reply. A link that opens, or a page that turns, places the play bar. @param {boolean} opening */
  update(opening) {
    const { facts, player } = this.#page;
    const { page } = facts;
    const key = page ? `${page.lesson} ${page.number}` : "";
    const turned = key !== this.#key;
    this.#key = key;
    this.#labelButton();
    if (!(turned || opening)) return;
    this.askedStep = page?.askedStep ?? null;
    if (!page) {
      // The lesson's step goes with the lesson, except where the picture is of that one step.
      const stays = opening || facts.traits.isOfOneStep;
      this.#enter("", stays ? (facts.at ?? player.steps) : player.steps);
    } else if (!page.asks || this.#turning < 0) this.#enter("why", facts.at ?? player.steps);
    else this.#enter(page.phase, page.phase === "predict" ? this.#before : (facts.at ?? player.steps));
  }

  /** @param {string} phase @param {number} step */
  #enter(phase, step) {
    this.phase = phase;
    this.#page.player.seek(step);
  }

  /** Follows the play bar: moving it is watching, and at its end the outcomes show. */
  frame() {
    const { player } = this.#page;
    if (this.phase === "predict" && player.time !== this.#before) this.phase = "watch";
    if (this.phase === "watch" && player.finished) this.phase = "seen";
  }

  /** A clicker's button: 1 goes on, and −1 takes back one such click. @param {number} way */
  click(way) {
    const { facts, player } = this.#page;
    if (this.#turning) this.#waiting.push(way);
    else if (facts.page && way > 0) this.#forward();
    else if (facts.page) this.#back(facts.page);
    else {
      // Round and round: the first step follows the last.
      const count = player.steps + 1;
      player.seek((Math.round(player.time) + way + count) % count);
    }
  }

  /** Once a turned page is on show, follows the clicks that waited for it. */
  resume() {
    if (!this.#page.settled) return;
    this.#turning = 0;
    for (const way of this.#waiting.splice(0)) this.click(way);
  }

  #forward() {
    const { player, facts, root } = this.#page;
    if (this.phase === "predict" && this.#plays) {
      this.phase = "watch";
      player.play();
    } else if (this.phase !== "why") {
      this.#enter("why", this.askedStep ?? player.steps);
    } else {
      const next = root.querySelector(".lesson button.why");
      if (!(next instanceof HTMLButtonElement && facts.page)) return;
      if (next.dataset.edit === "lesson") {
        const { lesson, number } = facts.page;
        this.#cameFrom.set(next.value, [
          ["lesson", lesson],
          ["page", `${number}`],
        ]);
      }
      this.#turn(1, [[next.dataset.edit ?? "", next.value]]);
    }
  }

  /** @param {NonNullable<Facts["page"]>} page */
  #back({ lesson, number, asks }) {
    if (asks && this.phase === "why" && this.#plays) this.#enter("seen", this.#page.player.steps);
    else if (asks && this.phase !== "predict") this.#enter("predict", this.#before);
    else if (number > 1) this.#turn(-1, [["page", `${number - 1}`]]);
    else this.#turn(-1, this.#cameFrom.get(lesson) ?? []);
  }

  /** @param {number} way @param {Edit[]} edits */
  #turn(way, edits) {
    if (edits.length) this.#turning = way;
    for (const edit of edits) this.#page.controls.send(...edit);
  }
}
