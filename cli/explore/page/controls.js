// The small parts that the panels share.
import { SHORT, make } from "./board.js";

// One that is not available stays in place, and keeps the focus.
export function action(words, onclick, attributes = {}) {
  return make("button", { type: "button", class: "action", "data-focus": words, ...attributes, onclick: attributes["aria-disabled"] ? null : onclick }, words);
}

export const row = (...children) => make("div", { class: "row" }, children);
export const card = (id, ...children) => make("section", { id, class: "card" }, children);
export const field = (label, control) => make("label", {}, make("small", {}, label), control);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function select(name, options, chosen, onChoose, attributes = {}) {
  const pairs = Array.isArray(options) ? options.map((each) => [each, each]) : Object.entries(options);
  const option = ([value, words]) => make("option", { value, selected: String(value) === String(chosen) }, String(words));
  return make("select", { name, "data-focus": name, onchange: (event) => onChoose(event.target.value), ...attributes }, pairs.map(option));
}

export const passes = (player) => make("span", { class: "pass" }, `${SHORT[player]} passes`);

export function chip(player, move, attributes, mark) {
  return make("button", { ...attributes, class: `move by-${player}` }, make("small", {}, `${SHORT[player]} `), move, mark && make("b", {}, mark));
}

// A line as the server spells it, such as "1st a1" and "2nd passes". `current` and `onChoose` count its moves.
export function steps(name, spelt, current, onChoose) {
  let played = 0;
  const step = (words) => {
    const [who, move] = words.split(" ");
    const player = who === SHORT.first ? "first" : "second";
    if (move === "passes") return passes(player);
    const count = ++played;
    return chip(player, move, { "data-focus": `${name} ${count}`, "aria-current": count === current ? "step" : null, onclick: () => onChoose(count) });
  };
  return make("div", { class: "line" }, spelt.map(step));
}
