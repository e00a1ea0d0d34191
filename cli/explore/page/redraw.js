// Updates the page by changing only what differs, so that the focus, scrolling and a click under way all survive.

const EVENTS = ["click", "change", "input", "submit", "keydown", "focus", "blur", "pointermove", "pointerleave"];

// An old node is reused for a new one with the same key.
const keyOf = ({ nodeName, id, dataset, name }) => [nodeName, id, dataset?.focus ?? dataset?.key ?? name].join();

function update(node, fresh) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  const value = fresh.value; // A select loses its value when its options are moved, so it is read first.
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (name === "open" || wanted === node.getAttribute(name)) continue; // Only the user opens and closes details.
    if (name === "style") node.style.cssText = fresh.style.cssText;
    else wanted === null ? node.removeAttribute(name) : node.setAttribute(name, wanted);
  }
  for (const name of EVENTS) node[`on${name}`] = fresh[`on${name}`];
  updateChildren(node, [...fresh.childNodes]);
  const isTypedIn = node.matches("input:not([readonly]):focus");
  if (node.matches("input, select, textarea") && !isTypedIn && node.value !== value) node.value = value;
}

function updateChildren(parent, fresh) {
  const spare = [...parent.childNodes];
  const children = fresh.map((node) => {
    const index = spare.findIndex((each) => keyOf(each) === keyOf(node));
    if (index < 0) return node;
    update(spare[index], node);
    return spare.splice(index, 1)[0];
  });
  spare.forEach((node) => node.remove());
  for (const [index, node] of children.entries()) {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  }
}

// Gives `part` these children. If the focused element goes, the focus moves to one with the same `data-focus`, or
// else to `part` itself.
export function redraw(part, ...children) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  const present = children.flat(Infinity).filter((child) => child);
  updateChildren(part, present.map((child) => (typeof child === "string" ? new Text(child) : child)));
  if (!focused || part.contains(document.activeElement)) return;
  const heir = [...part.querySelectorAll("[data-focus]")].find((each) => each.dataset.focus === focused.dataset.focus);
  (heir ?? part).focus({ preventScroll: true });
}
