// Draws "Retry your mistakes": the task at each slip of one player, and a verdict on the move that the user tries.
import { make } from "./board.js";
import { action, card, h2, row, ul } from "./controls.js";
import { retry, visit } from "./model.js";
import { slipItem, slipsOf } from "./review.js";

export function retryPanel(page) {
  const { state, game, findings, inputs, setTransient, act, handler } = page;
  const moves = findings.along(state.reviewed);
  const slip = moves[state.retry];
  const player = game.positions[state.retry].toMove;
  const slips = slipsOf(moves, player);
  const next = slips.find((move) => move.index > state.retry);
  const hasTried = state.at > state.retry;
  const tried = hasTried && findings.of(state.line.slice(0, state.retry + 1));
  const place = slips.includes(slip) ? `Mistake ${slips.indexOf(slip) + 1} of ${slips.length}, at move` : "Move";
  const task = `In the game the ${player} player chose ${state.reviewed[state.retry]} here. Find a better move.`;
  const position = state.reviewed.slice(0, state.retry);
  const answer = () => {
    inputs.answered = slip; // The answer stays while the user steps through its line.
    setTransient({});
  };
  const tryAgain = () => act((now) => retry(now, state.retry), { isQuiet: true });
  const stop = () => {
    inputs.answered = null;
    act((now) => visit(now, position));
  };
  const nextLook = { class: tried && !tried.isSlip ? "action main" : "action" };
  return card(
    "retry",
    h2(`${place} ${state.retry + 1}`),
    make("p", { id: "retry-verdict", "aria-live": "polite" }, hasTried ? verdictOn(tried, slip) : task),
    row(
      action("Try again", tryAgain, { "aria-disabled": !hasTried }),
      action("Show the answer", answer, { "aria-disabled": !slip?.isSlip }),
      next && action("Next mistake", handler(retry, next.index), nextLook),
      action(next ? "Stop" : "Finish", stop, { "data-focus": "Stop" }),
    ),
    slip && inputs.answered === slip && ul(slipItem(page, slip, "answer")),
  );
}

// Judges the move that the user tried in place of the game's `slip`.
function verdictOn(move, slip) {
  if (!move) return "Judging your move…";
  if (!move.isSlip) return `Yes, ${move.move} keeps the result: ${move.afterInWords}.`;
  const cost = (each) => Math.abs(each.before - each.after);
  const verdict = `${move.move} ${move.faults}. ${move.reason}`;
  if (move.move === slip?.move) return `No, that is the game's move: ${verdict}`;
  return slip && cost(move) < cost(slip) ? `Better than the game's move, but ${verdict}` : `No, ${verdict}`;
}
