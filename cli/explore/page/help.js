// How to play: the rules in brief, and a picture of what each tile does.
import { capital, make, piece } from "./board.js";

const SIDE = 5; // of each picture, which has the tile in its middle
const ALLOWS = {
  pusher: (x, y) => x > 1 || y > 1,
  straight: (x, y) => !x || !y,
  diagonal: (x, y) => x === y,
  puller: (x, y) => x <= 1 && y <= 1,
};

export function help(game) {
  const figure = ([kind, { rule }]) => {
    const square = (_, index) => {
      const [x, y] = [index % SIDE, Math.floor(index / SIDE)].map((each) => Math.abs(each - (SIDE - 1) / 2));
      return make("span", { class: (x || y) && ALLOWS[kind](x, y) ? "allowed" : null }, !x && !y && piece(game.looks, ["first", kind]));
    };
    const picture = make("div", { class: "reach", "aria-hidden": true }, Array.from({ length: SIDE * SIDE }, square));
    return make("figure", {}, picture, make("figcaption", {}, make("b", {}, capital(kind)), `: the opponent places ${rule}.`));
  };
  const [aim, ...rest] = game.brief.map((words) => make("p", {}, words));
  const values = "Under Analyse, each square says who wins with perfect play if you place there, and a star marks the best.";
  const close = make("form", { class: "row", method: "dialog" }, make("h2", {}, "How to play"), make("button", { class: "action" }, "Close"));
  return [close, aim, rest[0], game.hasTiles && make("div", { class: "figures" }, Object.entries(game.looks).map(figure)), rest.slice(1), make("p", { class: "note" }, values)];
}
