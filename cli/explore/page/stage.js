// The board in play: both hands, the tiles, the scoring lines, and each square's result for the chosen tile.
import { capital, extent, fill, grid, make, marks, moveName, piece, placedInWords, shade, steerByArrows } from "./board.js";

export const framed = (game, squares) => make("div", { class: "frame", style: { "--columns": extent(game, 0), "--rows": extent(game, 1) } }, squares);

// `values` is null while they are hidden.
export function stage({ game, position, tile, values, isLocked, onTile, onMove }) {
  const hint = make("p", { id: "hint", class: "note", "aria-live": "polite" });
  const usual = tile && position.toMove ? `After a ${tile}, the opponent places ${game.looks[tile].rule}.` : position.status;
  const point = (move) => {
    const sent = (tile && position.sends[move]) || [];
    squares.querySelectorAll(".square").forEach((each) => each.classList.toggle("sent", sent.includes(Number(each.dataset.square))));
    fill(hint, move ? moveInWords(game, position, move, values) : usual);
  };
  const drawSquare = (square, cell) => {
    const [move, placed] = [moveName(tile, cell), position.placed[square]];
    const common = { "data-square": square, "data-focus": cell[2] };
    if (!Object.hasOwn(position.sends, move)) {
      const attributes = { class: `square closed${square === position.last ? " last" : ""}`, role: "img", ...common };
      return make("div", { ...attributes, "aria-label": placed ? placedInWords(cell, placed) : `${cell[2]}: empty` }, placed && piece(game.looks, placed));
    }
    const outcome = values && (values.outcomes[move] ?? {});
    const look = outcome ? shade(outcome) + (values.strongest?.includes(move) ? " best" : "") : "closed open";
    const events = { onclick: () => isLocked || onMove(move), onpointerenter: () => point(move), onfocus: () => point(move), onpointerleave: () => point(), onblur: () => point() };
    const attributes = { class: `square ${look}`, "data-move": move, "aria-label": moveInWords(game, position, move, values), "aria-disabled": isLocked };
    return make("button", { ...attributes, ...common, ...events }, outcome && marks(outcome));
  };
  const squares = steerByArrows(grid(game, drawSquare));
  squares.append(scoringLines(game, position));
  point();
  const hand = (player) => handOf({ game, position, player, tile, values, onTile });
  return [hand("second"), framed(game, squares), hand("first"), hint];
}

function moveInWords(game, position, move, values) {
  const sent = position.sends[move];
  const result = values ? `: ${values.outcomes[move]?.words ?? "not proved yet"}` : "";
  if (!sent) return `${move}${result}. It ends the game.`;
  if (!game.hasTiles) return `${move}${result}.`;
  return `${move}${result}. ${sent.length ? `It sends the opponent to ${sent.map((square) => game.cells[square][2]).join(" ")}.` : "The opponent must pass."}`;
}

function scoringLines(game, position) {
  const [columns, rows] = [extent(game, 0), extent(game, 1)];
  const centre = (square) => `${game.cells[square][0] + 0.5} ${rows - game.cells[square][1] - 0.5}`;
  const strokes = Object.entries(position.lines).flatMap(([player, lines]) => lines.map((line) => make("path", { class: `by-${player}`, d: `M${centre(line[0])}L${centre(line.at(-1))}` })));
  const style = { "grid-area": `1 / 2 / span ${rows} / span ${columns}` };
  return make("svg", { id: "lines", viewBox: `0 0 ${columns} ${rows}`, preserveAspectRatio: "none", "aria-hidden": true, style }, strokes);
}

function handOf({ game, position, player, tile, values, onTile }) {
  const isToMove = position.toMove === player;
  const button = ([kind, count], index) => {
    const hasBest = isToMove && values?.strongest?.some((move) => move.startsWith(`${kind}@`));
    const words = `${capital(kind)}, ${count} left${hasBest ? "; has a best move" : ""}`;
    const attributes = { class: `tile${count ? "" : " spent"}`, "data-tile": kind, "data-focus": `${player} ${kind}`, "aria-label": words, title: `${words} (key ${index + 1})` };
    const state = { disabled: !(isToMove && count), "aria-pressed": isToMove && kind === tile, onclick: () => onTile(kind) };
    return make("button", { ...attributes, ...state }, piece(game.looks, [player, kind]), make("small", {}, `×${count}`), hasBest && make("i", {}, "★"));
  };
  const lines = position.lines[player].length;
  const score = !game.hasTiles ? null : make("span", { class: "score" }, `${lines} line${lines === 1 ? "" : "s"}`);
  const name = make("div", { class: "who" }, make("b", {}, `${capital(player)} player`), make("small", {}, score, score && isToMove && " · ", isToMove && "to move"));
  const tiles = Object.entries(position.hands[player]).map(button);
  return make("div", { id: `${player}-hand`, class: `hand${isToMove ? " to-move" : ""}` }, name, tiles.length ? tiles : make("span", { class: "tile" }, piece(game.looks, [player])));
}
