// The game against the solver.
import { make } from "./board.js";
import { action, card, field, row, select } from "./controls.js";
import { isOffGame, newGame, playFromHere, reviewLine, takeBack } from "./model.js";

export function playPanel({ state, game, position, choices, findings, act }) {
  const choice = (name, options) => select(name, options, state[name], (value) => act((now) => ({ ...now, [name]: value })));
  const players = game.positions.slice(0, -1).map((each) => each.toMove);
  const buttons = [
    action("Take back", () => act((now) => takeBack(now, players.slice(0, now.played.length))), { "aria-disabled": !players.includes(state.side) }),
    action("New game", () => act(newGame, { undo: "the new game" }), { "data-focus": "Play again" }),
    isOffGame(state) && action("Play from here", () => act((now) => playFromHere(now, position.toMove))),
    !game.positions.at(-1).toMove && action("Review this game", () => act(reviewLine)),
  ];
  return card(
    "play",
    row(field("you are the", choice("side", { first: "first player", second: "second player" })), field("the solver is", choice("level", choices.levels))),
    row(buttons),
    make("p", { id: "remark", class: "note", "aria-live": "polite" }, remark(state, game, findings)),
  );
}

function remark(state, game, findings) {
  if (findings.isSolversTurn) return "The solver is thinking…";
  if (isOffGame(state)) return "You are looking back. The game goes on from its last move.";
  if (findings.isGuessed) return "Its last move is not proved best: that takes too long.";
  if (!game.positions.at(-1).toMove) return "";
  return `Your move: ${game.hasTiles ? "choose a tile from your hand, and then" : "choose"} a square with a dot.`;
}
