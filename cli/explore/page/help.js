// How to play: the rules in brief, and a picture of what each tile does.
import { capital, make, piece } from "./board.js";

// `reaches` has a small board for each tile: null in the middle, where it stands, and whether each other square is allowed.
export function help(game, reaches) {
  const figure = ([kind, { rule }]) => {
    const square = (isAllowed) => make("span", { class: isAllowed ? "allowed" : null }, isAllowed === null && piece(game.looks, ["first", kind]));
    const picture = make("div", { class: "reach", "aria-hidden": true }, reaches[kind].map(square));
    return make("figure", {}, picture, make("figcaption", {}, make("b", {}, capital(kind)), `: the opponent places ${rule}.`));
  };
  const [aim, ...rest] = game.brief.map((words) => make("p", {}, words));
  const values = "Under Analyse, each square says who wins with perfect play if you place there, and a star marks the best.";
  const close = make("form", { class: "row", method: "dialog" }, make("h2", {}, "How to play"), make("button", { class: "action" }, "Close"));
  return [close, aim, rest[0], game.hasTiles && make("div", { class: "figures" }, Object.entries(game.looks).map(figure)), rest.slice(1), make("p", { class: "note" }, values)];
}
