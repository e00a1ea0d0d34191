// Draws the form that chooses the game, the board and the hands. The server checks each change, and names any fault.
import { capital, grid, make, steerByArrows } from "./board.js";
import { PLAYERS, action, card, counted, field, note, row, select } from "./controls.js";
import { replaced } from "./lines.js";
import { applyDraft, draftOf, editDraft, sizeError } from "./setup.js";

const [CANVAS_COLUMNS, CANVAS_ROWS] = [7, 6]; // A layout is drawn on a grid of at least this size.
const MOST_SIDE = 26;
const PLAIN_TEXT = { spellcheck: "false", autocapitalize: "off" };
const KINDS = { tiles: "Mijnlieff", mnk: "tic-tac-toe and its kin" };

const range = (length) => [...Array(length).keys()];

export function rulesPanel(page) {
  const { state, choices, findings, inputs } = page;
  const { rules } = draftOf(page, state);
  const set = (changes) => editDraft(page, (draft) => ({ ...draft, rules: { ...draft.rules, ...changes } }));
  const kind = (rules.game ?? choices.usual.game) === choices.usual.game ? "tiles" : "mnk";
  const chooseKind = (chosen) => {
    // The rules that are left are kept, in case the user changes back.
    inputs.rules = { tiles: {}, mnk: { game: "mnk:3,3,3" }, ...inputs.rules, [kind]: rules };
    editDraft(page, (draft) => ({ ...draft, rules: inputs.rules[chosen] }));
  };
  const use = action("Use these rules", () => applyDraft(page));
  const error = sizeError(rules) ?? findings.preview.error;
  return card(
    "rules-form",
    row(field("game", select("game", KINDS, kind, chooseKind)), use),
    error && make("p", { id: "rules-error", class: "notice", role: "alert" }, capital(error.message)),
    kind === "mnk" ? sizeFields(rules.game, set) : tileFields(page, { ...choices.usual, ...rules }, set),
  );
}

function sizeFields(game, set) {
  const sizes = game.startsWith("mnk:") ? game.slice(4).split(",") : [3, 3, 3];
  const sizeField = (name, index) => {
    const oninput = (event) => set({ game: `mnk:${replaced(sizes, index, event.target.value)}` });
    return field(name, make("input", { name, type: "number", min: 1, value: sizes[index], oninput }));
  };
  return row(["columns", "rows", "in a row"].map(sizeField));
}

function tileFields({ choices: { layouts, hands: usualHands }, findings }, rules, set) {
  const { game, error } = findings.preview;
  const isDrawn = /^[x./]+$/i.test(rules.layout); // Otherwise it is a name or a size, which the server draws.
  const drawing = isDrawn ? rules.layout.toLowerCase() : (!error && game?.settings.layout) || "";
  const names = { "": "drawn", ...Object.fromEntries(Object.keys(layouts).map((name) => [name, name])) };
  const named = Object.keys(layouts).find((name) => layouts[name] === drawing) ?? "";
  const board = select("named", names, named, (name) => name && set({ layout: layouts[name] }));
  const text = make("input", { ...PLAIN_TEXT, name: "layout", value: rules.layout });
  text.oninput = (event) => set({ layout: event.target.value });
  const hands = handsIn(rules.hand, Object.keys(usualHands[0]));
  const squares = counted(drawing.split("x").length - 1, "square");
  const tiles = counted(hands.flatMap(Object.values).reduce((sum, count) => sum + count), "tile");
  const rule = (name, options) => select(name, options, rules[name], (value) => set({ [name]: value }));
  const gaps = rule("gaps", { block: "block a line of sight", cross: "are crossed" });
  const reach = make("input", { ...PLAIN_TEXT, name: "reach", value: rules.reach ?? "", placeholder: "diagonal=knight" });
  reach.oninput = (event) => set({ reach: event.target.value });
  return [
    row(field("board", board), field("its name, size, or rows from the top", text)),
    note(`${squares}, and ${tiles} in the two hands.`, { id: "counts" }),
    canvas(drawing, (layout) => set({ layout })),
    handFields(hands, (hand) => set({ hand })),
    row(field("gaps", gaps), field("first tile", rule("opening", ["outside", "anywhere"]))),
    row(field("changed tiles", reach)),
  ];
}

// Draws a grid, a little larger than the layout, on which a click adds or removes a square.
function canvas(drawing, onDraw) {
  const drawn = drawing.split("/").reverse();
  const columns = range(Math.min(MOST_SIDE, Math.max(CANVAS_COLUMNS, ...drawn.map((each) => each.length + 1))));
  const rows = range(Math.min(MOST_SIDE, Math.max(CANVAS_ROWS, drawn.length + 1)));
  const cells = rows.flatMap((y) => columns.map((x) => [x, y, `${String.fromCharCode(97 + x)}${y + 1}`]));
  const isOn = (x, y) => drawn[y]?.[x] === "x";
  const square = (_, [column, line, name]) => {
    const mark = (x, y) => (isOn(x, y) !== (x === column && y === line) ? "x" : ".");
    const marks = (y) => columns.map((x) => mark(x, y)).join("").replace(/\.+$/, "") || ".";
    const onclick = () => onDraw(rows.map(marks).reverse().join("/").replace(/^(\.\/)+/, ""));
    const labels = { "data-focus": `draw ${name}`, "aria-label": name, "aria-pressed": isOn(column, line) };
    return make("button", { class: "square closed", ...labels, onclick });
  };
  return make("div", { id: "canvas" }, steerByArrows(grid({ cells }, square)));
}

// Returns each player's count of each kind of tile, from a `hand` setting as the server or this form wrote it.
function handsIn(text, kinds) {
  const hands = text.split("/").map((hand) => Object.fromEntries(hand.split(",").map((entry) => entry.split("="))));
  const counts = (hand) => Object.fromEntries(kinds.map((kind) => [kind, Number(hand[kind]) || 0]));
  return [counts(hands[0]), counts(hands.at(-1))];
}

function handFields(hands, onChoose) {
  const kinds = Object.keys(hands[0]);
  const textOf = (both) => both.map((hand) => kinds.map((kind) => `${kind}=${hand[kind]}`).join()).join("/");
  const heading = (words) => make("th", {}, words);
  const line = (player, index) => {
    const count = (kind) => {
      const choose = (value) => onChoose(textOf(replaced(hands, index, { ...hands[index], [kind]: value })));
      const label = { "aria-label": `${kind}s of the ${player} player` };
      return make("td", {}, select(`${player} ${kind}`, [0, 1, 2, 3], hands[index][kind], choose, label));
    };
    return make("tr", {}, heading(capital(player)), kinds.map(count));
  };
  return make("table", {}, make("tr", {}, ["hands", ...kinds].map(heading)), PLAYERS.map(line));
}
