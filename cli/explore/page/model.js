// The page's state, and every change that a control can make to it. The address and the tabs are views of it.
// Nothing here knows the rules or the page: each change takes a state, and returns another.
import { begins, branchOf, isSame, pruned, shared, withLine } from "./lines.js";

export const MODES = { analyse: "Analyse", review: "Review", play: "Play", setup: "Set up" };

export const BLANK = {
  rules: {}, // the settings that are not the usual ones
  start: "", // a diagram, or nothing for the empty board
  lines: [[]], // all that have been tried
  line: [], // the one that the step buttons follow
  at: 0, // how many of its moves are on the board
  mode: "analyse",
  values: null, // "on" or "off", if the user has said
  reviewed: [], // the game under review; until there is one, the main line stands for it
  retry: null, // the index of the slip that is being tried again
  played: [], // the game against the solver
  side: "first", // the user's, in that game
  level: "perfect",
  draft: null, // the set-up in hand: `rules`, `tiles` by square's name, and the `last` of them
};

export const pathOf = (state) => state.line.slice(0, state.at);
export const textOf = (state, line) => [state.start, ...line].join(" ").trim();
export const showsValues = (state) => state.retry === null && (state.values ?? (state.mode === "play" ? "off" : "on")) === "on";

// The game that this tab is about.
export function gameOf({ mode, played, reviewed, lines }) {
  if (mode === "play") return played;
  return mode === "review" && reviewed.length ? reviewed : lines[0];
}

export const isOffGame = (state) => (state.mode === "play" ? state.at < state.played.length : !begins(gameOf(state), pathOf(state)));

const grafted = (state, line) => ({ ...state, lines: withLine(state.lines, line, [state.reviewed, state.played]) });

// Moving about

export const step = (state, at) => (state.retry === null ? { ...state, at: Math.max(0, Math.min(at, state.line.length)) } : state);

// A move of the list: the steps then follow the game if they can.
export function visit(state, path) {
  const line = [gameOf(state), ...state.lines].find((each) => begins(each, path));
  return line ? { ...state, line, at: path.length, retry: null } : state;
}

// A line that the solver gave. It is no part of the game under review, nor of the one in play.
export function follow(state, line, at) {
  const mode = state.mode === "play" ? "analyse" : state.mode;
  return { ...grafted({ ...state, reviewed: state.mode === "review" ? gameOf(state) : state.reviewed }, line), line, at, mode };
}

export function backToGame(state) {
  const line = gameOf(state);
  return { ...state, line, at: state.mode === "play" ? line.length : shared(pathOf(state), line), retry: null };
}

// `path` is where the move was chosen, so that a second click can't play it on the next position.
export function play(state, path, move) {
  const next = [...path, move];
  if (!isSame(path, pathOf(state))) return state;
  if (state.mode === "play") return extendGame(state, path, move);
  if (state.retry !== null) return { ...grafted(state, next), line: next, at: next.length };
  return begins(state.line, next) ? step(state, next.length) : visit(grafted(state, next), next);
}

// Tabs and settings

// `toMove` is whose turn it is on the board.
export function enter(state, mode, toMove) {
  if (mode === state.mode) return state;
  const next = { ...state, mode, retry: null };
  if (mode === "play") return state.played.length ? backToGame(next) : playFromHere(next, toMove);
  if (mode !== "review") return next;
  const hasGrown = state.mode === "play" && begins(state.played, state.reviewed);
  return state.reviewed.length && !hasGrown ? next : { ...next, reviewed: state.line };
}

// Showing them while studying doesn't show them in a game.
export const toggleValues = (state) => ({ ...state, values: showsValues(state) ? "off" : state.mode === "play" ? "on" : null });

// The game against the solver

function withPlayed(state, played) {
  const [main, ...others] = state.lines;
  const isMain = isSame(main, state.played) && !(main.length && isSame(main, state.reviewed) && !begins(played, main));
  return { ...state, played, line: played, lines: isMain ? pruned([played, main, ...others]) : withLine(state.lines, played, [state.reviewed]) };
}

// Either player's move. Someone who has stepped back to look stays there.
export function extendGame(state, path, move) {
  if (state.mode !== "play" || !isSame(path, state.played)) return state;
  return { ...withPlayed(state, [...path, move]), at: state.at + (state.at === path.length) };
}

// `players` made the game's moves. The abandoned ones stay, as a side line.
export function takeBack(state, players) {
  const at = players.lastIndexOf(state.side);
  return at < 0 ? state : { ...withPlayed(state, state.played.slice(0, at)), at };
}

export function playFromHere(state, toMove) {
  const path = pathOf(state);
  const side = path.length || state.start ? (toMove ?? state.side) : state.side;
  return { ...(state.mode === "play" ? withPlayed(state, path) : state), mode: "play", played: path, line: path, side, retry: null };
}

// Reviewing

export const reviewLine = (state) => ({ ...state, mode: "review", reviewed: state.line, retry: null });

export function retry(state, index) {
  const reviewed = gameOf(state);
  return { ...state, reviewed, line: reviewed.slice(0, index), at: index, retry: index };
}

// Changes that drop or reorder moves, which the page offers to undo

export function promote(state) {
  const line = state.lines.find((each) => begins(each, state.line)) ?? state.line;
  return { ...state, lines: pruned([line, ...state.lines]) };
}

export function deleteBranch(state) {
  const branch = branchOf(state.lines, pathOf(state));
  if (!branch) return state;
  const [reviewed, played] = [state.reviewed, state.played].map((game) => (begins(game, branch) ? [] : game));
  return visit({ ...state, reviewed, played, lines: state.lines.filter((line) => !begins(line, branch)) }, branch.slice(0, -1));
}

// The settings and the set-up in hand stay. `read` has the `rules`, `start`, `line` and `lines` to begin with.
export function begin(state, read, mode = state.mode) {
  const { values, side, level, draft } = state;
  const { rules, start, line = [], lines = [] } = read;
  const all = lines.reduce((sum, each) => withLine(sum, each, [line]), [line]);
  return { ...BLANK, values, side, level, draft, mode, rules, start, line, lines: all, at: line.length, reviewed: mode === "review" ? line : [] };
}

export const newGame = (state) => begin(state, { rules: state.rules, start: state.start });

// `read` is the draft as the server spells it, and `diagram` the position on the board. If nothing differs, nothing goes.
export function useDraft(state, read, diagram) {
  const done = { ...state, draft: null, mode: "analyse" };
  if (JSON.stringify(read.rules) !== JSON.stringify(state.rules)) return begin(done, read);
  return read.start === diagram ? done : read.start === state.start ? visit(done, []) : begin(done, read);
}

export const dropsMoves = (state, next) => state.start !== next.start || JSON.stringify(state.rules) !== JSON.stringify(next.rules);

// Back and Forward move about. What was tried since stays, and so do the games.
export function revisit(state, { mode, line, at, retry }) {
  if (mode === "play") return { ...state, mode, retry: null, line: state.played, at: Math.min(at, shared(line, state.played)) };
  return { ...grafted(state, line), mode, line, at, retry };
}

// The set-up in hand. The last tile is never guessed, since it decides who moves and where.

export function touch(draft, square, tile) {
  const { [square]: was, ...tiles } = draft.tiles;
  return { ...draft, tiles: was === tile ? tiles : { ...tiles, [square]: tile }, last: null };
}

export const markLast = (draft, square) => (draft.tiles[square] ? { ...draft, last: square } : draft);
