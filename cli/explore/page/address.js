// The whole state as the text after the `#`, and back. `moves` and `at` alone give the position.
import { begins, isSame, pruned, shared } from "./lines.js";
import { BLANK, MODES, textOf } from "./model.js";

const RULES = ["game", "layout", "hand", "gaps", "opening"];

const given = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => (value ?? "") !== ""));
const rulesIn = (fields, prefix = "") => given(Object.fromEntries(RULES.map((name) => [name, fields[prefix + name]])));
const wordsOf = (text = "") => text.split(" ").filter((word) => word);
const indexIn = (text, most) => (/^\d+$/.test(text) ? Math.min(Number(text), most) : null);

export const fieldsIn = (hash) => given(Object.fromEntries(new URLSearchParams(hash.replace(/^#/, ""))));

// Between commas; a side line begins with the number of moves that it shares with the line before.
const packed = (lines) => lines.map((line, index) => (index ? [shared(line, lines[index - 1]), ...line.slice(shared(line, lines[index - 1]))] : line).join(" ")).join();

function unpacked(text) {
  const lines = [];
  for (const words of text?.split(",").map(wordsOf) ?? []) lines.push(lines.length ? [...lines.at(-1).slice(0, Number(words[0])), ...words.slice(1)] : words);
  return lines;
}

export function hashOf(state) {
  const { lines, line, at, mode, reviewed, played, side, level, draft } = state;
  const fields = {
    ...state.rules,
    moves: textOf(state, line),
    at: at < line.length ? at : null,
    mode: mode === BLANK.mode ? null : mode,
    values: state.values,
    side: side === BLANK.side ? null : side,
    level: level === BLANK.level ? null : level,
    retry: state.retry,
    lines: lines.length === 1 && isSame(lines[0], line) ? null : packed(lines),
    review: mode === "review" && isSame(reviewed, lines[0]) ? null : reviewed.join(" "),
    play: mode === "play" ? null : played.join(" "),
    ...Object.fromEntries(Object.entries(draft?.rules ?? {}).map(([name, value]) => [`new-${name}`, value])),
    tiles: draft && (Object.entries(draft.tiles).map(([square, tile]) => tile + square).join(" ") || "none"),
    last: draft?.last,
  };
  return String(new URLSearchParams(given(fields))).replace(/%(40|2F|2C|3A)/g, decodeURIComponent);
}

// What to ask the server, which alone can read moves.
export const questionIn = (fields) => ({ ...rulesIn(fields), moves: fields.moves ?? "", lines: unpacked(fields.lines).map((line) => line.join(" ")) });

// `read` is its answer: the `rules`, `start` and `line`, and as `lines` those of the question and any in brackets.
export function stateOf(fields, read, levels) {
  const { rules, start, line } = read;
  const lines = pruned(read.lines);
  const mode = Object.hasOwn(MODES, fields.mode) ? fields.mode : BLANK.mode;
  const gameIn = (text) => [wordsOf(text)].find((game) => lines.some((each) => begins(each, game))) ?? [];
  const reviewed = fields.review || mode !== "review" ? gameIn(fields.review) : lines[0];
  const tiles = wordsOf(fields.tiles).filter((word) => /^[a-z][a-z]\d+$/i.test(word));
  return {
    ...{ rules, start, lines, line, mode, reviewed },
    at: indexIn(fields.at, line.length) ?? line.length,
    values: ["on", "off"].includes(fields.values) ? fields.values : null,
    retry: mode === "review" && reviewed.length ? indexIn(fields.retry, Math.min(line.length, reviewed.length - 1)) : null,
    played: mode === "play" ? line : gameIn(fields.play),
    side: fields.side === "second" ? "second" : BLANK.side,
    level: levels.includes(fields.level) ? fields.level : BLANK.level,
    draft: fields.tiles ? { rules: rulesIn(fields, "new-"), tiles: Object.fromEntries(tiles.map((word) => [word.slice(1), word[0]])), last: fields.last ?? null } : null,
  };
}
