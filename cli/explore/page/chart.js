// The margin with perfect play after each move of a game, and the marks of its slips.
import { capital, make } from "./board.js";

const [WIDTH, HEIGHT, LEFT, PAD] = [380, 130, 70, 16];

export const slipMark = (move) => move?.mark;

// `moves` has the judgements that are made so far. Without `hasMargins` a game is just won or lost.
export function chart(moves, at, hasMargins, onChoose) {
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
    const words = move ? `${ply}. ${move.move}: ${move.afterInWords}` : capital(moves[ply].beforeInWords);
    const circle = make("circle", { cx: x(ply), cy: y(margin), r: mark ? 8 : 3.5 });
    return make("g", { class: mark ? "slip" : "sound" }, make("title", {}, words), circle, mark && make("text", { x: x(ply), y: y(margin) + 4, "text-anchor": "middle" }, mark));
  };
  const chooseNearest = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const ply = Math.round((((clientX - left) * WIDTH) / width - LEFT) / (x(1) - x(0)));
    onChoose(Math.max(0, Math.min(ply, moves.length)));
  };
  const wins = hasMargins ? `by ${most}` : "wins";
  return make(
    "svg",
    { id: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The result with perfect play after each move", onclick: chooseNearest },
    make("path", { class: "axis", d: `M${LEFT} ${y(0)}H${WIDTH - PAD}M${x(at)} 4V${HEIGHT - 4}` }),
    [label(most, `1st ${wins}`), label(0, "draw"), label(-most, `2nd ${wins}`)],
    known.map(bar),
    known.length > 1 && make("path", { class: "course", d: `M${course}` }),
    known.map(dot),
  );
}
