// A game's review: the move that decided it, each slip with its reason, and the moves that are tried beside it.
import { SHORT, make } from "./board.js";
import { chart, slipMark } from "./chart.js";
import { action, card, row, steps } from "./controls.js";
import { begins, isSame, shared } from "./lines.js";
import { begin, follow, gameOf, isOffGame, pathOf, retry, reviewLine, showsValues, visit } from "./model.js";
import { ask } from "./server.js";
import { readIn } from "./session.js";

export const judgementsOf = (findings, line) => line.map((_, index) => findings.of(line.slice(0, index + 1)));

export function reviewPanel(page) {
  const { state, game, findings, act } = page;
  const line = gameOf(state);
  if (!line.length) return card("findings", make("p", { class: "note" }, "Paste a game, or play its moves on the board."), pasteForm(page));
  const [moves, path] = [judgementsOf(findings, line), pathOf(state)];
  const buttons = ["first", "second"].flatMap((player) => {
    const slip = moves.find((move) => move?.isSlip && move.player === player);
    return slip ? action(`${SHORT[player]} player`, () => act((now) => retry(now, slip.index)), { "data-focus": `Retry ${player}` }) : [];
  });
  const retries = buttons.length && [make("b", {}, "Retry your mistakes:"), buttons];
  if (!showsValues(state)) return card("findings", make("p", { class: "note" }, "The review is hidden with the values."), row(retries));
  return card(
    "findings",
    make("p", { id: "decided" }, headline(moves)),
    chart(moves, shared(path, line), game.hasTiles, (ply) => act((now) => visit(now, line.slice(0, ply)))),
    row(retries),
    make("ul", { id: "slips" }, moves.filter(slipMark).map((move) => slipItem(page, move, "game"))),
  );
}

// The judgement of the moves that the user has tried since leaving the game. The solver's own lines need none.
export function triedPanel(page) {
  const { state, findings, act } = page;
  if (!isOffGame(state) || !showsValues(state)) return null;
  const [line, path] = [gameOf(state), pathOf(state)];
  if (judgementsOf(findings, line).some((move) => move?.isSlip && isSame([...move.path, ...move.refutation], state.line))) return null;
  const tried = judgementsOf(findings, path).slice(shared(path, line));
  const last = tried.at(-1);
  const words = !last ? "Judging your move…" : !slipMark(last) && `${path.length}. ${last.move} is a best move: ${last.afterInWords}.`;
  const slips = make("ul", {}, tried.filter(slipMark).reverse().map((move) => slipItem(page, move, "tried")));
  return card("tried", make("h3", {}, "In this side line"), words && make("p", {}, words), slips, row(action("Review this line instead", () => act(reviewLine, { undo: "the change of game" }))));
}

export function slipItem({ state, act }, move, list) {
  const [name, line, path] = [`${list} ${move.index}`, [...move.path, ...move.refutation], pathOf(state)];
  const link = make("button", { class: "link", "data-focus": name, onclick: () => act((now) => visit({ ...now, retry: null }, move.path.slice(0, -1))) }, `${move.index + 1}. ${move.move}${slipMark(move)}`);
  const current = begins(line, path) ? path.length - move.path.length : null;
  const punishment = steps(name, move.steps, current, (count) => act((now) => follow({ ...now, retry: null }, line, move.path.length + count)));
  return make(
    "li",
    { "data-key": move.path.join() },
    make("div", {}, link, ` The ${move.player} player ${move.faults}.`),
    move.reason && make("p", { class: "reason" }, move.reason),
    make("p", {}, `Better: ${move.better}.`),
    move.steps.length && make("details", {}, make("summary", {}, "The line that punishes it"), punishment),
  );
}

function headline(moves) {
  const decisive = moves.findLast((move) => move?.changesResult);
  const waiting = moves.findLastIndex((move) => !move) + 1;
  const rest = waiting ? ` Judging move ${waiting}, going back from the last…` : "";
  if (!decisive || decisive.index < waiting) return rest || `No move changed who wins. With perfect play from the start: ${moves[0].beforeInWords}.`;
  return `Move ${decisive.index + 1} decided the game: the ${decisive.player} player's ${decisive.move}. Before it: ${decisive.beforeInWords}. After it: ${decisive.afterInWords}.${rest}`;
}

export function pasteForm({ typed, act }) {
  const attributes = { id: "pasted", "data-focus": "pasted", rows: 2, spellcheck: "false", autocapitalize: "off", placeholder: "Paste a game's moves", "aria-label": "A game's moves" };
  const pasted = async (state) => {
    const read = readIn(await ask("game", { ...state.rules, moves: typed.game ?? "" }));
    if (!read.line.length) throw new Error("there are no moves to review; paste a game first");
    return begin(state, read);
  };
  const submit = (event) => {
    event.preventDefault();
    act(pasted, { undo: (was) => was.lines.some((line) => line.length) && "the paste" });
  };
  const text = make("textarea", { ...attributes, oninput: (event) => (typed.game = event.target.value) }, typed.game);
  return make("form", { class: "row", onsubmit: submit }, text, make("button", { class: "action", "data-focus": "Review it" }, "Review"));
}
