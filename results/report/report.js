// Draws the gallery and the heat maps from the data that maps.py describes.
import { capital, extent, fill, grid, icon, make, marks, moveName, plainSquare, shade, steerByArrows } from "./board.js";

const { boards, outcomes, looks, orders, opensOn } = JSON.parse(document.getElementById("data").textContent);

const NO_REPLIES = "This run has no replies. A solve or an atlas of depth 2 has them.";

const UNSTORED_REPLIES = "A proof stores a reply only if it split that move into several tasks, as one of depth 2 always does.";

const ORDERS = { number: "by number", komi: "least komi", pie: "fairest under the pie rule", best: "most best first moves" };

const byId = (id) => document.getElementById(id);
const outcomeOf = (code) => (code === " " ? null : outcomes[code.charCodeAt(0) - 65]);
const movesOf = (board) => board.tiles.flatMap((tile) => board.cells.map((cell) => moveName(tile, cell)));
const outcomeAfter = (board, move) => outcomeOf(board.after[move].outcome);
const note = (...words) => make("p", { class: "note" }, words);
const titleOf = (number) => `Board ${number}${boards[number - 1].name ? ` (${boards[number - 1].name})` : ""}`;

function caption(board, tile) {
  if (!tile) return null;
  const look = looks[board.looks][tile];
  return make("figcaption", {}, icon(look.icon), make("b", {}, capital(tile)), make("small", {}, `next: ${look.rule}`));
}

function figure(board, ...children) {
  return make("figure", { style: { "--columns": extent(board, 0) } }, ...children);
}

// Draws one board for each kind of tile. If `choose` is given, each square is a button that calls it with the move.
function heatMaps(board, step, placed, choose) {
  const legal = [...step.map].map(outcomeOf).filter((outcome) => outcome);
  // A move is best if it is proved to keep the margin, and it gets a star only if at most half of the moves are best.
  const best = legal.filter((outcome) => outcome.exact && outcome === outcomeOf(step.outcome));
  const starred = 2 * best.length <= legal.length ? best[0] : null;
  const figures = board.tiles.map((tile, index) => {
    const squares = grid(board, (square, cell) => {
      const outcome = outcomeOf(step.map[index * board.cells.length + square]);
      if (!outcome) return plainSquare(looks[board.looks], cell, placed[square]);
      const move = moveName(tile, cell);
      const isBest = outcome === starred;
      const words = `${move}: ${outcome.words}${isBest ? " (best)" : ""}`;
      const attributes = { class: `square ${shade(outcome)}${isBest ? " best" : ""}`, "data-move": move, "aria-label": words, title: words };
      if (!choose) return make("div", { ...attributes, role: "img" }, marks(outcome));
      return make("button", { ...attributes, onclick: () => choose(move) }, marks(outcome));
    });
    if (choose) steerByArrows(squares);
    return figure(board, caption(board, tile), squares);
  });
  return make("div", { class: "maps" }, figures);
}

function legend(board) {
  const maps = [board.start, ...Object.values(board.after)].map((step) => step.map ?? "");
  const used = [...new Set(maps.join(""))].map(outcomeOf).filter((outcome) => outcome);
  used.sort((a, b) => (b.order ?? -99) - (a.order ?? -99));
  const item = (outcome) => make("li", {}, make("i", { class: shade(outcome) }), outcome.words.replace(/^the /, ""));
  return make("ul", { class: "legend" }, used.map(item), make("li", {}, "★ best"));
}

function replies(board, move) {
  const step = board.after[move];
  const heading = make("h2", {}, `After ${move}: ${outcomeAfter(board, move).words}`);
  if (!step.toMove) return [heading, note("That move ends the game.")];
  if (!step.map) return [heading, note(NO_REPLIES)];
  const index = movesOf(board).indexOf(move);
  const squares = board.cells.length;
  const placed = { ...board.placed, [index % squares]: [board.start.toMove, board.tiles[Math.floor(index / squares)]] };
  const words = step.passed
    ? `The ${step.passed} player has no legal square and passes. Every next move by the ${step.toMove} player:`
    : `Every reply by the ${step.toMove} player:`;
  return [heading, note(words), heatMaps(board, step, placed)];
}

function ranking(board, choose) {
  const hasReplies = board.ranking.some((row) => row.tally);
  const isProof = board.ranking.some((row) => row.noReply);
  const namesReplies = board.ranking.some((row) => row.reply);
  const answer = (move, reply) => [reply, outcomeAfter(board, move).winner === board.after[move].toMove && make("small", {}, " wins")];
  const shares = ([total, win, draw, lose], replier) => {
    const other = replier === "first" ? "second" : "first";
    const parts = [[win, replier, "win"], [draw, "draw", "draw"], [lose, other, "lose"], [total - win - draw - lose, "unknown", "not known"]];
    const present = parts.filter(([count]) => count);
    const bar = present.map(([count, kind]) => make("i", { class: `${kind} by2`, style: { "flex-grow": count } }));
    return [make("div", { class: "shares" }, bar), make("small", {}, present.map(([count, , verb]) => `${count} ${verb}`).join(", "))];
  };
  const row = ({ move, copies, tally, reply, noReply, nodes, time }) => {
    const twins = copies > 1 && make("small", {}, ` and ${copies - 1} like it`);
    return make(
      "tr",
      {},
      make("td", {}, choose ? make("button", { class: "link", onclick: () => choose(move) }, move) : move, twins),
      make("td", {}, outcomeAfter(board, move).words),
      hasReplies && make("td", { class: "bar" }, tally && shares(tally, board.after[move].toMove)),
      namesReplies && make("td", { class: "reply", "data-name": "reply" }, reply ? answer(move, reply) : make("small", {}, noReply)),
      Object.entries({ nodes, time }).map(([name, figure]) => make("td", { class: "number", "data-name": name }, figure)),
    );
  };
  const names = ["move", "result", hasReplies && "replies, for the player who makes them", namesReplies && "the proof's reply"].filter((name) => name);
  const head = make("thead", {}, make("tr", {}, names.map((name) => make("th", {}, name)), ["nodes", "time"].map((name) => make("th", { class: "number" }, name))));
  const lacksReplies = isProof && board.ranking.some((row) => !row.reply);
  const table = make("table", { id: "ranking", class: "sizes" }, head, make("tbody", {}, board.ranking.map(row)));
  return make("section", {}, make("h2", {}, `The ${board.start.toMove} player's moves, best first`), make("div", { class: "frame" }, table), lacksReplies && note(UNSTORED_REPLIES));
}

// Scrolls just far enough to show the whole panel, or on a short screen its top.
function reveal(panel) {
  panel.scrollIntoView({ block: panel.offsetHeight > innerHeight ? "start" : "nearest" });
}

// All the boards that are opened share one entry in the history, so that Back always returns to the gallery.
const openAddress = (hash) => history[history.state?.isFromGallery ? "replaceState" : "pushState"]({ isFromGallery: true }, "", hash);
const backToGallery = () => document.querySelector('.card[aria-pressed="true"]')?.focus();

function boardHeading(number) {
  const board = boards[number - 1];
  const title = make("h2", { id: "chosen", tabindex: -1 }, `${titleOf(number)}: ${outcomeOf(board.start.outcome).words}`);
  return make("section", {}, title, note(board.rules, " · ", make("button", { class: "link", onclick: backToGallery }, "back to the boards")), board.fairness && make("p", { id: "fairness" }, board.fairness));
}

function showBoard(number, wanted) {
  const board = boards[number - 1];
  const show = (...parts) => fill(byId("board"), boards.length > 1 && boardHeading(number), parts);
  document.querySelectorAll(".card").forEach((card) => card.setAttribute("aria-pressed", card.dataset.board === String(number)));
  if (!board.start.map) {
    const why = board.start.toMove ? "This run has no results for moves. A run of depth 1 has them." : "The game is over.";
    const picture = figure(board, grid(board, (square, cell) => plainSquare(looks[board.looks], cell, board.placed[square])));
    return show(make("section", {}, note(why), make("div", { class: "maps" }, picture)));
  }
  const hasReplies = Object.values(board.after).some((step) => step.map);
  const panel = make("section", { id: "replies", "aria-live": "polite" });
  const select = (move) => {
    fill(panel, replies(board, move));
    maps.querySelectorAll("button").forEach((button) => button.setAttribute("aria-pressed", button.dataset.move === move));
  };
  const choose = (move) => {
    byId("bad-address").hidden = true;
    select(move);
    reveal(panel);
    history.replaceState(history.state, "", `#${number}/${move}`); // The address can then be shared.
  };
  const maps = heatMaps(board, board.start, board.placed, hasReplies && choose);
  const name = board.isStart ? "Every first move" : `Every move by the ${board.start.toMove} player`;
  const more = hasReplies ? "Choose one to see the replies." : NO_REPLIES;
  const about = note(`Each square shows what the run proves about the result of that move, with perfect play after it. ${more}`);
  const first = make("section", { id: "first-moves" }, make("h2", {}, name), about, maps);
  const pair = make("div", { class: board.tiles.length > 1 ? "stacked" : "abreast" }, first, (hasReplies || wanted) && panel);
  show(pair, legend(board), board.ranking.length && ranking(board, hasReplies && choose));
  select(wanted ?? board.ranking[0]?.move ?? Object.keys(board.after)[0]);
}

function showGallery() {
  const span = Math.max(...boards.flatMap((board) => [extent(board, 0), extent(board, 1)]));
  const card = (board, index) => {
    const outcome = outcomeOf(board.start.outcome);
    const [columns, rows] = [extent(board, 0), extent(board, 1)];
    const outline = board.cells.map(([x, y]) => `M${x} ${rows - 1 - y}h.9v.9h-.9z`).join("");
    const open = () => {
      if (!history.state?.isFromGallery) history.replaceState(null, "", "#boards");
      openAddress(`#${index + 1}`);
      followAddress();
      byId("chosen").focus({ preventScroll: true });
    };
    const picture = make("svg", { viewBox: `${(columns - span) / 2} 0 ${span} ${rows}`, class: shade(outcome), "aria-hidden": true }, make("path", { d: outline }));
    // A zero-width space lets a long setting break after its equals sign.
    const name = make("small", {}, titleOf(index + 1), board.label && `: ${board.label.replaceAll(/,(?! )/g, " ").replaceAll("=", "=\u200b")}`);
    return make("button", { class: "card", "data-board": index + 1, onclick: open }, picture, make("b", {}, capital(outcome.words.replace(/^the /, ""))), name);
  };
  const cards = boards.map(card);
  const shown = make("div", { class: "cards" }, cards);
  const onchange = (event) => fill(shown, orders[event.target.value]?.map((index) => cards[index]) ?? cards);
  const options = ["number", ...Object.keys(orders)].map((value) => make("option", { value }, ORDERS[value]));
  const sort = options.length > 1 && make("label", {}, " Sort: ", make("select", { id: "sort", onchange }, options));
  fill(byId("gallery"), note("Choose a board to open it.", sort), shown);
}

// Shows what the address names: #boards, #BOARD or #BOARD/MOVE. Any other ending gets a notice that it is wrong.
function followAddress() {
  const isGallery = location.hash === "#boards";
  if (isGallery && byId("board").hasChildNodes()) return backToGallery(); // The last board stays open below it.
  const address = isGallery ? "" : location.hash.slice(1).replaceAll("%40", "@").replaceAll("%20", "") || opensOn;
  const [named, move] = address.toLowerCase().split("/");
  const isBoard = /^[1-9]\d*$/.test(named) && named <= boards.length;
  const number = isBoard ? Number(named) : 1;
  const isMove = isBoard && Object.hasOwn(boards[number - 1].after, move);
  const fault = address && !isBoard ? `board ${named.slice(0, 40)}` : move && !isMove ? `move ${move.slice(0, 40)}` : null;
  fill(byId("bad-address"), fault && `This run has no ${fault}, which the address asks for.`).hidden = !fault;
  showBoard(number, isMove ? move : null);
  if (isBoard && boards.length > 1) byId("board").scrollIntoView();
  if (isMove) reveal(byId("replies"));
}

if (boards.length > 1) {
  history.scrollRestoration = "manual"; // Back must scroll to the card of the last board.
  showGallery();
}
followAddress();
addEventListener("hashchange", followAddress);
