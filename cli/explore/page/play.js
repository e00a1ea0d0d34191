// Draws the controls of a game against the solver.
import { action, card, field, note, row, select } from "./controls.js";
import { isOffGame, newGame, playFromHere, reviewLine, takeBack } from "./model.js";

export function playPanel({ state, game, position, choices, findings, act, handler }) {
  const choice = (label, name, options) =>
    field(label, select(name, options, state[name], (value) => act((now) => ({ ...now, [name]: value }))));
  const sides = { first: "first player", second: "second player" };
  const players = game.positions.slice(0, -1).map((each) => each.toMove);
  return card(
    "play",
    row(choice("you are the", "side", sides), choice("the solver is", "level", choices.levels)),
    row(
      action("Take back", handler(takeBack, players), { "aria-disabled": !players.includes(state.side) }),
      action("New game", () => act(newGame, { undo: "the new game" }), { "data-focus": "Play again" }),
      isOffGame(state) && action("Play from here", handler(playFromHere, position.toMove)),
      !game.positions.at(-1).toMove && action("Review this game", handler(reviewLine)),
    ),
    note(remark(state, game, findings), { id: "remark", "aria-live": "polite" }),
  );
}

function remark(state, game, findings) {
  if (findings.isSolversTurn) return "The solver is thinking…";
  if (isOffGame(state)) return "You are looking back. The game goes on from its last move.";
  if (findings.remark) return findings.remark;
  if (!game.positions.at(-1).toMove) return "";
  return `Your move: ${game.hasTiles ? "choose a tile from your hand, and then" : "choose"} a square with a dot.`;
}
