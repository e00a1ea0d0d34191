// Draws boards, for the report and the analysis board, from the data of outcomes.py. Text is never parsed as HTML.

export const SHORT = { first: "1st", second: "2nd" };
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SVG_ELEMENTS = ["svg", "path", "circle", "text", "title", "g"];
const PLAIN_MARKS = { first: "M6 6l12 12M18 6L6 18", second: "M12 5a7 7 0 1 0 0 14a7 7 0 1 0 0-14" };

// Creates an element. Attributes and children that are false, null or undefined are left out.
export function make(name, attributes, ...children) {
  const element = SVG_ELEMENTS.includes(name) ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.entries(value).forEach((property) => element.style.setProperty(...property));
    else if (key.startsWith("on")) element[key] = value;
    else if (key.startsWith("aria-") ? value != null : value !== false && value != null) element.setAttribute(key, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

export const capital = (words) => words[0].toUpperCase() + words.slice(1);
export const moveName = (tile, cell) => (tile ? `${tile}@${cell[2]}` : cell[2]);
export const extent = (board, axis) => 1 + Math.max(...board.cells.map((cell) => cell[axis]));
export const shade = ({ winner, by, limit }) => `${winner ?? "unknown"} by${limit ? 1 : Math.min(by ?? 2, 3)}${limit ? " partial" : ""}`;
export const icon = (path) => make("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": true }, make("path", { d: path }));
export const symbol = (looks, player, tile) => icon(tile ? looks[tile].icon : PLAIN_MARKS[player]);

// Returns the text for a square. It names the winner, so that the reader needn't interpret a colour or a sign.
export function marks({ winner, by, limit, length }) {
  const lines = (small, large) => [make("small", {}, small), make("b", {}, String(large))];
  if (limit) return winner ? lines(...limit) : limit.map((words) => make("small", {}, words));
  if (!winner) return [make("b", {}, "?")];
  if (winner === "draw") return [make("small", {}, "draw")];
  if (by || length) return lines(`${SHORT[winner]} ${by ? "by" : "in"}`, by ?? length);
  return [make("b", {}, SHORT[winner]), make("small", {}, "wins")];
}

// Lays out a board with its coordinates. `drawSquare(square, cell)` makes the element for each square.
export function grid(board, drawSquare) {
  const [columns, rows] = [extent(board, 0), extent(board, 1)];
  const at = (element, x, y) => {
    element.style.gridArea = `${rows - y} / ${x + 2}`;
    Object.assign(element.dataset, { x, y });
    return element;
  };
  const edge = (text, x, y) => at(make("span", { class: "edge", "aria-hidden": true }, text), x, y);
  const inReadingOrder = [...board.cells.entries()].sort(([, a], [, b]) => b[1] - a[1] || a[0] - b[0]);
  const squares = inReadingOrder.map(([square, cell]) => at(drawSquare(square, cell), cell[0], cell[1]));
  return make(
    "div",
    { class: "grid", style: { "--columns": columns } },
    squares,
    Array.from({ length: rows }, (_, y) => edge(String(y + 1), -1, y)),
    Array.from({ length: columns }, (_, x) => edge(String.fromCharCode(97 + x), x, -1)),
  );
}

export const placedInWords = (cell, [player, tile]) => `${cell[2]}: the ${player} player's ${tile ?? "mark"}`;

// Draws a tile on the board. The players' tiles differ in shape as well as in colour.
export const piece = (looks, [player, tile]) => make("span", { class: `piece of-${player}` }, symbol(looks, player, tile));

export function plainSquare(looks, cell, placed) {
  if (!placed) return make("div", { class: "square closed" });
  const words = placedInWords(cell, placed);
  return make("div", { class: "square closed", role: "img", "aria-label": words, title: words }, piece(looks, placed));
}

// Makes a board a single stop for Tab. An arrow key moves to the next square in line, or else the nearest on that side.
export function steerByArrows(squares) {
  const buttonsOf = (board) => [...board.querySelectorAll("button")];
  const setTabStop = (board, stop) => buttonsOf(board).forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
  setTabStop(squares, squares.querySelector('button:not([aria-disabled="true"])') ?? squares.querySelector("button"));
  squares.onkeydown = (event) => {
    const { currentTarget: board, target } = event;
    setTabStop(board, target);
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [dx, dy] = STEPS[event.key];
    const from = target.dataset;
    const ahead = ({ dataset: { x, y } }) => (x - from.x) * dx + (y - from.y) * dy;
    const aside = ({ dataset: { x, y } }) => Math.abs((x - from.x) * dy + (y - from.y) * dx);
    const [next] = buttonsOf(board).filter((button) => ahead(button) > 0).sort((a, b) => aside(a) - aside(b) || ahead(a) - ahead(b));
    setTabStop(board, next ?? target);
    next?.focus();
  };
  return squares;
}
