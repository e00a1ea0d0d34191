// Lets the user set up a position by placing tiles. The result is a diagram, which the server checks.
import { extent, grid, make, piece } from "./board.js";
import { PLAYERS, action, b } from "./controls.js";
import { dropsMoves, enter, hasSameRules, markLast, toggleTile, useDraft } from "./model.js";
import { ask, parse } from "./server.js";
import { plainButton, playerName, table } from "./stage.js";

// Returns the player and the kind of tile that each brush places. A brush is named by its letter in a diagram.
function brushesOf(game) {
  if (!game.hasTiles) return { X: ["first", null], O: ["second", null] };
  const both = ([kind, { letter }]) => [[letter, ["first", kind]], [letter.toLowerCase(), ["second", kind]]];
  return Object.fromEntries(Object.entries(game.looks).flatMap(both));
}

// Returns the draft. Until the user edits it, that is the position on the board.
export const draftOf = (page, state) => state.draft ?? boardAsDraft(page, state);

function boardAsDraft({ game, position }, state) {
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

// Returns the fault in an m,n,k game's sizes, if one is no number. The server could only quote the game's whole name.
export function sizeError({ game = "" }) {
  if (!game.startsWith("mnk:") || /^mnk:(0*[1-9]\d{0,8}(,|$)){3}$/.test(game)) return null;
  return new Error("“columns”, “rows” and “in a row” each need a whole number from 1 up");
}

const tilesIn = (draft) => String(Object.entries(draft.tiles).sort());

// Starts from the draft in the tab `mode`. It first asks for the last tile if it must. The tiles of the old position are
// left behind if only the rules have changed, unless it `keepsTiles`.
export function applyDraft(page, { mode = "analyse", keepsTiles = false } = {}) {
  const change = async (state) => {
    const draft = draftOf(page, state);
    if (sizeError(draft.rules)) throw sizeError(draft.rules);
    const game = await ask("game", draft.rules);
    const isEdited = tilesIn(draft) !== tilesIn(boardAsDraft(page, state));
    const moves = keepsTiles || isEdited || hasSameRules(game, state) ? diagramOf(game, draft) : "";
    if (game.hasTiles && moves && takenCells(game, draft).length > 1 && !moves.includes("last=")) {
      page.setTransient({ isMarking: true, then: { mode, keepsTiles } });
      return state;
    }
    const parsed = await parse({ ...draft.rules, moves });
    const next = useDraft(state, parsed, page.position.diagram);
    return enter(mode === "play" ? { ...next, played: [] } : next, mode, parsed.toMove);
  };
  return page.act(change, { undo: (was, next) => dropsMoves(was, next) && "the set-up" });
}

// Opens a tab. Leaving the set-up uses its rules if they are new, and a game in play begins from its tiles too.
export function openTab(page, mode) {
  const { state, position, act } = page;
  const isLeaving = state.mode === "setup" && mode !== "setup" && state.draft;
  if (isLeaving && (mode === "play" || !hasSameRules(state.draft, state))) return applyDraft(page, { mode });
  return act((now) => enter(now, mode, position.toMove));
}

export function editor(page) {
  const { state, findings, inputs, transient, setTransient } = page;
  const game = findings.preview.game ?? page.game;
  const draft = draftOf(page, state);
  const brushes = brushesOf(game);
  const isMarking = Boolean(transient.isMarking) && game.hasTiles;
  const brush = isMarking ? null : Object.hasOwn(brushes, inputs.brush) ? inputs.brush : Object.keys(brushes)[0];
  const setMarking = (isOn) => setTransient({ isMarking: isOn, then: null });
  const choose = (choice) => () => {
    inputs.brush = choice;
    setMarking(false);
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
      if (isMarking && !placed) return;
      await editDraft(page, (now) => (isMarking ? markLast(now, name) : toggleTile(now, name, brush)));
      if (isMarking) setMarking(false);
      if (isMarking && transient.then) applyDraft(page, transient.then);
    };
    return plainButton(game, cell, placed, { class: look, onclick });
  };
  const clear = () => editDraft(page, (now) => ({ ...now, tiles: {}, last: null }), { undo: "clearing the board" });
  const reset = () => editDraft(page, () => null, { undo: "the reset" });
  const buttons = [
    action("Clear", clear),
    action("Reset", reset, { title: "Back to the position and the rules in use", "aria-disabled": !state.draft }),
    game.hasTiles && action("Last tile", () => setMarking(!isMarking), { "aria-pressed": isMarking }),
    action("Analyse this", () => applyDraft(page, { keepsTiles: true }), { id: "use-setup", class: "action main" }),
  ];
  const question = b("Which tile was played last? It decides who moves, and where. Choose it on the board.");
  const framed = game.hasTiles && draft.last ? " The framed tile was played last." : "";
  const hint = isMarking ? question : `Choose a tile, then its square; the same again removes it.${framed}`;
  return table(game, grid(game, drawSquare), PLAYERS.map(palette), buttons, hint);
}
