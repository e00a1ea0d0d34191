// The form that chooses the game, the board and the hands. The server reads each change, and says what is wrong with it.
import { capital, grid, make, steerByArrows } from "./board.js";
import { action, card, counted, field, row, select } from "./controls.js";
import { apply, draftOf, redraft } from "./setup.js";

const [CANVAS_COLUMNS, CANVAS_ROWS, MOST_SIDE] = [7, 6, 26];
const PLAYERS = ["first", "second"];

export function rulesPanel(page) {
  const { state, choices, findings, typed } = page;
  const { rules } = draftOf(page, state);
  const set = (changes) => redraft(page, (draft) => ({ ...draft, rules: { ...draft.rules, ...changes } }));
  const kind = (rules.game ?? choices.usual.game) === choices.usual.game ? "tiles" : "mnk";
  const chooseKind = (chosen) => {
    typed.rules = { tiles: {}, mnk: { game: "mnk:3,3,3" }, ...typed.rules, [kind]: rules }; // for changing back
    redraft(page, (draft) => ({ ...draft, rules: typed.rules[chosen] }));
  };
  const kinds = select("game", { tiles: "Mijnlieff", mnk: "tic-tac-toe and its kin" }, kind, chooseKind);
  const { error } = findings.preview;
  return card(
    "rules-form",
    row(field("game", kinds), action("Use these rules", () => apply(page, false), { title: "On an empty board" })),
    error && make("p", { id: "rules-error", class: "notice", role: "alert" }, capital(error.message)),
    kind === "mnk" ? sizeFields(rules.game, set) : tileFields(page, { ...choices.usual, ...rules }, set),
  );
}

function sizeFields(game, set) {
  const sizes = game.startsWith("mnk:") ? game.slice(4).split(",") : [3, 3, 3];
  const change = (index) => (event) => set({ game: `mnk:${sizes.map((size, other) => (other === index ? event.target.value : size))}` });
  return row(["columns", "rows", "in a row"].map((name, index) => field(name, make("input", { name, type: "number", min: 1, value: sizes[index], oninput: change(index) }))));
}

function tileFields({ choices, findings }, rules, set) {
  const { game, error } = findings.preview;
  const isDrawn = /^[x./]+$/i.test(rules.layout);
  const drawing = isDrawn ? rules.layout.toLowerCase() : (!error && game?.settings.layout) || ""; // the server reads names and sizes
  const named = Object.keys(choices.layouts).find((name) => choices.layouts[name] === drawing) ?? "";
  const names = select("named", { "": "drawn", ...Object.fromEntries(Object.keys(choices.layouts).map((name) => [name, name])) }, named, (name) => name && set({ layout: choices.layouts[name] }));
  const text = make("input", { name: "layout", value: rules.layout, spellcheck: "false", autocapitalize: "off", oninput: (event) => set({ layout: event.target.value }) });
  const hands = handsIn(rules.hand, Object.keys(choices.hands[0]));
  const tiles = hands.flatMap(Object.values).reduce((sum, count) => sum + count);
  const rule = (label, name, options) => field(label, select(name, options, rules[name], (value) => set({ [name]: value })));
  return [
    row(field("board", names), field("its name, size, or rows from the top", text)),
    make("p", { id: "counts", class: "note" }, `${counted(drawing.split("x").length - 1, "square")}, and ${counted(tiles, "tile")} in the two hands.`),
    canvas(drawing, (layout) => set({ layout })),
    handFields(hands, (hand) => set({ hand })),
    row(rule("gaps", "gaps", { block: "block a line of sight", cross: "are crossed" }), rule("first tile", "opening", ["outside", "anywhere"])),
  ];
}

function canvas(drawing, onDraw) {
  const drawn = drawing.split("/").reverse();
  const [columns, rows] = [Math.max(CANVAS_COLUMNS, ...drawn.map((each) => each.length + 1)), Math.max(CANVAS_ROWS, drawn.length + 1)].map((side) => Math.min(side, MOST_SIDE));
  const cells = Array.from({ length: rows * columns }, (_, index) => [index % columns, Math.floor(index / columns)]).map(([x, y]) => [x, y, `${String.fromCharCode(97 + x)}${y + 1}`]);
  const isOn = ([x, y]) => drawn[y]?.[x] === "x";
  const toggle = (touched) => {
    const marks = (y) => cells.filter((cell) => cell[1] === y).map((cell) => (isOn(cell) !== (cell === touched) ? "x" : "."));
    onDraw(Array.from({ length: rows }, (_, y) => marks(rows - 1 - y).join("").replace(/\.+$/, "") || ".").join("/").replace(/^(\.\/)+/, ""));
  };
  const square = (_, cell) => make("button", { class: "square closed", "data-focus": `draw ${cell[2]}`, "aria-label": cell[2], "aria-pressed": isOn(cell), onclick: () => toggle(cell) });
  return make("div", { id: "canvas" }, steerByArrows(grid({ cells }, square)));
}

// Of the text that the server or this form wrote.
function handsIn(text, kinds) {
  const hands = text.split("/").map((hand) => Object.fromEntries(hand.split(",").map((entry) => entry.split("="))));
  return [hands[0], hands.at(-1)].map((hand) => Object.fromEntries(kinds.map((kind) => [kind, Number(hand[kind]) || 0])));
}

function handFields(hands, onChoose) {
  const count = (player, tile) => {
    const choose = (value) => onChoose(hands.map((hand, index) => Object.entries(index === player ? { ...hand, [tile]: value } : hand).map((entry) => entry.join("="))).join("/"));
    return make("td", {}, select(`${PLAYERS[player]} ${tile}`, [0, 1, 2, 3], hands[player][tile], choose, { "aria-label": `${tile}s of the ${PLAYERS[player]} player` }));
  };
  const line = (hand, player) => make("tr", {}, make("th", {}, capital(PLAYERS[player])), Object.keys(hand).map((tile) => count(player, tile)));
  return make("table", {}, make("tr", {}, make("th", {}, "hands"), Object.keys(hands[0]).map((tile) => make("th", {}, tile))), hands.map(line));
}
