// Draws what is proved about the position on the board: its result, its best moves and a best line.
import { capital, make, shade } from "./board.js";
import { action, card, h3, lineOfPlay, moveButton, note, row } from "./controls.js";
import { follow, pathOf, play, showsValues, toggleValues } from "./model.js";
import { passNote, starred, statusOf } from "./stage.js";

const MOST_NAMED = 6; // Only this many starred moves are named. The board shows the rest.

export function verdictPanel(page) {
  const { state, position, values, handler } = page;
  const words = showsValues(state) ? "Hide values" : "Show values";
  const toggle = action(words, handler(toggleValues), { id: "toggle", "data-focus": "toggle", title: "key V" });
  const told = [passNote(page), position.ending].filter((words) => words).join(" ");
  const story = told && make("p", { id: "story" }, told);
  const panel = (heading, ...rest) => card("verdict", row(make("h2", { id: "result" }, heading), toggle), story, rest);
  if (!position.toMove) return panel(statusOf(page));
  if (!values) return panel(showsValues(state) ? "The solver is thinking…" : "The values are hidden");
  const { outcome = {}, source, steps } = values;
  const result = outcome.exact || outcome.limit ? capital(outcome.words) : "Searching…";
  const heading = [make("i", { class: shade(outcome) }), result];
  return panel(heading, steps ? bestLine(page) : progress(page), source && note(`Some of this is from ${source}.`));
}

function bestLine({ state, values, act }) {
  const line = [...pathOf(state), ...values.line];
  const undo = (was, next) => next.lines !== was.lines && "the best line";
  const onChoose = (count) => act((now) => follow(now, line, state.at + count), { undo });
  return make("div", { id: "best-line" }, h3("A best line"), lineOfPlay("best", values.steps, null, onChoose));
}

function progress({ state, position, values, findings, isLocked, handler }) {
  const { outcomes = {}, strongest = [] } = values;
  const moves = starred(values).slice(0, MOST_NAMED);
  const button = (move) => {
    const onclick = isLocked ? null : handler(play, pathOf(state), move);
    return moveButton(position.toMove, move, { "data-focus": `leading ${move}`, onclick });
  };
  const title = strongest.length ? "★ Proved best" : `☆ The best so far: ${outcomes[moves[0]]?.words}`;
  const proved = Object.values(outcomes).filter((each) => each.exact).length;
  const count = `${proved} of ${Object.keys(position.sends).length} moves are proved`;
  const { busy } = findings.searches.values;
  const status = busy ? `Waiting: ${busy}` : `${count}. A dashed square is not, and a striped one has only a bound.`;
  return [
    moves.length && make("div", { id: "leading" }, h3(title), make("div", { class: "line" }, moves.map(button))),
    note(status, { id: "searching" }),
  ];
}
