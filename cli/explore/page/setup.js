// Sets up a position by placing tiles. It makes a diagram, which the server checks.
import { capital, extent, fill, grid, make, piece, placedInWords, steerByArrows } from "./board.js";
import { framed } from "./stage.js";

export function editor(game, position, onDone) {
  const placed = new Map(Object.entries(position.placed).map(([square, each]) => [Number(square), each]));
  const order = [...placed.keys()].sort((a, b) => (a === position.last) - (b === position.last)); // the last tile is last
  const kinds = Object.keys(game.looks);
  let brush = ["first", kinds[0] ?? null];
  const root = make("div", { id: "editor" });

  const touch = (square) => {
    const isSame = String(placed.get(square)) === String(brush);
    if (brush === "last" && !placed.has(square)) return;
    if (order.includes(square)) order.splice(order.indexOf(square), 1);
    if (isSame) placed.delete(square);
    else order.push(square);
    if (!isSame && brush !== "last") placed.set(square, brush);
  };
  const redrawing = (action) => (event) => {
    const name = event.currentTarget.dataset.focus;
    action();
    draw();
    [...root.querySelectorAll("[data-focus]")].find((each) => each.dataset.focus === name)?.focus();
  };
  const tool = (choice, words, look, kind) => {
    const attributes = { class: kind, "data-focus": words, "aria-label": words, title: words, "aria-pressed": String(choice) === String(brush) };
    return make("button", { ...attributes, onclick: redrawing(() => (brush = choice)) }, look);
  };
  const palette = (player) => {
    const tools = (kinds.length ? kinds : [null]).map((kind) => tool([player, kind], `the ${player} player's ${kind ?? "mark"}`, piece(game.looks, [player, kind]), "tile"));
    return make("div", { class: "hand" }, make("div", { class: "who" }, make("b", {}, `${capital(player)} player`)), tools);
  };
  const drawSquare = (square, cell) => {
    const [here, isLast] = [placed.get(square), kinds.length && square === order.at(-1)];
    const attributes = { class: `square closed${isLast ? " last" : ""}`, "data-focus": cell[2], "aria-label": here ? placedInWords(cell, here) : `${cell[2]}: empty` };
    return make("button", { ...attributes, onclick: redrawing(() => touch(square)) }, here && piece(game.looks, here));
  };
  const diagram = () => {
    const rows = Array.from({ length: extent(game, 1) }, () => Array(extent(game, 0)).fill("."));
    for (const [square, [player, kind]] of placed) {
      const [x, y] = game.cells[square];
      rows[y][x] = !kind ? (player === "first" ? "X" : "O") : player === "first" ? game.looks[kind].letter : game.looks[kind].letter.toLowerCase();
    }
    const last = kinds.length && order.length ? ` last=${game.cells[order.at(-1)][2]}` : "";
    return `${rows.reverse().map((row) => row.join("")).join("/")}/${last}`;
  };
  const draw = () => {
    const clear = make("button", { class: "action", "data-focus": "clear", onclick: redrawing(() => (placed.clear(), (order.length = 0))) }, "Clear");
    const done = make("button", { id: "use-setup", class: "action main", onclick: () => onDone(diagram()) }, "Analyse this");
    const help = `Choose a tile, then its square; the same again removes it.${kinds.length ? " The framed tile is the last one played." : ""}`;
    const tools = make("div", { class: "row" }, clear, kinds.length && tool("last", "mark the last tile", "Mark the last tile", "action"), done);
    fill(root, palette("second"), framed(game, steerByArrows(grid(game, drawSquare))), palette("first"), make("p", { class: "note" }, help), tools);
  };
  draw();
  return root;
}
