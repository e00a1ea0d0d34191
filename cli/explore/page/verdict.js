// What is proved of the position on the board: its result, its best moves and a best line.
import { capital, make, shade } from "./board.js";
import { action, card, chip, row, steps } from "./controls.js";
import { follow, pathOf, play, showsValues, toggleValues } from "./model.js";

const MOST_NAMED = 6; // of the moves that lead; the board has the rest

export function verdictPanel(page) {
  const { state, position, values, act } = page;
  const words = showsValues(state) ? "Hide values" : "Show values";
  const toggle = action(words, () => act(toggleValues), { id: "toggle", "data-focus": "toggle", title: "key V" });
  const heading = (...parts) => [row(make("h2", { id: "result" }, parts), toggle), position.story && make("p", { id: "story" }, position.story)];
  if (!position.toMove) return card("verdict", heading(position.status));
  if (!values) return card("verdict", heading(showsValues(state) ? "The solver is thinking…" : "The values are hidden"));
  const { outcome, source } = values;
  const result = outcome?.exact || outcome?.limit ? capital(outcome.words) : "Searching…";
  const details = values.steps ? bestLine(page) : soFar(page);
  return card("verdict", heading(make("i", { class: shade(outcome ?? {}) }), result), details, source && make("p", { class: "note" }, `Some of this is from ${source}.`));
}

function bestLine({ state, values, act }) {
  const path = pathOf(state);
  const onChoose = (count) => act((now) => follow(now, [...path, ...values.line], path.length + count));
  return make("div", { id: "best-line" }, make("h3", {}, "A best line"), steps("best", values.steps, null, onChoose));
}

function soFar({ state, position, values, findings, isLocked, act }) {
  const { outcomes = {}, strongest = [], leading = [] } = values;
  const moves = (strongest.length ? strongest : leading).slice(0, MOST_NAMED);
  const name = (move) => chip(position.toMove, move, { "data-focus": `leading ${move}`, onclick: () => isLocked || act((now) => play(now, pathOf(state), move)) });
  const title = strongest.length ? "★ Proved best" : `☆ The best so far: ${outcomes[moves[0]]?.words}`;
  const proved = `${Object.values(outcomes).filter((each) => each.exact).length} of ${Object.keys(position.sends).length} moves are proved`;
  const { busy } = findings.inquiries.values;
  return [
    moves.length && make("div", { id: "leading" }, make("h3", {}, title), make("div", { class: "line" }, moves.map(name))),
    make("p", { id: "searching", class: "note" }, busy ? `Waiting: ${busy}` : `${proved}. A dashed square is not, and a striped one has only a bound.`),
  ];
}
