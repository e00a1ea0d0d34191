// Sets up a position by placing tiles, on the board of the rules in hand. It makes a diagram, which the server checks.
import { extent, grid, make, piece, placedInWords } from "./board.js";
import { action } from "./controls.js";
import { dropsMoves, markLast, touch, useDraft } from "./model.js";
import { ask } from "./server.js";
import { readIn } from "./session.js";
import { table, who } from "./stage.js";

const LAST = "last"; // the brush that marks the last tile; the others are letters, as in a diagram

function brushesOf(game) {
  if (!game.hasTiles) return { X: ["first", null], O: ["second", null] };
  const pairs = Object.entries(game.looks).flatMap(([kind, { letter }]) => [[letter, ["first", kind]], [letter.toLowerCase(), ["second", kind]]]);
  return Object.fromEntries(pairs);
}

// Until it is touched, the draft is the position on the board.
export function draftOf({ game, position }, state) {
  if (state.draft) return state.draft;
  const letterOf = (placed) => Object.entries(brushesOf(game)).find(([, each]) => String(each) === String(placed))[0];
  const tiles = Object.fromEntries(Object.entries(position.placed).map(([square, placed]) => [game.cells[square][2], letterOf(placed)]));
  return { rules: state.rules, tiles, last: game.cells[position.last]?.[2] ?? null };
}

export const redraft = (page, change) => page.act((state) => ({ ...state, draft: change(draftOf(page, state)) }));

// Tiles that these rules have no place for wait in the draft, in case the rules change back.
const tilesOn = (game, draft) => game.cells.filter((cell) => Object.hasOwn(brushesOf(game), draft.tiles[cell[2]]));

function diagramOf(game, draft) {
  const [rows, cells] = [Array.from({ length: extent(game, 1) }, () => Array(extent(game, 0)).fill(".")), tilesOn(game, draft)];
  cells.forEach(([x, y, name]) => (rows[y][x] = draft.tiles[name]));
  const last = game.hasTiles && cells.some((cell) => cell[2] === draft.last) ? ` last=${draft.last}` : "";
  return cells.length ? `${rows.reverse().map((row) => row.join("")).join("/")}/${last}` : "";
}

// Without `withTiles`, it takes the rules alone.
export function apply(page, withTiles) {
  const change = async (state) => {
    const draft = draftOf(page, state);
    const board = await ask("game", draft.rules);
    const [moves, isUnchanged] = [withTiles ? diagramOf(board, draft) : "", JSON.stringify(board.rules) === JSON.stringify(state.rules)];
    if (!withTiles && isUnchanged) return { ...state, mode: "analyse" };
    if (board.hasTiles && moves && tilesOn(board, draft).length > 1 && !moves.includes("last=")) return page.pass({ isAsking: true }), state;
    return useDraft(state, readIn(await ask("game", { ...draft.rules, moves })), page.position.diagram);
  };
  return page.act(change, { undo: (was, next) => dropsMoves(was, next) && "the set-up" });
}

export function editor(page) {
  const { state, findings, typed, passing, pass, act } = page;
  const [game, draft] = [findings.preview.game ?? page.game, draftOf(page, state)];
  const brushes = brushesOf(game);
  const brush = passing.isAsking || (typed.brush === LAST && game.hasTiles) ? LAST : Object.hasOwn(brushes, typed.brush) ? typed.brush : Object.keys(brushes)[0];
  const choose = (choice) => () => ((typed.brush = choice), pass({ isAsking: false }));
  const palette = (player) => {
    const tool = ([letter, placed]) => {
      const words = `the ${player} player's ${placed[1] ?? "mark"}`;
      return make("button", { class: "tile", "data-focus": words, "aria-label": words, title: words, "aria-pressed": letter === brush, onclick: choose(letter) }, piece(game.looks, placed));
    };
    return make("div", { class: `hand ${player}` }, who(player), Object.entries(brushes).filter(([, [owner]]) => owner === player).map(tool));
  };
  const press = async (name) => {
    await redraft(page, (now) => (brush === LAST ? markLast(now, name) : touch(now, name, brush)));
    if (passing.isAsking && draft.tiles[name]) apply(page, true);
  };
  const drawSquare = (_, cell) => {
    const here = Object.hasOwn(brushes, draft.tiles[cell[2]]) && brushes[draft.tiles[cell[2]]];
    const look = `square closed${game.hasTiles && here && cell[2] === draft.last ? " last" : ""}`;
    return make("button", { class: look, "data-focus": cell[2], "aria-label": here ? placedInWords(cell, here) : `${cell[2]}: empty`, onclick: () => press(cell[2]) }, here && piece(game.looks, here));
  };
  const buttons = [
    action("Clear", () => act((now) => ({ ...now, draft: { ...draftOf(page, now), tiles: {}, last: null } }), { undo: "clearing the board" })),
    action("Reset", () => act((now) => ({ ...now, draft: null }), { undo: "the reset" }), { title: "Back to the position and the rules in use", "aria-disabled": !state.draft }),
    game.hasTiles && action("Last tile", choose(LAST), { "aria-pressed": brush === LAST }),
    action("Analyse this", () => apply(page, true), { id: "use-setup", class: "action main" }),
  ];
  const question = make("b", {}, "Which tile was played last? It decides who moves, and where. Choose it on the board.");
  const hint = brush === LAST ? question : `Choose a tile, then its square; the same again removes it.${game.hasTiles && draft.last ? " The framed tile was played last." : ""}`;
  return table(game, grid(game, drawSquare), ["first", "second"].map(palette), buttons, hint);
}
