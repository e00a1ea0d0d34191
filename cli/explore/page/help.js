// Draws "How to play": the rules in brief, and a picture of what each tile does.
import { capital, make, piece } from "./board.js";
import { b, h2, note, p } from "./controls.js";

const VALUES =
  "Under Analyse, each square says who wins with perfect play if you place there, and a star marks the best.";

// `reaches` has a 5×5 board for each tile: null where the tile stands, and elsewhere whether the opponent may place.
export function help(game, reaches) {
  const figure = ([kind, { rule }]) => {
    const tile = piece(game.looks, ["first", kind]);
    const square = (isAllowed) => make("span", { class: isAllowed && "allowed" }, isAllowed === null && tile);
    const picture = make("div", { class: "reach", "aria-hidden": true }, reaches[kind].map(square));
    return make("figure", {}, picture, make("figcaption", {}, b(capital(kind)), `: the opponent places ${rule}.`));
  };
  const paragraphs = game.brief.map((words) => p(words));
  const figures = game.hasTiles && make("div", { class: "figures" }, Object.entries(game.looks).map(figure));
  const close = make("button", { class: "action" }, "Close");
  const heading = make("form", { class: "row", method: "dialog" }, h2("How to play"), close);
  return [heading, paragraphs.slice(0, 2), figures, paragraphs.slice(2), note(VALUES)];
}
