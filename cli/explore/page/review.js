// Draws a game's review: the move that decided it, each slip with its reason, and the moves tried in a side line.
import { SHORT, make } from "./board.js";
import { chart } from "./chart.js";
import { PLAYERS, action, b, card, h3, lineOfPlay, note, p, row, ul } from "./controls.js";
import { isSame, shared, startsWith } from "./lines.js";
import { begin, follow, gameOf, isOffGame, pathOf, retry, reviewLine, showsValues, visit } from "./model.js";
import { parse } from "./server.js";

export const slipsOf = (moves, player) => moves.filter((move) => move?.isSlip && move.player === player);
const markedItems = (page, moves, list) => moves.filter((move) => move?.mark).map((move) => slipItem(page, move, list));

export function reviewPanel(page) {
  const { state, game, findings, act, handler } = page;
  const line = gameOf(state);
  if (!line.length) return card("findings", note("Paste a game, or play its moves on the board."), pasteForm(page));
  const moves = findings.along(line);
  const buttons = PLAYERS.flatMap((player) => {
    const slips = slipsOf(moves, player);
    // A stopped retry goes on from where it was.
    const slip = slips.find((move) => move.index === state.at) ?? slips[0];
    const attributes = { "data-focus": `Retry ${player}` };
    return slip ? action(`${SHORT[player]} player`, handler(retry, slip.index), attributes) : [];
  });
  const retries = row(buttons.length && [b("Retry your mistakes:"), buttons]);
  if (!showsValues(state)) return card("findings", note("The review is hidden with the values."), retries);
  const source = moves.find((move) => move?.source)?.source;
  return card(
    "findings",
    make("p", { id: "decided" }, headline(page, moves)),
    chart(moves, shared(pathOf(state), line), game.hasTiles, (ply) => act((now) => visit(now, line.slice(0, ply)))),
    retries,
    make("ul", { id: "slips" }, markedItems(page, moves, "game")),
    source && note(`Some of this is from ${source}.`),
  );
}

// Shows the judgement of the moves that the user has tried since leaving the game. A refutation needs none.
export function triedPanel(page) {
  const { state, findings, act } = page;
  if (!isOffGame(state) || !showsValues(state)) return null;
  const isRefuted = (move) => move?.isSlip && isSame([...move.path, ...move.refutation], state.line);
  if (findings.along(gameOf(state)).some(isRefuted)) return null;
  const path = pathOf(state);
  const tried = findings.along(path).slice(shared(path, gameOf(state)));
  const last = tried.at(-1);
  return card(
    "tried",
    h3("In this side line"),
    !last && p("Judging your move…"),
    last && !last.mark && p(`${path.length}. ${last.move} is a best move: ${last.afterInWords}.`),
    ul(markedItems(page, tried, "tried").reverse()),
    row(action("Review this line instead", () => act(reviewLine, { undo: "the change of game" }))),
  );
}

// Draws one judged move as an item of a list. `list` names that list, to tell its buttons from those of another.
export function slipItem(page, move, list) {
  const { state, act } = page;
  const name = `${list} ${move.index}`;
  const line = [...move.path, ...move.refutation];
  const words = `${move.index + 1}. ${move.move}${move.mark}`;
  const title = state.retry === null ? linkTo(page, move, name, words) : b(words);
  const current = startsWith(line, pathOf(state)) ? state.at - move.path.length : null;
  const onChoose = (count) => act((now) => follow(now, line, move.path.length + count));
  const refutation = lineOfPlay(name, move.steps, current, onChoose);
  return make(
    "li",
    { "data-key": move.path.join() },
    make("div", {}, title, ` The ${move.player} player ${move.faults}.`),
    move.isSlip && make("p", { class: "reason" }, move.reason),
    p(`Better: ${move.better}.`),
    move.steps.length && make("details", {}, make("summary", {}, "The line that punishes it"), refutation),
  );
}

// Draws a link to the position in which a judged move was chosen.
function linkTo({ handler }, move, name, words) {
  return make("button", { class: "link", "data-focus": name, onclick: handler(visit, move.path.slice(0, -1)) }, words);
}

function headline(page, moves) {
  const move = moves.findLast((each) => each?.changesResult);
  const unjudged = moves.findLastIndex((each) => !each) + 1;
  const progress = unjudged ? ` Judging move ${unjudged}, going back from the last…` : "";
  if (!move || move.index < unjudged) {
    return progress || `No move changed who wins. With perfect play from the start: ${moves[0].beforeInWords}.`;
  }
  return [
    `Move ${move.index + 1} decided the game: the ${move.player} player's `,
    linkTo(page, move, "decisive", move.move),
    `. Before it: ${move.beforeInWords}. After it: ${move.afterInWords}.${progress}`,
  ];
}

export const pastePanel = (page) => gameOf(page.state).length && card("paste", pasteForm(page));

function pasteForm({ inputs, act }) {
  const paste = async (state) => {
    const parsed = await parse({ ...state.rules, moves: inputs.game ?? "" });
    if (!parsed.line.length) throw new Error("there are no moves to review; paste a game first");
    return begin(state, parsed);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    act(paste, { undo: (was) => was.lines.some((line) => line.length) && "the paste" });
  };
  const attributes = {
    ...{ id: "pasted", "data-focus": "pasted", rows: 2, spellcheck: "false", autocapitalize: "off" },
    ...{ placeholder: "Paste a game's moves", "aria-label": "A game's moves" },
    oninput: (event) => (inputs.game = event.target.value),
  };
  const button = make("button", { class: "action", "data-focus": "Review it" }, "Review");
  return make("form", { class: "row", onsubmit }, make("textarea", attributes, inputs.game), button);
}
