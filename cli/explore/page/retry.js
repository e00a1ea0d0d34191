// Retrying a player's mistakes: the position before each slip, with the values hidden, and a verdict on the new move.
import { make } from "./board.js";
import { action, card, row } from "./controls.js";
import { backToGame, pathOf, retry } from "./model.js";
import { judgementsOf, slipItem } from "./review.js";

export function retryPanel(page) {
  const { state, game, findings, passing, pass, act } = page;
  const moves = judgementsOf(findings, state.reviewed);
  const [slip, player] = [moves[state.retry], game.positions[state.retry].toMove];
  const slips = moves.filter((move) => move?.isSlip && move.player === player);
  const next = slips.find((move) => move.index > state.retry);
  const hasTried = state.at > state.retry;
  const tried = hasTried && findings.of(pathOf(state));
  const task = `In the game the ${player} player chose ${state.reviewed[state.retry]} here. Find a better move.`;
  const isSolved = tried && !tried.isSlip;
  return card(
    "retry",
    make("h2", {}, slips.includes(slip) ? `Mistake ${slips.indexOf(slip) + 1} of ${slips.length}, at move ${state.retry + 1}` : `Move ${state.retry + 1}`),
    make("p", { id: "retry-verdict", "aria-live": "polite" }, tried ? verdictOn(tried) : hasTried ? "Judging your move…" : task),
    row(
      action("Try again", () => act((now) => retry(now, state.retry), { isQuiet: true }), { "aria-disabled": !hasTried }),
      action("Show the answer", () => pass({ isAnswered: true }), { "aria-disabled": !slip?.isSlip }),
      next && action("Next mistake", () => act((now) => retry(now, next.index)), { class: `action${isSolved ? " main" : ""}` }),
      action(next ? "Stop" : "Finish", () => act(backToGame), { "data-focus": "Stop" }),
    ),
    passing.isAnswered && make("ul", {}, slipItem(page, slip, "answer")),
  );
}

function verdictOn(move) {
  if (!move.isSlip) return `Yes, ${move.move} keeps the result: ${move.afterInWords}.`;
  return move.changesResult ? `No, ${move.move} ${move.faults}.` : `Nearly: after ${move.move} the same player wins, but it ${move.faults}.`;
}
