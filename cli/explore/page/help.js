// Draws "How to play": the rules in brief, and a picture of what each tile does.
import { capital, make, piece } from "./board.js";
import { b, h2, note, p } from "./controls.js";

const VALUES =
  "Under Analyse, each square says who wins with perfect play if you place there, and a star marks the best.";

export function help(game) {
  const figure = ([kind, { rule, picture: marks }]) => {
    const tile = piece(game.looks, ["first", kind]);
    const rows = marks.split("/");
    const square = (mark) => make("span", { class: mark === "x" && "allowed" }, mark === "o" && tile);
    const frame = { class: "reach", "aria-hidden": true, style: { "--side": rows.length } };
    const picture = make("div", frame, [...rows.join("")].map(square));
    return make("figure", {}, picture, make("figcaption", {}, b(capital(kind)), `: the opponent places ${rule}.`));
  };
  const paragraphs = game.brief.map((words) => p(words));
  const figures = game.hasTiles && make("div", { class: "figures" }, Object.entries(game.looks).map(figure));
  const close = make("button", { class: "action" }, "Close");
  const heading = make("form", { class: "row", method: "dialog" }, h2("How to play"), close);
  return [heading, paragraphs.slice(0, 2), figures, paragraphs.slice(2), note(VALUES)];
}
