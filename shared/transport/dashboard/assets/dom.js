// The only way that anything reaches the page. A string becomes a text node, never markup.

const handlers = /** @type {const} */ (["onclick", "onsubmit", "onchange", "oninput"]);
const svgTags = new Set(["svg", "path", "rect"]);

/**
 * Makes an element.
 * @param {string} selector a tag, and any classes after dots
 * @param {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} attributes
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag = "", ...classes] = selector.split(".");
  const element = svgTags.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length > 0) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value !== undefined && value !== false) setAttribute(element, name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @type {(child: Child) => Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [document.createTextNode(String(child))] : [];
}

/** @type {(element: HTMLElement | SVGElement, name: string, value: string) => void} */
function setAttribute(element, name, value) {
  // The content security policy refuses the style attribute, and allows the object behind it.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/**
 * Makes an element's children like the wanted ones. It keeps the nodes that it can, and with them focus, selection and scroll.
 * Children that move are told apart by data-key.
 * @type {(parent: Element, wanted: Child) => void}
 */
export function patch(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const pairs = nodes(wanted).map((next) => ({ next, node: spare.get(identity(next))?.shift() }));
  for (const unused of [...spare.values()].flat()) unused.remove();
  let cursor = parent.firstChild;
  for (const { next, node } of pairs) {
    if (node) update(node, next);
    if (node && node === cursor) cursor = node.nextSibling;
    else parent.insertBefore(node ?? next, cursor);
  }
}

/** @param {Node} node */
const identity = (node) => node.nodeName + (node instanceof HTMLElement ? (node.dataset.key ?? "") : "");

/** @type {(node: Node, next: Node) => void} */
function update(node, next) {
  if (!(next instanceof Element && (node instanceof HTMLElement || node instanceof SVGElement))) {
    if (node.nodeValue !== next.nodeValue) node.nodeValue = next.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue; // what the user unfolded stays so
    if (value === null) node.removeAttribute(name);
    else setAttribute(node, name, value);
    // Once a field is edited, its attributes no longer show.
    if (name === "value" || name === "checked" || name === "selected") Reflect.set(node, name, Reflect.get(next, name));
  }
  for (const name of handlers) node[name] = Reflect.get(next, name);
  patch(node, [...next.childNodes]);
}

/**
 * Makes a handler for a form's submit or change, which gets the fields that are not empty.
 * @param {(fields: Record<string, string>) => unknown} use
 * @returns {(event: Event) => unknown}
 */
export const withFields = (use) => (event) => {
  event.preventDefault();
  const entries = [...new FormData(/** @type {HTMLFormElement} */ (event.currentTarget))];
  return use(Object.fromEntries(entries.map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value)));
};
