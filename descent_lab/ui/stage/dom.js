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
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Makes `element` hold `html` while keeping its nodes, and so the focus and any drag in progress.
 * @param {Element} element @param {string} html
 */
export function patch(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  patchChildren(element, template.content);
}

/** @param {Node} old @param {Node} wanted */
function patchChildren(old, wanted) {
  const nodes = [...wanted.childNodes];
  for (const [index, node] of nodes.entries()) {
    const present = old.childNodes[index];
    if (!present) old.appendChild(node);
    else if (identity(present) !== identity(node)) present.replaceWith(node);
    else if (present instanceof Element && node instanceof Element) patchElement(present, node);
    else if (present.nodeValue !== node.nodeValue) present.nodeValue = node.nodeValue;
  }
  while (old.childNodes.length > nodes.length) old.lastChild?.remove();
}

/** @param {Node} node */
function identity(node) {
  return node instanceof HTMLElement
    ? `${node.nodeName} ${node.dataset.edit ?? node.dataset.form} ${node.hasAttribute("data-own")}`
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
