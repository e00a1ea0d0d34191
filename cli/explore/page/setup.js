// Lets the user set up a position by placing tiles. The result is a diagram, which the server checks.
import { extent, grid, make, piece } from "./board.js";
import { PLAYERS, action, b } from "./controls.js";
import { dropsMoves, hasSameRules, markLast, toggleTile, useDraft } from "./model.js";
import { ask, parse } from "./server.js";
import { plainButton, playerName, table } from "./stage.js";

const LAST = "last"; // the brush that marks the last tile

// Returns the player and the kind of tile that each brush places. A brush is named by its letter in a diagram.
function brushesOf(game) {
  if (!game.hasTiles) return { X: ["first", null], O: ["second", null] };
  const both = ([kind, { letter }]) => [[letter, ["first", kind]], [letter.toLowerCase(), ["second", kind]]];
  return Object.fromEntries(Object.entries(game.looks).flatMap(both));
}

// Returns the draft. Until the user edits it, that is the position on the board.
export function draftOf({ game, position }, state) {
  if (state.draft) return state.draft;
  const letterOf = (placed) => Object.entries(brushesOf(game)).find(([, each]) => `${each}` === `${placed}`)[0];
  const tiles = Object.entries(position.placed).map(([square, placed]) => [game.cells[square][2], letterOf(placed)]);
  return { rules: state.rules, tiles: Object.fromEntries(tiles), last: game.cells[position.last]?.[2] ?? null };
}

export const editDraft = (page, change, options) =>
  page.act((state) => ({ ...state, draft: change(draftOf(page, state)) }), options);

// Returns the cells that hold a tile. Tiles that don't fit these rules stay in the draft, in case they change back.
const takenCells = (game, draft) => game.cells.filter((cell) => Object.hasOwn(brushesOf(game), draft.tiles[cell[2]]));

function diagramOf(game, draft) {
  const cells = takenCells(game, draft);
  const rows = Array.from({ length: extent(game, 1) }, () => Array(extent(game, 0)).fill("."));
  for (const [x, y, name] of cells) rows[y][x] = draft.tiles[name];
  const last = game.hasTiles && cells.some((cell) => cell[2] === draft.last) ? ` last=${draft.last}` : "";
  return cells.length ? `${rows.reverse().map((row) => row.join("")).join("/")}/${last}` : "";
}

// Starts from the draft or, without `withTiles`, from its rules alone. It first asks for the last tile if it must.
export function applyDraft(page, withTiles) {
  const change = async (state) => {
    const draft = draftOf(page, state);
    const game = await ask("game", draft.rules);
    if (!withTiles && hasSameRules(game, state)) return { ...state, mode: "analyse" };
    const moves = withTiles ? diagramOf(game, draft) : "";
    if (game.hasTiles && moves && takenCells(game, draft).length > 1 && !moves.includes("last=")) {
      page.setTransient({ needsLast: true });
      return state;
    }
    return useDraft(state, await parse({ ...draft.rules, moves }), page.position.diagram);
  };
  return page.act(change, { undo: (was, next) => dropsMoves(was, next) && "the set-up" });
}

export function editor(page) {
  const { state, findings, inputs, transient, setTransient } = page;
  const game = findings.preview.game ?? page.game;
  const draft = draftOf(page, state);
  const brushes = brushesOf(game);
  const isMarking = transient.needsLast || (inputs.brush === LAST && game.hasTiles);
  const brush = isMarking ? LAST : Object.hasOwn(brushes, inputs.brush) ? inputs.brush : Object.keys(brushes)[0];
  const choose = (choice) => () => {
    inputs.brush = choice;
    setTransient({ needsLast: false });
  };
  const brushButton = ([letter, [player, kind]]) => {
    const title = `the ${player} player's ${kind ?? "mark"}`;
    const labels = { title, "data-focus": title, "aria-label": title, "aria-pressed": letter === brush };
    return make("button", { class: "tile", ...labels, onclick: choose(letter) }, piece(game.looks, [player, kind]));
  };
  const palette = (player) => {
    const own = Object.entries(brushes).filter(([, [owner]]) => owner === player);
    return make("div", { class: `hand ${player}` }, playerName(player), own.map(brushButton));
  };
  const drawSquare = (_, cell) => {
    const name = cell[2];
    const placed = Object.hasOwn(brushes, draft.tiles[name]) && brushes[draft.tiles[name]];
    const look = `square closed${game.hasTiles && placed && name === draft.last ? " last" : ""}`;
    const onclick = async () => {
      await editDraft(page, (now) => (isMarking ? markLast(now, name) : toggleTile(now, name, brush)));
      if (transient.needsLast && draft.tiles[name]) applyDraft(page, true);
    };
    return plainButton(game, cell, placed, { class: look, onclick });
  };
  const clear = () => editDraft(page, (now) => ({ ...now, tiles: {}, last: null }), { undo: "clearing the board" });
  const reset = () => editDraft(page, () => null, { undo: "the reset" });
  const buttons = [
    action("Clear", clear),
    action("Reset", reset, { title: "Back to the position and the rules in use", "aria-disabled": !state.draft }),
    game.hasTiles && action("Last tile", choose(LAST), { "aria-pressed": isMarking }),
    action("Analyse this", () => applyDraft(page, true), { id: "use-setup", class: "action main" }),
  ];
  const question = b("Which tile was played last? It decides who moves, and where. Choose it on the board.");
  const framed = game.hasTiles && draft.last ? " The framed tile was played last." : "";
  const hint = isMarking ? question : `Choose a tile, then its square; the same again removes it.${framed}`;
  return table(game, grid(game, drawSquare), PLAYERS.map(palette), buttons, hint);
}
