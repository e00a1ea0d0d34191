// A game's review: the move that decided it, a chart of the margin, and each slip.
import { capital, make } from "./board.js";
import { steps } from "./moves.js";

const [WIDTH, HEIGHT, LEFT, PAD] = [380, 150, 70, 16];

export const slipMark = (move) => (move?.cost ? (move.changesResult ? "??" : "?") : move?.missed ? "?!" : null);

export function pasteForm(onPaste) {
  const text = make("textarea", { id: "pasted", rows: 2, spellcheck: "false", autocapitalize: "off", placeholder: "Paste a game's moves", "aria-label": "A game's moves" });
  const submit = (event) => {
    event.preventDefault();
    onPaste(text.value);
  };
  return make("form", { class: "row", onsubmit: submit }, text, make("button", { class: "action" }, "Review"));
}

// `judged` has the moves of `line` that are done so far, by index. `show(line, at)` goes to a position.
export function reviewOf(line, judged, at, show) {
  if (!line.length) return make("p", { class: "note" }, "Paste a game, or play some moves and come back.");
  const moves = line.map((_, index) => judged[index]);
  const slip = (move) => {
    const upTo = line.slice(0, move.index + 1);
    const name = make("button", { class: "link", onclick: () => show(line, move.index) }, `${move.index + 1}. ${move.move}${slipMark(move)}`);
    const punished = move.steps.length > 0 && make("details", {}, make("summary", {}, "The line that punishes it"), steps(move.steps, (count) => show([...upTo, ...move.refutation], upTo.length + count)));
    return make("li", {}, name, ` The ${move.player} player ${[move.cost, move.missed].filter((words) => words).join(", and ")}. Better: ${move.better}.`, punished);
  };
  return [make("p", { id: "decided" }, headline(moves)), chart(moves, at, (index) => show(line, index)), make("ul", { id: "slips" }, moves.filter(slipMark).map(slip))];
}

function headline(moves) {
  const decisive = moves.findLast((move) => move?.changesResult);
  const waiting = moves.filter((move) => !move).length;
  const rest = waiting ? ` Judging move ${waiting}, going back from the last…` : "";
  if (!decisive) return rest || `No move changed who wins. With perfect play from the start: ${moves[0].words[0]}.`;
  return `Move ${decisive.index + 1} decided the game: the ${decisive.player} player's ${decisive.move}. Before it: ${decisive.words[0]}. After it: ${decisive.words[1]}.${rest}`;
}

function chart(moves, at, onChoose) {
  const margins = [moves[0]?.before, ...moves.map((move, index) => move?.after ?? moves[index + 1]?.before)];
  const most = Math.max(1, ...margins.map((margin) => Math.abs(margin ?? 0)));
  const x = (ply) => LEFT + ((WIDTH - LEFT - PAD) * ply) / moves.length;
  const y = (margin) => HEIGHT / 2 - ((HEIGHT / 2 - PAD) * margin) / most;
  const known = [...margins.entries()].filter(([, margin]) => margin != null);
  const course = known.map(([ply, margin]) => `${x(ply)} ${y(margin)}`).join("L");
  const label = (margin, words) => make("text", { x: LEFT - 12, y: y(margin) + 4, "text-anchor": "end" }, words);
  const bar = ([ply, margin]) => margin !== 0 && make("path", { class: `bar by-${margin > 0 ? "first" : "second"}`, d: `M${x(ply)} ${y(0)}V${y(margin)}` });
  const dot = ([ply, margin]) => {
    const [move, mark] = [moves[ply - 1], slipMark(moves[ply - 1])];
    const words = move ? `${ply}. ${move.move}: ${move.words[1]}` : capital(moves[ply].words[0]);
    const circle = make("circle", { cx: x(ply), cy: y(margin), r: mark ? 8 : 3.5 });
    return make("g", { class: mark ? "slip" : "sound", onclick: () => onChoose(ply) }, make("title", {}, words), circle, mark && make("text", { x: x(ply), y: y(margin) + 4, "text-anchor": "middle" }, mark));
  };
  return make(
    "svg",
    { id: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The margin with perfect play after each move" },
    make("path", { class: "axis", d: `M${LEFT} ${y(0)}H${WIDTH - PAD}${at == null ? "" : `M${x(at)} 4V${HEIGHT - 4}`}` }),
    [label(most, `1st by ${most}`), label(0, "draw"), label(-most, `2nd by ${most}`)],
    known.map(bar),
    known.length > 1 && make("path", { class: "course", d: `M${course}` }),
    known.map(dot),
  );
}
