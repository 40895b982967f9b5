// Light and dark. The colours live in theme.css; figures name them as CSS variables.

const darkBrowser = matchMedia("(prefers-color-scheme: dark)");
const largeScreen = matchMedia("(min-width: 1600px)"); // where layouts.css enlarges the figures' type

export class Theme {
  name = "";
  /** @type {Map<string, string | number>} */
  #values = new Map();
  #root;

  /** @param {HTMLElement} root @param {() => void} browserChanged @param {AbortSignal} signal */
  constructor(root, browserChanged, signal) {
    this.#root = root;
    for (const query of [darkBrowser, largeScreen])
      query.addEventListener("change", browserChanged, { signal });
  }

  /** @param {string} wanted @param {boolean} large */
  use(wanted, large) {
    const shade = wanted === "auto" ? (darkBrowser.matches ? "dark" : "light") : wanted;
    const name = `${shade} ${large} ${largeScreen.matches}`;
    if (name === this.name) return;
    this.name = name;
    this.#root.dataset.theme = shade;
    this.#root.toggleAttribute("data-present", large);
    this.#values.clear();
  }

  /**
   * A copy with each variable's value filled in. Plotly writes to what it is given, so it needs one.
   * @template T @param {T} figure @returns {T}
   */
  paint(figure) {
    const paint = (/** @type {any} */ value) => this.paint(value);
    /** @type {any} */
    let copy = figure;
    if (typeof figure === "string" && figure.startsWith("var(--")) {
      if (!this.#values.has(figure)) {
        const value = getComputedStyle(this.#root).getPropertyValue(figure.slice(4, -1));
        this.#values.set(figure, Number(value) || value.trim());
      }
      copy = this.#values.get(figure);
    } else if (Array.isArray(figure)) copy = figure.map(paint);
    else if (copy?.themed) copy = copy.themed[Number(this.#root.dataset.theme === "dark")];
    else if (figure?.constructor === Object) {
      copy = Object.fromEntries(Object.entries(figure).map(([key, value]) => [key, paint(value)]));
    }
    return copy;
  }
}
