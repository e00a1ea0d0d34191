// Charts the margin with perfect play after each move of a game, and marks its slips.
import { capital, make } from "./board.js";

const [WIDTH, HEIGHT] = [380, 130];
const LEFT = 70; // This leaves room for the labels.
const PAD = 16;

// `moves` has the judgements made so far, and `at` is the ply on the board. Without `hasMargins`, only who wins counts.
export function chart(moves, at, hasMargins, onChoose) {
  const margins = [moves[0]?.before, ...moves.map((move, index) => move?.after ?? moves[index + 1]?.before)];
  const most = Math.max(1, ...margins.map((margin) => Math.abs(margin ?? 0)));
  const x = (ply) => LEFT + ((WIDTH - LEFT - PAD) * ply) / moves.length;
  const y = (margin) => HEIGHT / 2 - ((HEIGHT / 2 - PAD) * margin) / most;
  const known = [...margins.entries()].filter(([, margin]) => margin != null);
  const path = (look, d) => make("path", { class: look, d });
  const text = (left, margin, align, words) => make("text", { x: left, y: y(margin) + 4, "text-anchor": align }, words);
  const label = (margin, words) => text(LEFT - 12, margin, "end", words);
  const bar = ([ply, by]) => by !== 0 && path(`bar by-${by > 0 ? "first" : "second"}`, `M${x(ply)} ${y(0)}V${y(by)}`);
  const dot = ([ply, margin]) => {
    const move = moves[ply - 1];
    const mark = move?.mark;
    const words = move ? `${ply}. ${move.move}: ${move.afterInWords}` : capital(moves[ply].beforeInWords);
    const title = make("title", {}, words);
    const circle = make("circle", { cx: x(ply), cy: y(margin), r: mark ? 8 : 3.5 });
    return make("g", { class: mark ? "slip" : "sound" }, title, circle, mark && text(x(ply), margin, "middle", mark));
  };
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const ply = Math.round((((clientX - left) * WIDTH) / width - LEFT) / (x(1) - x(0)));
    onChoose(Math.max(0, Math.min(ply, moves.length)));
  };
  const wins = hasMargins ? `by ${most}` : "wins";
  const description = "The result with perfect play after each move";
  return make(
    "svg",
    { id: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description, onclick },
    path("axis", `M${LEFT} ${y(0)}H${WIDTH - PAD}M${x(at)} 4V${HEIGHT - 4}`),
    [label(most, `1st ${wins}`), label(0, "draw"), label(-most, `2nd ${wins}`)],
    known.map(bar),
    known.length > 1 && path("course", `M${known.map(([ply, margin]) => `${x(ply)} ${y(margin)}`).join("L")}`),
    known.map(dot),
  );
}
