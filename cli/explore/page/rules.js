// The form that chooses the game, the board and the hands.
import { capital, fill, grid, make, steerByArrows } from "./board.js";

const CANVAS = [8, 6]; // columns and rows to draw on

export const field = (label, control) => make("label", {}, make("small", {}, label), control);

export function select(name, options, chosen, attributes = {}) {
  const pairs = Array.isArray(options) ? options.map((each) => [each, each]) : Object.entries(options);
  return make("select", { name, ...attributes }, pairs.map(([value, words]) => make("option", { value, selected: String(value) === String(chosen) }, String(words))));
}

export function rulesForm(game, choices, onChoose) {
  const settings = { ...choices.usual, ...game.settings };
  const sizes = !game.hasTiles ? settings.game.match(/\d+/g) : [3, 3, 3];
  const size = (name, index) => field(name, make("input", { name, type: "number", min: 1, max: 26, value: sizes[index] }));
  const mnk = make("div", { class: "row" }, ["columns", "rows", "in a row"].map(size));
  const tiles = make("div", {}, layoutFields(settings.layout, choices.layouts), handFields(game.hasTiles ? game.hands : choices.hands, choices.hands[0]));
  tiles.append(make("div", { class: "row" }, field("gaps", select("gaps", { block: "block a line of sight", cross: "are crossed" }, settings.gaps)), field("first tile", select("opening", ["outside", "anywhere"], settings.opening))));
  const showFields = (isMnk) => ([mnk.hidden, tiles.hidden] = [!isMnk, isMnk]);
  const kind = select("game", { [choices.usual.game]: "Mijnlieff", mnk: "tic-tac-toe and its kin" }, game.hasTiles ? "" : "mnk", { onchange: () => showFields(kind.value === "mnk") });
  showFields(!game.hasTiles);
  const submit = (event) => {
    event.preventDefault();
    const given = Object.fromEntries(new FormData(event.target));
    if (given.game === "mnk") return onChoose({ game: `mnk:${given.columns},${given.rows},${given["in a row"]}` });
    const hand = (player) => Object.keys(choices.hands[0]).map((tile) => `${tile}=${given[`${player} ${tile}`]}`).join();
    onChoose({ layout: given.layout, hand: `${hand("first")}/${hand("second")}`, gaps: given.gaps, opening: given.opening });
  };
  return make("form", { id: "rules-form", onsubmit: submit }, make("h2", {}, "Rules"), field("game", kind), mnk, tiles, make("button", { class: "action" }, "Use these rules"));
}

// A name, a drawing and a text, which follow each other.
function layoutFields(layout, named) {
  const text = make("input", { name: "layout", value: layout, spellcheck: "false", autocapitalize: "off", oninput: () => draw() });
  const names = select("named", { "": "drawn", ...Object.fromEntries(Object.keys(named).map((name) => [name, name])) }, "", { onchange: () => ((text.value = named[names.value] ?? text.value), draw()) });
  const canvas = make("div", { id: "canvas" });
  const draw = (focused) => {
    const drawn = text.value.toLowerCase().split("/").reverse();
    const [columns, rows] = [Math.min(26, Math.max(CANVAS[0], ...drawn.map((row) => row.length))), Math.min(26, Math.max(CANVAS[1], drawn.length))];
    const isOn = Array.from({ length: rows }, (_, y) => Array.from({ length: columns }, (_, x) => drawn[y]?.[x] === "x"));
    const toggle = ([x, y, name]) => {
      isOn[y][x] = !isOn[y][x];
      const lines = isOn.map((row) => row.map((each) => (each ? "x" : ".")).join("").replace(/\.+$/, "") || ".");
      text.value = lines.reverse().join("/").replace(/^(\.\/)+/, "");
      draw(name);
    };
    const cells = isOn.flatMap((row, y) => row.map((_, x) => [x, y, `${String.fromCharCode(97 + x)}${y + 1}`]));
    const square = (_, cell) => make("button", { type: "button", class: "square closed", "aria-label": cell[2], "aria-pressed": isOn[cell[1]][cell[0]], onclick: () => toggle(cell) });
    fill(canvas, steerByArrows(grid({ cells }, square)));
    names.value = Object.keys(named).find((name) => named[name] === text.value) ?? "";
    if (focused) canvas.querySelector(`[aria-label="${focused}"]`).focus();
  };
  draw();
  return [make("div", { class: "row" }, field("board", names), field("its rows, from the top", text)), canvas];
}

function handFields(hands, kinds) {
  const count = (player, index, tile) => make("td", {}, select(`${player} ${tile}`, [0, 1, 2, 3], hands[index][tile] ?? 0, { "aria-label": `${tile}s of the ${player} player` }));
  const row = (player, index) => make("tr", {}, make("th", {}, capital(player)), Object.keys(kinds).map((tile) => count(player, index, tile)));
  return make("table", {}, make("tr", {}, make("th", {}, "hands"), Object.keys(kinds).map((tile) => make("th", {}, tile))), ["first", "second"].map(row));
}
