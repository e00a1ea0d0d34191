// Draws "Retry your mistakes": the task at each slip of one player, and a verdict on the move that the user tries.
import { make } from "./board.js";
import { action, card, h2, row, ul } from "./controls.js";
import { backToGame, pathOf, retry } from "./model.js";
import { slipItem, slipsOf } from "./review.js";

export function retryPanel(page) {
  const { state, game, findings, transient, setTransient, act, handler } = page;
  const moves = findings.along(state.reviewed);
  const slip = moves[state.retry];
  const player = game.positions[state.retry].toMove;
  const slips = slipsOf(moves, player);
  const next = slips.find((move) => move.index > state.retry);
  const hasTried = state.at > state.retry;
  const tried = hasTried && findings.of(pathOf(state));
  const place = slips.includes(slip) ? `Mistake ${slips.indexOf(slip) + 1} of ${slips.length}, at move` : "Move";
  const task = `In the game the ${player} player chose ${state.reviewed[state.retry]} here. Find a better move.`;
  const tryAgain = () => act((now) => retry(now, state.retry), { isQuiet: true });
  const nextLook = { class: tried && !tried.isSlip ? "action main" : "action" };
  return card(
    "retry",
    h2(`${place} ${state.retry + 1}`),
    make("p", { id: "retry-verdict", "aria-live": "polite" }, hasTried ? verdictOn(tried) : task),
    row(
      action("Try again", tryAgain, { "aria-disabled": !hasTried }),
      action("Show the answer", () => setTransient({ isAnswered: true }), { "aria-disabled": !slip?.isSlip }),
      next && action("Next mistake", handler(retry, next.index), nextLook),
      action(next ? "Stop" : "Finish", handler(backToGame), { "data-focus": "Stop" }),
    ),
    transient.isAnswered && ul(slipItem(page, slip, "answer")),
  );
}

function verdictOn(move) {
  if (!move) return "Judging your move…";
  if (!move.isSlip) return `Yes, ${move.move} keeps the result: ${move.afterInWords}.`;
  if (move.changesResult) return `No, ${move.move} ${move.faults}.`;
  return `Nearly: after ${move.move} the same player wins, but it ${move.faults}.`;
}
