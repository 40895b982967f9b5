// Small helpers for the document.

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root @param {string} selector @returns {T}
 */
export function find(root, selector) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {string} className
 */
export function add(parent, tag, className) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  return element;
}

/** Changing text that is already right would still cost a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent === text) return;
  // A new node would cost the browser more than new words in the old one.
  const old = node.firstChild;
  if (text && old?.nodeName === "#text" && !old.nextSibling) old.nodeValue = text;
  else node.textContent = text;
}

/**
 * Makes `element` hold `html` while keeping its nodes, and so the focus and any drag in progress.
 * An element with a data-key is followed to its new place among its siblings.
 * @param {Element} element @param {string} html
 */
export function patch(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = document.activeElement;
  for (const wanted of template.content.querySelectorAll("[data-worded]")) {
    const old = element.querySelector(`[data-worded="${wanted.getAttribute("data-worded")}"]`);
    if (old) patchElement(old, /** @type {Element} */ (wanted.cloneNode(true)));
  }
  patchChildren(element, template.content);
  // An element that is moved loses the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
}

/** @param {Node} old @param {Node} wanted */
function patchChildren(old, wanted) {
  const nodes = [...wanted.childNodes];
  const keyed = [...old.childNodes].filter(keyOf);
  for (const [index, node] of nodes.entries()) {
    const same = keyed.find((child) => keyOf(child) === keyOf(node));
    if (same && same !== old.childNodes[index]) old.insertBefore(same, old.childNodes[index] ?? null);
    const present = old.childNodes[index];
    if (!present) old.appendChild(node);
    else if (identity(present) !== identity(node)) present.replaceWith(node);
    else if (present instanceof Element && node instanceof Element) patchElement(present, node);
    else if (present.nodeValue !== node.nodeValue) present.nodeValue = node.nodeValue;
  }
  while (old.childNodes.length > nodes.length) old.lastChild?.remove();
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof HTMLElement ? node.dataset.key : undefined;
}

/** @param {Node} node */
function identity(node) {
  return node instanceof HTMLElement
    ? `${node.nodeName} ${keyOf(node) ?? node.dataset.edit ?? node.dataset.form ?? node.dataset.fileForm} ${node.hasAttribute("data-own")}`
    : node.nodeName;
}

/** @param {Element} old @param {Element} wanted */
function patchElement(old, wanted) {
  const owned = wanted.hasAttribute("data-own");
  for (const name of old.getAttributeNames()) {
    if (!owned && name !== "open" && !wanted.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value && !(owned && name === "hidden")) old.setAttribute(name, value);
  }
  if (!owned && !wanted.hasAttribute("data-region")) patchChildren(old, wanted);
}
