// Draws the gallery and the heat maps from the data that maps.py describes. Text is never parsed as HTML.
"use strict";

const { boards, outcomes, looks } = JSON.parse(document.getElementById("data").textContent);
const SHORT = { first: "1st", second: "2nd" };
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function make(name, attributes, ...children) {
  const isDrawing = ["svg", "path"].includes(name);
  const element = isDrawing ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.entries(value).forEach((property) => element.style.setProperty(...property));
    else if (key.startsWith("on")) element[key] = value;
    else element.setAttribute(key, value);
  }
  element.append(...children.flat().filter((child) => child));
  return element;
}

const outcomeOf = (code) => (code === " " ? null : outcomes[code.charCodeAt(0) - 65]);
const capital = (words) => words[0].toUpperCase() + words.slice(1);
const moveName = (tile, cell) => (tile ? `${tile}@${cell[2]}` : cell[2]);
const movesOf = (board) => board.tiles.flatMap((tile) => board.cells.map((cell) => moveName(tile, cell)));
const extent = (board, axis) => 1 + Math.max(...board.cells.map((cell) => cell[axis]));
const shade = ({ winner, by }) => `${winner ?? "unknown"} by${Math.min(by ?? 2, 3)}`;
const outcomeAfter = (board, move) => outcomeOf(board.start.map[movesOf(board).indexOf(move)]);

// Who wins is written on each square, so that neither a colour nor a sign has to be read.
function marks({ winner, by, limit }) {
  if (limit) return [make("small", {}, limit[0]), make("b", {}, limit[1])];
  if (!winner) return [make("b", {}, "?")];
  if (winner === "draw") return [make("small", {}, "draw")];
  return by
    ? [make("small", {}, `${SHORT[winner]} by`), make("b", {}, String(by))]
    : [make("b", {}, SHORT[winner]), make("small", {}, "wins")];
}

function grid(board, drawSquare) {
  const [columns, rows] = [extent(board, 0), extent(board, 1)];
  const at = (element, x, y) => {
    element.style.gridArea = `${rows - y} / ${x + 2}`;
    return element;
  };
  const edge = (text, x, y) => at(make("span", { class: "edge", "aria-hidden": true }, text), x, y);
  const inReadingOrder = [...board.cells.entries()].sort(([, a], [, b]) => b[1] - a[1] || a[0] - b[0]);
  return make(
    "div",
    { class: "grid" },
    inReadingOrder.map(([square, cell]) => at(drawSquare(square, cell), cell[0], cell[1])),
    Array.from({ length: rows }, (_, y) => edge(String(y + 1), -1, y)),
    Array.from({ length: columns }, (_, x) => edge(String.fromCharCode(97 + x), x, -1)),
  );
}

function plainSquare(cell, placed) {
  if (!placed) return make("div", { class: "square closed" });
  const [player, label] = placed;
  const words = `${cell[2]}: the ${player} player's ${label}`;
  const attributes = { class: "square placed", role: "img", "aria-label": words, title: words };
  return make("div", attributes, make("small", {}, SHORT[player]), make("span", {}, label));
}

function caption(tile) {
  if (!tile) return null;
  const icon = make("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": true }, make("path", { d: looks[tile].icon }));
  return make("figcaption", {}, icon, make("b", {}, capital(tile)), make("small", {}, `next: ${looks[tile].rule}`));
}

function figure(board, ...children) {
  return make("figure", { style: { "--columns": extent(board, 0) } }, ...children);
}

// One board for each tile. With `choose`, the squares are buttons.
function heatMaps(board, step, placed, choose) {
  const legal = [...step.map].map(outcomeOf).filter((outcome) => outcome);
  // A move is best if it is proved to keep the margin, and is starred only when that singles it out.
  const best = legal.filter((outcome) => outcome.exact && outcome === outcomeOf(step.outcome));
  const starred = 2 * best.length <= legal.length ? best[0] : null;
  const figures = board.tiles.map((tile, index) => {
    const squares = grid(board, (square, cell) => {
      const outcome = outcomeOf(step.map[index * board.cells.length + square]);
      if (!outcome) return plainSquare(cell, placed[square]);
      const move = moveName(tile, cell);
      const isBest = outcome === starred;
      const words = `${move}: ${outcome.words}${isBest ? " (best)" : ""}`;
      const attributes = { class: `square ${shade(outcome)}${isBest ? " best" : ""}`, "data-move": move, "aria-label": words, title: words };
      if (!choose) return make("div", { ...attributes, role: "img" }, marks(outcome));
      const button = make("button", { ...attributes, onclick: () => choose(move) }, marks(outcome));
      return Object.assign(button, { cell });
    });
    if (choose) steerByArrows(squares);
    return figure(board, caption(tile), squares);
  });
  return make("div", { class: "maps" }, figures);
}

// A map is one stop for Tab. An arrow goes to the next square in line, or else to the nearest on that side.
function steerByArrows(squares) {
  const buttons = [...squares.querySelectorAll("button")];
  const rest = (stop) => buttons.forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
  rest(buttons[0]);
  squares.addEventListener("focusin", (event) => rest(event.target));
  squares.addEventListener("keydown", (event) => {
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [[dx, dy], [x, y]] = [STEPS[event.key], event.target.cell];
    const ahead = ({ cell }) => (cell[0] - x) * dx + (cell[1] - y) * dy;
    const aside = ({ cell }) => Math.abs((cell[0] - x) * dy + (cell[1] - y) * dx);
    const beyond = buttons.filter((button) => ahead(button) > 0);
    beyond.sort((a, b) => aside(a) - aside(b) || ahead(a) - ahead(b))[0]?.focus();
  });
}

function legend(board) {
  const maps = [board.start, ...Object.values(board.after)].map((step) => step.map ?? "");
  const used = [...new Set(maps.join(""))].map(outcomeOf).filter((outcome) => outcome);
  used.sort((a, b) => (b.order ?? -99) - (a.order ?? -99));
  const item = (outcome) => make("li", {}, make("i", { class: shade(outcome) }), outcome.words.replace(/^the /, ""));
  return make("ul", { class: "legend" }, used.map(item), make("li", {}, "★ best"));
}

function replies(board, move) {
  const step = board.after[move];
  const heading = make("h2", {}, `After ${move}: ${outcomeAfter(board, move).words}`);
  const note = (words) => make("p", { class: "note" }, words);
  if (!step.toMove) return [heading, note("That move ends the game.")];
  if (!step.map) return [heading, note("This run has no replies. A solve or an atlas with --depth 2 has them.")];
  const square = movesOf(board).indexOf(move) % board.cells.length;
  const placed = { ...board.placed, [square]: [board.start.toMove, step.label] };
  const words = step.passed
    ? `The ${step.passed} player has no legal square and passes. Every next move by the ${step.toMove} player:`
    : `Every reply by the ${step.toMove} player:`;
  return [heading, note(words), heatMaps(board, step, placed)];
}

function ranking(board, choose) {
  const hasReplies = board.ranking.some(([, , tally]) => tally);
  const shares = ([total, win, draw, lose], replier) => {
    const other = replier === "first" ? "second" : "first";
    const parts = [[win, replier, "win"], [draw, "draw", "draw"], [lose, other, "lose"], [total - win - draw - lose, "unknown", "not known"]];
    const present = parts.filter(([count]) => count);
    const bar = present.map(([count, kind]) => make("i", { class: `${kind} by2`, style: { "flex-grow": count } }));
    return [make("div", { class: "shares" }, bar), make("small", {}, present.map(([count, , verb]) => `${count} ${verb}`).join(", "))];
  };
  const row = ([move, copies, tally]) => {
    const show = () => (choose(move), document.getElementById("replies").scrollIntoView({ block: "nearest" }));
    const twins = copies > 1 && make("small", {}, ` and ${copies - 1} like it`);
    return make(
      "tr",
      {},
      make("td", {}, make("button", { class: "link", onclick: show }, move), twins),
      make("td", {}, outcomeAfter(board, move).words),
      hasReplies && make("td", { class: "bar" }, tally && shares(tally, board.after[move].toMove)),
    );
  };
  const names = ["move", "result", hasReplies && "replies, for the player who makes them"].filter((name) => name);
  const head = make("thead", {}, make("tr", {}, names.map((name) => make("th", {}, name))));
  const table = make("table", { id: "ranking" }, head, make("tbody", {}, board.ranking.map(row)));
  return make("section", {}, make("h2", {}, `The ${board.start.toMove} player's moves, best first`), table);
}

function showBoard(number, wanted) {
  const board = boards[number - 1];
  const title = `Board ${number}: ${outcomeOf(board.outcome).words}`;
  const heading = boards.length > 1 && make("section", {}, make("h2", { id: "chosen", tabindex: -1 }, title), make("p", { class: "note" }, board.rules, " · ", make("a", { href: "#gallery" }, "back to the boards")));
  const show = (...parts) => document.getElementById("board").replaceChildren(...[heading, ...parts].filter((part) => part));
  document.querySelectorAll(".card").forEach((card, index) => card.setAttribute("aria-pressed", index === number - 1));
  if (!board.start.map) {
    const why = board.start.toMove ? "This run has no moves' results. With --depth 1 it has them, and with --depth 2 the replies too." : "The game is over.";
    const picture = figure(board, grid(board, (square, cell) => plainSquare(cell, board.placed[square])));
    return show(make("section", {}, make("p", { class: "note" }, why), make("div", { class: "maps" }, picture)));
  }
  const panel = make("section", { id: "replies", "aria-live": "polite" });
  const select = (move) => {
    panel.replaceChildren(...replies(board, move));
    maps.querySelectorAll("button").forEach((button) => button.setAttribute("aria-pressed", button.dataset.move === move));
  };
  const choose = (move) => {
    select(move);
    history.replaceState(null, "", `#${number}/${move}`); // so that the address can be shared
  };
  const maps = heatMaps(board, board.start, board.placed, (move) => {
    choose(move);
    if (matchMedia("(pointer: coarse)").matches) panel.scrollIntoView({ block: "nearest" });
  });
  const name = board.moves.length ? `Every move by the ${board.start.toMove} player` : "Every first move";
  const note = make("p", { class: "note" }, "Each square shows how the game ends if both then play perfectly. Choose one to see the replies.");
  const first = make("section", { id: "first-moves" }, make("h2", {}, name), note, maps);
  const pair = make("div", { class: board.tiles.length > 1 ? "stacked" : "abreast" }, first, panel);
  show(pair, legend(board), board.ranking.length && ranking(board, choose));
  select(Object.hasOwn(board.after, wanted) ? wanted : (board.ranking[0]?.[0] ?? Object.keys(board.after)[0]));
}

function showGallery() {
  const span = Math.max(...boards.flatMap((board) => [extent(board, 0), extent(board, 1)]));
  const card = (board, index) => {
    const [outcome, columns, rows] = [outcomeOf(board.outcome), extent(board, 0), extent(board, 1)];
    const outline = board.cells.map(([x, y]) => `M${x} ${rows - 1 - y}h.9v.9h-.9z`).join("");
    const open = () => {
      showBoard(index + 1);
      history.replaceState(null, "", `#${index + 1}`);
      document.getElementById("chosen").focus({ preventScroll: true });
      document.getElementById("board").scrollIntoView();
    };
    const picture = make("svg", { viewBox: `${(columns - span) / 2} 0 ${span} ${rows}`, class: shade(outcome), "aria-hidden": true }, make("path", { d: outline }));
    const name = make("small", {}, `Board ${index + 1}`, board.label && `: ${board.label.replaceAll(/,(?! )/g, " ")}`);
    return make("button", { class: "card", onclick: open }, picture, make("b", {}, capital(outcome.words.replace(/^the /, ""))), name);
  };
  const note = make("p", { class: "note" }, "Choose a board to open it.");
  document.getElementById("gallery").append(note, make("div", { class: "cards" }, boards.map(card)));
}

function followAddress() {
  const [number, move] = location.hash.slice(1).replace("%40", "@").split("/");
  const isNamed = /^[1-9]\d*$/.test(number) && number <= boards.length;
  if (isNamed || !document.getElementById("board").hasChildNodes()) showBoard(isNamed ? Number(number) : 1, move);
  if (isNamed && boards.length > 1) document.getElementById("board").scrollIntoView();
}

if (boards.length > 1) showGallery();
followAddress();
addEventListener("hashchange", followAddress);
