// Writes the whole state as the address's text after the `#`, and reads it back. `moves` and `at` give the position.
import { hasLine, isSame, pruned, shared } from "./lines.js";
import { BLANK, MODES, textOf } from "./model.js";

const RULES = ["game", "layout", "hand", "gaps", "opening", "reach"];

const nonEmpty = (pairs) => Object.fromEntries([...pairs].filter(([, value]) => (value ?? "") !== ""));
const rulesIn = (fields, prefix = "") => nonEmpty(RULES.map((name) => [name, fields[prefix + name]]));
const wordsOf = (text = "") => text.split(" ").filter((word) => word);
const indexIn = (text, most) => (/^\d+$/.test(text) ? Math.min(Number(text), most) : null);

export const fieldsIn = (hash) => nonEmpty(new URLSearchParams(hash.replace(/^#/, "")));

// Joins lines with commas. In a side line, a count replaces the moves that it shares with the line before.
function packed([main, ...others]) {
  const sideLines = others.map((line, index) => {
    const count = shared(line, others[index - 1] ?? main);
    return [count, ...line.slice(count)];
  });
  return [main, ...sideLines].map((line) => line.join(" ")).join();
}

function unpacked(text) {
  const lines = [];
  for (const words of text?.split(",").map(wordsOf) ?? []) {
    lines.push(lines.length ? [...lines.at(-1).slice(0, Number(words[0])), ...words.slice(1)] : words);
  }
  return lines;
}

export function hashOf(state) {
  const { lines, line, at, mode, reviewed, played, draft } = state;
  const unlessDefault = (name) => (state[name] === BLANK[name] ? null : state[name]);
  const fields = {
    ...state.rules,
    moves: textOf(state, line),
    at: at < line.length ? at : null,
    ...Object.fromEntries(["mode", "values", "side", "level", "retry"].map((name) => [name, unlessDefault(name)])),
    lines: lines.length === 1 && isSame(lines[0], line) ? null : packed(lines),
    review: mode === "review" && isSame(reviewed, lines[0]) ? null : reviewed.join(" "),
    play: mode === "play" ? null : played.join(" "),
    ...Object.fromEntries(Object.entries(draft?.rules ?? {}).map(([name, value]) => [`new-${name}`, value])),
    tiles: draft && (Object.entries(draft.tiles).map(([square, tile]) => tile + square).join(" ") || "none"),
    last: draft?.last,
  };
  return String(new URLSearchParams(nonEmpty(Object.entries(fields)))).replace(/%(40|2F|2C|3A)/g, decodeURIComponent);
}

// Returns the request that has the server parse the address's rules and moves. Only the server can read moves.
export function questionIn(fields) {
  const lines = unpacked(fields.lines).map((line) => line.join(" "));
  return { ...rulesIn(fields), moves: fields.moves ?? "", lines };
}

// Returns the state that an address gives. `parsed` is the server's answer to `questionIn(fields)`.
export function stateOf(fields, parsed, levels) {
  const { rules, start, line } = parsed;
  const lines = pruned(parsed.lines);
  const mode = Object.hasOwn(MODES, fields.mode) ? fields.mode : BLANK.mode;
  const gameIn = (text) => (hasLine(lines, wordsOf(text)) ? wordsOf(text) : []);
  const reviewed = fields.review || mode !== "review" ? gameIn(fields.review) : lines[0];
  const lastRetry = Math.min(line.length, reviewed.length - 1);
  const placements = wordsOf(fields.tiles).filter((word) => /^[a-z][a-z]\d+$/i.test(word));
  const tiles = Object.fromEntries(placements.map((word) => [word.slice(1), word[0]]));
  return {
    ...{ rules, start, lines, line, mode, reviewed },
    at: indexIn(fields.at, line.length) ?? line.length,
    values: ["on", "off"].includes(fields.values) ? fields.values : null,
    retry: mode === "review" && reviewed.length ? indexIn(fields.retry, lastRetry) : null,
    played: mode === "play" ? line : gameIn(fields.play),
    side: fields.side === "second" ? "second" : BLANK.side,
    level: levels.includes(fields.level) ? fields.level : BLANK.level,
    draft: fields.tiles ? { rules: rulesIn(fields, "new-"), tiles, last: fields.last ?? null } : null,
  };
}
