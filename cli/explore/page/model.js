// The page's state, and every change that a control can make to it. The address and the tabs are views of it.
// Nothing here knows the rules or the page: each change takes a state, and returns another.
import { branchOf, extended, isSame, pruned, shared, startsWith, withLine } from "./lines.js";

export const MODES = { analyse: "Analyse", review: "Review", play: "Play", setup: "Set up" };

export const BLANK = {
  rules: {}, // These are the settings that differ from the defaults.
  start: "", // This is a diagram, or nothing for the empty board.
  lines: [[]], // Every line that has been tried is kept.
  line: [], // The step buttons follow this line.
  at: 0, // This many moves of that line are on the board.
  mode: "analyse",
  values: null, // "on" or "off", if the user has chosen
  reviewed: [], // This is the game under review. Until there is one, the main line stands for it.
  retry: null, // This is the index of the slip that is being tried again.
  played: [], // This is the game against the solver.
  side: "first", // The user has this side in that game.
  level: "perfect",
  draft: null, // The set-up being edited has `rules`, `tiles` by their squares' names, and the `last` tile's square.
};

// A path is the moves that lead to one position. This returns the path to the position on the board.
export const pathOf = (state) => state.line.slice(0, state.at);
export const textOf = (state, line) => [state.start, ...line].join(" ").trim();
export const hasSameRules = (one, other) => JSON.stringify(one.rules) === JSON.stringify(other.rules);
export const showsValues = ({ retry, values, mode }) => retry === null && (values ? values === "on" : mode !== "play");

// Returns the game that the current tab is about.
export function gameOf({ mode, played, reviewed, lines }) {
  if (mode === "play") return played;
  return mode === "review" && reviewed.length ? reviewed : lines[0];
}

// Returns whether the board shows a side line or, during play, an earlier position.
export function isOffGame(state) {
  return state.mode === "play" ? state.at < state.played.length : !startsWith(gameOf(state), pathOf(state));
}

const addLine = (state, line) => ({ ...state, lines: withLine(state.lines, line, [state.reviewed, state.played]) });

// Moving about

// During a retry the steps go no further back than the position to solve.
export const step = (state, at) => ({ ...state, at: Math.max(state.retry ?? 0, Math.min(at, state.line.length)) });

export const stepBy = (state, count) => step(state, state.at + count);

// Goes to a position of the tree. If the tab's game passes through it, the step buttons then follow that game.
export function visit(state, path) {
  const line = [gameOf(state), ...state.lines].find((each) => startsWith(each, path));
  return line ? { ...state, line, at: path.length, retry: null } : state;
}

// Shows a line that the solver gave. It is always a side line, and the user's game stays the one to review.
export function follow(state, line, at) {
  const mode = state.mode === "play" ? "analyse" : state.mode;
  const reviewed = state.mode === "review" ? gameOf(state) : state.reviewed.length ? state.reviewed : state.line;
  return { ...state, lines: withLine(state.lines, line, state.lines), line, at, mode, reviewed };
}

export function backToGame(state) {
  const line = gameOf(state);
  return { ...state, line, at: state.mode === "play" ? line.length : shared(pathOf(state), line), retry: null };
}

// Plays a move that was chosen at `path`. A second click can't play it again, as the board has left that path.
export function play(state, path, move) {
  const next = [...path, move];
  if (!isSame(path, pathOf(state))) return state;
  if (state.mode === "play") return extendGame(state, path, move);
  if (state.retry !== null) return { ...addLine(state, next), line: next, at: next.length };
  if (startsWith(state.line, next)) return step(state, next.length);
  // A move at the end of a line makes it longer, as when a game is entered. Only the game in play stays as it is.
  const grows = isSame(path, state.line) && !(path.length && isSame(path, state.played));
  if (!grows) return visit(addLine(state, next), next);
  const reviewed = path.length && isSame(path, state.reviewed) ? next : state.reviewed;
  return visit({ ...state, reviewed, lines: extended(state.lines, next) }, next);
}

// Tabs and settings

// Opens a tab. `toMove` is whose turn it is on the board.
export function enter(state, mode, toMove) {
  if (mode === state.mode) return state;
  const next = { ...state, mode, retry: null };
  if (mode === "play") return state.played.length ? backToGame(next) : playFromHere(next, toMove);
  if (mode !== "review") return next;
  const hasGrown = state.mode === "play" && startsWith(state.played, state.reviewed);
  return state.reviewed.length && !hasGrown ? next : { ...next, reviewed: state.line };
}

// Hiding the values applies to every tab. Showing them in another tab leaves them hidden during play.
export function toggleValues(state) {
  return { ...state, values: showsValues(state) ? "off" : state.mode === "play" ? "on" : null };
}

// The game against the solver

// Replaces the game. If it was the main line it stays so, unless that would cut the game under review short.
function withPlayed(state, played) {
  const [main] = state.lines;
  const leavesReview = main.length && isSame(main, state.reviewed) && !startsWith(played, main);
  const isMain = isSame(main, state.played) && !leavesReview;
  const lines = isMain ? pruned([played, ...state.lines]) : withLine(state.lines, played, [state.reviewed]);
  return { ...state, played, line: played, lines };
}

// Adds either player's move to the game. A user who has stepped back to look stays there.
export function extendGame(state, path, move) {
  if (state.mode !== "play" || !isSame(path, state.played)) return state;
  return { ...withPlayed(state, [...path, move]), at: state.at + (state.at === path.length) };
}

// Goes back to the user's last turn, and keeps the later moves as a side line. `players` says who made each move.
export function takeBack(state, players) {
  const at = players.slice(0, state.played.length).lastIndexOf(state.side);
  return at < 0 ? state : { ...withPlayed(state, state.played.slice(0, at)), at };
}

export function playFromHere(state, toMove) {
  const path = pathOf(state);
  const side = path.length || state.start ? (toMove ?? state.side) : state.side;
  const next = state.mode === "play" ? withPlayed(state, path) : state;
  return { ...next, mode: "play", played: path, line: path, side, retry: null };
}

// Reviewing

export const reviewLine = (state) => ({ ...state, mode: "review", reviewed: state.line, retry: null });

export function retry(state, index) {
  const reviewed = gameOf(state);
  return { ...state, reviewed, line: reviewed.slice(0, index), at: index, retry: index };
}

// Changes that drop or reorder moves, which the page offers to undo

export function promote(state) {
  const line = state.lines.find((each) => startsWith(each, state.line)) ?? state.line;
  const reviewed = state.reviewed.length && isSame(state.reviewed, state.lines[0]) ? line : state.reviewed;
  return { ...state, reviewed, lines: pruned([line, ...state.lines]) };
}

export function deleteBranch(state) {
  const branch = branchOf(state.lines, pathOf(state));
  if (!branch) return state;
  const [reviewed, played] = [state.reviewed, state.played].map((game) => (startsWith(game, branch) ? [] : game));
  const lines = state.lines.filter((line) => !startsWith(line, branch));
  return visit({ ...state, reviewed, played, lines }, branch.slice(0, -1));
}

// Starts afresh from these rules and moves. The tab, the user's settings and the draft stay.
export function begin({ mode, values, side, level, draft }, { rules, start, line = [], lines = [] }) {
  const merged = lines.reduce((sum, each) => withLine(sum, each, [line]), [line]);
  const reviewed = mode === "review" ? line : [];
  return { ...BLANK, mode, values, side, level, draft, rules, start, line, lines: merged, at: line.length, reviewed };
}

export const newGame = (state) => begin(state, { rules: state.rules, start: state.start });

// Starts from the draft, as the server has `parsed` it. If it shows the start, or the `diagram` that is on the board,
// no moves are dropped.
export function useDraft(state, parsed, diagram) {
  const done = { ...state, draft: null, mode: "analyse" };
  if (!hasSameRules(parsed, state)) return begin(done, parsed);
  return parsed.start === diagram ? done : parsed.start === state.start ? visit(done, []) : begin(done, parsed);
}

export const dropsMoves = (state, next) => state.start !== next.start || !hasSameRules(state, next);

// Handles the browser's Back and Forward. They only move about: the lines tried since, and the games, all stay.
export function revisit(state, { mode, line, at, retry }) {
  if (mode !== "play") return { ...addLine(state, line), mode, line, at, retry };
  return { ...state, mode, retry: null, line: state.played, at: Math.min(at, shared(line, state.played)) };
}

// Editing the draft

// Places a tile, or removes it if it is there already. The user must then mark the last tile again: it decides who
// moves and where, so it is never guessed.
export function toggleTile(draft, square, tile) {
  const { [square]: was, ...tiles } = draft.tiles;
  return { ...draft, tiles: was === tile ? tiles : { ...tiles, [square]: tile }, last: null };
}

export const markLast = (draft, square) => (draft.tiles[square] ? { ...draft, last: square } : draft);
