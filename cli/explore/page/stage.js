// Draws the board in play: both hands, the tiles, the scoring lines, and each square's result for the chosen tile.
import {
  SHORT, capital, extent, grid, make, marks, moveName, piece, placedInWords, shade, steerByArrows,
} from "./board.js";
import { PLAYERS, action, b, counted, small } from "./controls.js";
import { backToGame, isOffGame, pathOf, play, stepBy } from "./model.js";

const MOST_BESIDE = 5; // With up to this many columns, a phone has room for the hands beside the board.

// Lays out the board between the hands, with buttons and a line of text below. No content changes their places.
export function table(game, squares, [first, second], buttons, hint) {
  const style = { "--columns": extent(game, 0), "--rows": extent(game, 1) };
  const shape = `table${extent(game, 0) <= MOST_BESIDE ? " slim" : game.hasTiles ? "" : " plain"}`;
  const frame = make("div", { class: "frame" }, steerByArrows(squares));
  const text = make("p", { id: "hint", "aria-live": "polite" }, hint);
  const controls = make("div", { class: "row buttons" }, buttons);
  return make("div", { class: shape, style }, second, frame, first, controls, text);
}

export function playerName(player, ...notes) {
  const long = make("b", { class: "long" }, `${capital(player)} player`);
  return make("div", { class: "who" }, long, make("b", { class: "short" }, SHORT[player]), notes);
}

// Draws a square that shows no result: just its tile, if it has one.
export function plainButton(game, cell, placed, attributes) {
  const labels = { "data-focus": cell[2], "aria-label": placed ? placedInWords(cell, placed) : `${cell[2]}: empty` };
  return make("button", { ...attributes, ...labels }, placed && piece(game.looks, placed));
}

// Returns the moves that are proved best or, until there are any, those with the best bound.
export const starred = (values) => (values?.strongest?.length ? values.strongest : (values?.leading ?? []));

// Says whose move it is, or how the game ended. A game against the solver ends in the user's win or loss.
export function statusOf({ state, position }) {
  if (state.mode !== "play" || !PLAYERS.includes(position.winner)) return position.status;
  return `${position.winner === state.side ? "You win" : "You lose"}. ${position.status}`;
}

// Explains forced passes. In play that is all since the user's last move, because the solver moves on at once.
export function passNote({ state, game, position }) {
  if (state.mode !== "play") return position.pass;
  const turn = game.positions.slice(0, state.at).findLastIndex((each) => each.toMove === state.side);
  const passes = game.positions.slice(turn + 1, state.at + 1).filter((each) => each.pass);
  return passes.map((each) => (each.passed === state.side ? `You had to pass: ${each.blocked}.` : each.pass)).join(" ");
}

export function stage(page) {
  const { state, game, position, tile, values, findings, transient, isLocked, setTransient, handler } = page;
  const pointed = !isLocked && Object.hasOwn(position.sends, transient.pointed) ? transient.pointed : null;
  const pointAt = (move) => () => transient.pointed === move || setTransient({ pointed: move });
  const drawSquare = (square, cell) => {
    const move = moveName(tile, cell);
    const isSent = tile && position.sends[pointed]?.includes(square); // The move pointed at allows an answer here.
    const look = `square${square === position.last ? " last" : ""}${isSent ? " sent" : ""}`;
    if (!Object.hasOwn(position.sends, move) || (isLocked && !values)) {
      return plainButton(game, cell, position.placed[square], { class: `${look} closed`, "aria-disabled": true });
    }
    const outcome = values && (values.outcomes?.[move] ?? {});
    const star = values?.strongest?.includes(move) ? " best" : starred(values).includes(move) ? " leading" : "";
    const attributes = {
      class: `${look} ${outcome ? shade(outcome) + star : "closed open"}`,
      ...{ "data-focus": cell[2], "data-move": move, "aria-label": moveInWords(page, move), "aria-disabled": isLocked },
      onclick: isLocked ? null : handler(play, pathOf(state), move),
      onpointermove: pointAt(move), // A redrawn square would also get `pointerenter` from a pointer at rest.
      onfocus: pointAt(move),
      onpointerleave: pointAt(null),
      onblur: pointAt(null),
    };
    return make("button", attributes, outcome && marks(outcome));
  };
  const squares = grid(game, drawSquare);
  squares.append(scoringLines(game, position));
  const rule = tile && !isLocked && ` After a ${tile}, the opponent places ${game.looks[tile].rule}.`;
  const passed = state.mode === "play" && position.toMove && passNote(page);
  const aside = (state.mode === "play" && !isLocked && findings.remark) || rule;
  const news = passed ? b(passed) : [statusOf(page), aside && make("span", { class: "note" }, aside)];
  const hint = pointed ? moveInWords(page, pointed) : news;
  return table(game, squares, PLAYERS.map((player) => handOf(page, player)), stepButtons(page), hint);
}

function stepButtons({ state, handler }) {
  const button = (sign, title, count) => {
    const isStuck = stepBy(state, count).at === state.at;
    return action(sign, handler(stepBy, count), { title, "aria-label": title, "aria-disabled": isStuck });
  };
  return [
    button("«", "To the start (Home)", -Infinity),
    button("‹", "Back (comma)", -1),
    button("›", "Forward (full stop)", 1),
    button("»", "To the end (End)", Infinity),
    action("Back to the game", handler(backToGame), { "aria-disabled": !isOffGame(state) && state.retry === null }),
  ];
}

function moveInWords({ game, position, values }, move) {
  const answers = position.sends[move];
  const result = values ? `${move}: ${values.outcomes?.[move]?.words ?? "not proved yet"}.` : `${move}.`;
  if (!answers) return values ? `${result} It ends the game.` : result; // With values hidden, that would betray a win.
  if (!game.hasTiles) return result;
  const squares = answers.map((square) => game.cells[square][2]).join(" ");
  return `${result} ${squares ? `It sends the opponent to ${squares}.` : "The opponent must pass."}`;
}

function scoringLines(game, position) {
  const [columns, rows] = [extent(game, 0), extent(game, 1)];
  const centre = (square) => `${game.cells[square][0] + 0.5} ${rows - game.cells[square][1] - 0.5}`;
  const stroke = (by, line) => make("path", { class: `by-${by}`, d: `M${centre(line[0])}L${centre(line.at(-1))}` });
  const strokes = (player) => position.lines[player].map((line) => stroke(player, line));
  const style = { "grid-area": `1 / 2 / span ${rows} / span ${columns}` };
  const frame = { viewBox: `0 0 ${columns} ${rows}`, preserveAspectRatio: "none", style };
  return make("svg", { id: "lines", "aria-hidden": true, ...frame }, PLAYERS.map(strokes));
}

function handOf({ state, game, position, tile, values, chooseTile }, player) {
  const isToMove = position.toMove === player;
  const button = ([kind, count], index) => {
    const isStarred = isToMove && starred(values).some((move) => move.startsWith(`${kind}@`));
    const star = isStarred && (values.strongest.length ? "★" : "☆");
    const remark = star === "★" ? "; has a best move" : "";
    const words = `${capital(kind)}, ${count} left: the opponent places ${game.looks[kind].rule}${remark}`;
    const attributes = {
      class: `tile${count ? "" : " spent"}`,
      ...{ "data-focus": `${player} ${kind}`, "aria-label": words, title: `${words} (key ${index + 1})` },
      ...{ "aria-disabled": !(isToMove && count), "aria-pressed": isToMove && kind === tile },
      onclick: () => isToMove && count && chooseTile(kind),
    };
    const badges = [small(`×${count}`), star && make("i", {}, star)];
    return make("button", attributes, piece(game.looks, [player, kind]), badges);
  };
  const notes = [
    state.mode === "play" && small(player === state.side ? "you" : "solver"),
    game.hasTiles && small(counted(position.lines[player].length, "line")),
    isToMove && make("small", { class: "long" }, "to move"),
  ];
  const tiles = Object.entries(position.hands[player]).map(button);
  const held = tiles.length ? tiles : make("span", { class: "tile" }, piece(game.looks, [player]));
  const look = `hand ${player}${isToMove ? " to-move" : ""}`;
  return make("div", { id: `${player}-hand`, class: look }, playerName(player, make("div", {}, notes)), held);
}
