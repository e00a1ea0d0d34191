// Small elements that several panels use.
import { SHORT, make } from "./board.js";

export const PLAYERS = ["first", "second"];

// Returns a button. A disabled one stays in place and can keep the focus, so it is marked `aria-disabled`.
export function action(words, handler, attributes = {}) {
  const onclick = attributes["aria-disabled"] ? null : handler;
  return make("button", { type: "button", class: "action", "data-focus": words, ...attributes, onclick }, words);
}

// Returns a function that makes elements of this name without attributes.
const plain = (name) => (...children) => make(name, {}, children);

export const [b, h2, h3, p, small, ul] = ["b", "h2", "h3", "p", "small", "ul"].map(plain);
export const note = (words, attributes) => make("p", { class: "note", ...attributes }, words);
export const row = (...children) => make("div", { class: "row" }, children);
export const card = (id, ...children) => make("section", { id, class: "card" }, children);
export const field = (label, control) => make("label", {}, small(label), control);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const passes = (player) => make("span", { class: "pass" }, `${SHORT[player]} passes`);

// `options` is a list of values, or an object with the words for each value.
export function select(name, options, chosen, onChoose, attributes = {}) {
  const pairs = Array.isArray(options) ? options.map((each) => [each, each]) : Object.entries(options);
  const option = ([value, words]) => make("option", { value, selected: `${value}` === `${chosen}` }, `${words}`);
  const onchange = (event) => onChoose(event.target.value);
  return make("select", { name, "data-focus": name, onchange, ...attributes }, pairs.map(option));
}

export function moveButton(player, move, attributes, mark) {
  const label = [small(`${SHORT[player]} `), move, mark && b(mark)];
  return make("button", { ...attributes, class: `move by-${player}` }, label);
}

// Draws a line of play from the server's steps, such as "1st a1" and "2nd passes". `current`, and the argument of
// `onChoose`, is a number of moves from its start, without the passes.
export function lineOfPlay(name, steps, current, onChoose) {
  let played = 0;
  const draw = (step) => {
    const [who, move] = step.split(" ");
    const player = who === SHORT.first ? "first" : "second";
    if (move === "passes") return passes(player);
    const count = ++played;
    const attributes = { "data-focus": `${name} ${count}`, "aria-current": count === current ? "step" : null };
    return moveButton(player, move, { ...attributes, onclick: () => onChoose(count) });
  };
  return make("div", { class: "line" }, steps.map(draw));
}
