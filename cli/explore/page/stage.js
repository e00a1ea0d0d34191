// The board in play: both hands, the tiles, the scoring lines, and each square's result for the chosen tile.
import { SHORT, capital, extent, grid, make, marks, moveName, piece, placedInWords, shade, steerByArrows } from "./board.js";
import { action, counted } from "./controls.js";
import { backToGame, isOffGame, pathOf, play, step } from "./model.js";

const MOST_BESIDE = 5; // columns, for a phone to have room for the hands beside the board

// The board between the hands, with buttons and a line of text below. Nothing that they hold changes their places.
export function table(game, squares, [first, second], buttons, hint) {
  const style = { "--columns": extent(game, 0), "--rows": extent(game, 1) };
  const shape = `table${extent(game, 0) <= MOST_BESIDE ? " slim" : game.hasTiles ? "" : " plain"}`;
  const note = make("p", { id: "hint", "aria-live": "polite" }, hint);
  return make("div", { class: shape, style }, second, make("div", { class: "frame" }, steerByArrows(squares)), first, make("div", { class: "row buttons" }, buttons), note);
}

export const who = (player, ...notes) => make("div", { class: "who" }, make("b", { class: "long" }, `${capital(player)} player`), make("b", { class: "short" }, SHORT[player]), notes);

export function stage(page) {
  const { state, game, position, tile, values, passing, isLocked, pass, act } = page;
  const pointed = !isLocked && Object.hasOwn(position.sends, passing.pointed) ? passing.pointed : null;
  const drawSquare = (square, cell) => {
    const [move, placed] = [moveName(tile, cell), position.placed[square]];
    const frames = `${square === position.last ? " last" : ""}${tile && position.sends[pointed]?.includes(square) ? " sent" : ""}`;
    if (!Object.hasOwn(position.sends, move) || (isLocked && !values)) {
      const attributes = { class: `square closed${frames}`, "data-focus": cell[2], "aria-disabled": true };
      return make("button", { ...attributes, "aria-label": placed ? placedInWords(cell, placed) : `${cell[2]}: empty` }, placed && piece(game.looks, placed));
    }
    const outcome = values && (values.outcomes?.[move] ?? {});
    const star = values?.strongest?.includes(move) ? " best" : starred(values).includes(move) ? " leading" : "";
    const point = (target) => () => passing.pointed === target || pass({ pointed: target });
    const events = {
      onclick: () => isLocked || act((now) => play(now, pathOf(state), move)),
      onpointermove: point(move), // not on entering, which a square does by itself under a pointer at rest
      onfocus: point(move),
      onpointerleave: point(null),
      onblur: point(null),
    };
    const attributes = { class: `square ${outcome ? shade(outcome) + star : "closed open"}${frames}`, "data-focus": cell[2], "data-move": move };
    return make("button", { ...attributes, "aria-label": moveInWords(page, move), "aria-disabled": isLocked, ...events }, outcome && marks(outcome));
  };
  const squares = grid(game, drawSquare);
  squares.append(scoringLines(game, position));
  const effect = tile && !isLocked && make("span", { class: "note" }, ` After a ${tile}, the opponent places ${game.looks[tile].rule}.`);
  const hands = ["first", "second"].map((player) => handOf(page, player));
  return table(game, squares, hands, stepButtons(page), pointed ? moveInWords(page, pointed) : [position.status, effect]);
}

const starred = (values) => (values?.strongest?.length ? values.strongest : (values?.leading ?? []));

function stepButtons({ state, act }) {
  const button = (sign, words, target) => {
    const attributes = { "aria-label": words, title: words, "aria-disabled": step(state, target(state)).at === state.at };
    return action(sign, () => act((now) => step(now, target(now))), attributes);
  };
  return [
    button("«", "To the start (Home)", () => 0),
    button("‹", "Back (comma)", ({ at }) => at - 1),
    button("›", "Forward (full stop)", ({ at }) => at + 1),
    button("»", "To the end (End)", () => Infinity),
    action("Back to the game", () => act(backToGame), { "aria-disabled": !isOffGame(state) && state.retry === null }),
  ];
}

function moveInWords({ game, position, values }, move) {
  const sent = position.sends[move];
  const result = values ? `: ${values.outcomes?.[move]?.words ?? "not proved yet"}` : "";
  if (!sent) return `${move}${result}.${values ? " It ends the game." : ""}`; // which would give a win away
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

function handOf({ state, game, position, tile, values, chooseTile }, player) {
  const isToMove = position.toMove === player;
  const button = ([kind, count], index) => {
    const star = isToMove && starred(values).some((move) => move.startsWith(`${kind}@`)) && (values.strongest.length ? "★" : "☆");
    const words = `${capital(kind)}, ${count} left: the opponent places ${game.looks[kind].rule}${star === "★" ? "; has a best move" : ""}`;
    const attributes = { class: `tile${count ? "" : " spent"}`, "data-focus": `${player} ${kind}`, "aria-label": words, title: `${words} (key ${index + 1})` };
    const use = { "aria-disabled": !(isToMove && count), "aria-pressed": isToMove && kind === tile, onclick: () => isToMove && count && chooseTile(kind) };
    return make("button", { ...attributes, ...use }, piece(game.looks, [player, kind]), make("small", {}, `×${count}`), star && make("i", {}, star));
  };
  const notes = [state.mode === "play" && (player === state.side ? "you" : "solver"), game.hasTiles && counted(position.lines[player].length, "line")];
  const name = who(player, make("div", {}, notes.map((note) => note && make("small", {}, note)), isToMove && make("small", { class: "long" }, "to move")));
  const tiles = Object.entries(position.hands[player]).map(button);
  return make("div", { id: `${player}-hand`, class: `hand ${player}${isToMove ? " to-move" : ""}` }, name, tiles.length ? tiles : make("span", { class: "tile" }, piece(game.looks, [player])));
}
