// The parts beside the board: the verdict, the buttons of the move list, and a game against the solver.
import { capital, make, shade } from "./board.js";
import { steps } from "./moves.js";
import { field, select } from "./rules.js";

export const action = (words, onclick, attributes = {}) => make("button", { class: "action", "data-focus": words, onclick, ...attributes }, words);

// `values` is null while they are hidden. `onLine(count)` plays so many moves of the best line.
export function verdict({ position, values, busy, onToggle, onLine }) {
  if (!position.toMove) return make("h2", { id: "result" }, position.status);
  const toggle = action(values ? "Hide values" : "Show values", onToggle, { id: "toggle", "data-focus": "toggle", title: "key V" });
  const status = make("p", { class: "note" }, position.status, values?.source && ` Some of this is from ${values.source}.`);
  if (!values) return [make("div", { class: "row" }, make("h2", { id: "result" }, "The values are hidden"), toggle), status];
  const { outcome, outcomes } = values;
  const proved = `${Object.values(outcomes).filter((each) => each.exact).length} of ${Object.keys(position.sends).length} moves are proved`;
  const words = outcome?.exact || outcome?.limit ? capital(outcome.words) : "Searching…";
  return [
    make("div", { class: "row" }, make("h2", { id: "result" }, make("i", { class: shade(outcome ?? {}) }), words), toggle),
    status,
    values.steps
      ? make("div", { id: "best-line" }, make("h3", {}, "A best line"), steps(values.steps, onLine))
      : make("p", { id: "searching", class: "note" }, busy ? `Waiting: ${busy}` : `${proved}. A dashed square is not, and a striped one has only a bound.`),
  ];
}

export function stepButtons(at, length, goTo) {
  const step = (sign, words, target) => action(sign, () => goTo(target), { "aria-label": words, title: words, "aria-disabled": target === at });
  return [step("«", "To the start (Home)", 0), step("‹", "Back (comma)", Math.max(0, at - 1)), step("›", "Forward (full stop)", Math.min(length, at + 1)), step("»", "To the end (End)", length)];
}

export function copyField(name, text) {
  const input = make("input", { id: `copy-${name}`, readonly: "", value: text, "aria-label": `The position's ${name}`, onfocus: () => input.select() });
  const copy = async (event) => {
    input.select();
    event.target.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Press Ctrl-C");
  };
  return make("div", { class: "row copy" }, input, action(`Copy ${name}`, copy));
}

export function playPanel({ side, level, levels, remark, onChange, onUndo }) {
  const choice = (name, options, chosen) => select(name, options, chosen, { "data-focus": name, onchange: (event) => onChange({ [name]: event.target.value }) });
  return [
    make("div", { class: "row" }, field("you are the", choice("side", { first: "first player", second: "second player" }, side)), field("the solver is", choice("level", levels, level)), action("Take back", onUndo)),
    make("p", { id: "remark", class: "note", "aria-live": "polite" }, remark),
  ];
}
