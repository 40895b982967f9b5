// Light and dark. The colours live in theme.css; figures name them as CSS variables.

const darkBrowser = matchMedia("(prefers-color-scheme: dark)");

export class Theme {
  name = "";
  /** @type {Map<string, string | number>} */
  #values = new Map();
  #root;

  /** @param {HTMLElement} root @param {() => void} browserChanged @param {AbortSignal} signal */
  constructor(root, browserChanged, signal) {
    this.#root = root;
    darkBrowser.addEventListener("change", browserChanged, { signal });
  }

  /** @param {string} wanted @param {boolean} large */
  use(wanted, large) {
    const shade = wanted === "auto" ? (darkBrowser.matches ? "dark" : "light") : wanted;
    if (`${shade} ${large}` === this.name) return;
    this.name = `${shade} ${large}`;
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
    else if (figure?.constructor === Object) {
      copy = Object.fromEntries(Object.entries(figure).map(([key, value]) => [key, paint(value)]));
    }
    return copy;
  }
}
