// Draws by changing only what differs. So the focus, the scroll, an open line and a click under way all survive.

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit", "onkeydown", "onfocus", "onblur", "onpointermove", "onpointerleave"];
const keyOf = (node) => `${node.nodeName} ${node.id ?? ""} ${node.dataset?.focus ?? node.dataset?.key ?? node.name ?? ""}`;

function update(node, fresh) {
  if (node.nodeType === Node.TEXT_NODE) return node.data === fresh.data || (node.data = fresh.data);
  const value = fresh.value;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (name === "open" || wanted === node.getAttribute(name)) continue; // only the user opens and closes
    if (name === "style") node.style.cssText = fresh.style.cssText;
    else wanted === null ? node.removeAttribute(name) : node.setAttribute(name, wanted);
  }
  HANDLERS.forEach((name) => (node[name] = fresh[name]));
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
  children.forEach((node, index) => parent.childNodes[index] === node || parent.insertBefore(node, parent.childNodes[index] ?? null));
}

// If the focused element has moved or gone, the focus goes to its namesake, or else stays in this part of the page.
export function redraw(part, ...children) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  updateChildren(part, children.flat(Infinity).filter((child) => child).map((child) => (typeof child === "string" ? new Text(child) : child)));
  if (!focused || part.contains(document.activeElement)) return;
  const namesake = [...part.querySelectorAll("[data-focus]")].find((each) => each.dataset.focus === focused.dataset.focus);
  (namesake ?? part).focus({ preventScroll: true });
}
