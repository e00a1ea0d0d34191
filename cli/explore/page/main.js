// Holds the page's state, which follows the address, and joins the parts.
import { readAddress, rulesIn, writeAddress } from "./address.js";
import { capital, fill, make } from "./board.js";
import { moveList, treeOf } from "./moves.js";
import { action, copyField, playPanel, stepButtons, verdict } from "./panels.js";
import { pasteForm, reviewOf, slipMark } from "./review.js";
import { rulesForm } from "./rules.js";
import { Inquiry, Stopped, ask } from "./server.js";
import { editor } from "./setup.js";
import { stage } from "./stage.js";

const MODES = { analyse: "Analyse", review: "Review", play: "Play", setup: "Set up" };
const byId = (id) => document.getElementById(id);

let choices, game, tree, at, tile, settings;
let reviewed = []; // the line under review, which side lines leave alone
let wasGuess = false;
let [isPressed, isOverdue] = [false, false]; // a square that was replaced in mid-click would lose the click
let latest = 0; // numbers the loads, so that a slow one can't undo a later one

const values = new Inquiry("values", () => (isPressed ? (isOverdue = true) : drawValues()), complain);
const review = new Inquiry("review", drawSide, complain);
const reply = new Inquiry("reply", hearReply, complain);
const paste = pasteForm((moves) => load({ ...game.rules, moves, mode: "review" }, { isFresh: true }));

const position = () => game.positions[at];
const textOf = (line) => [game.setup, ...line].join(" ").trim();
const showsValues = () => (settings.values ?? (settings.mode === "play" ? "off" : "on")) === "on";
const isSolversTurn = () => settings.mode === "play" && at === game.line.length && ![null, settings.side].includes(position().toMove);

function complain(error) {
  const again = error instanceof Stopped && action("Try again", start);
  fill(byId("trouble"), error instanceof Stopped ? error.message : `Refused: ${error.message}`, again && " ", again).hidden = false;
}

async function load(fields, { isNewStep = true, isFresh = false } = {}) {
  const ticket = ++latest;
  const view = await ask("game", { ...rulesIn(fields), moves: fields.moves ?? "" }).catch(complain);
  if (!view || ticket !== latest) return;
  byId("trouble").hidden = true;
  const isSameStart = JSON.stringify([view.rules, view.setup]) === JSON.stringify([game?.rules, game?.setup]);
  const mode = Object.hasOwn(MODES, fields.mode) ? fields.mode : "analyse";
  if (isFresh || !isSameStart || settings.mode !== mode) reviewed = view.line;
  const level = choices.levels.includes(fields.level) ? fields.level : choices.levels.at(-1);
  settings = { mode, level, side: fields.side === "second" ? "second" : "first", values: ["on", "off"].includes(fields.values) ? fields.values : undefined };
  [game, tree] = [view, treeOf(view)];
  if (isFresh) tree.clear();
  tree.add(game);
  goTo(/^\d+$/.test(fields.at) ? Math.min(Number(fields.at), game.line.length) : game.line.length, isNewStep);
}

function fieldsNow() {
  const { mode, side, level } = settings;
  const place = { moves: textOf(game.line), at: at < game.line.length ? at : null };
  return { ...game.rules, ...place, mode: mode === "analyse" ? null : mode, values: settings.values, ...(mode === "play" && { side, level }) };
}

const change = (fields, options) => load({ ...fieldsNow(), ...fields }, options);
const show = (line, index = line.length, options = {}) => change({ moves: textOf(line), at: index }, options);
const visit = (path) => show(settings.mode === "play" ? path : tree.extended(path), path.length);
const play = (move) => visit([...game.line.slice(0, at), move]);

function goTo(index, isNewStep = true) {
  at = index;
  const held = Object.entries(position().hands[position().toMove] ?? {}).filter(([, count]) => count).map(([kind]) => kind);
  if (!held.includes(tile)) tile = held[0] ?? null;
  writeAddress(fieldsNow(), isNewStep);
  const here = { ...game.rules, moves: position().text };
  values.follow(showsValues() && position().toMove && settings.mode !== "setup" && !isSolversTurn() && here);
  review.follow(settings.mode === "review" && reviewed.length && { ...game.rules, moves: textOf(reviewed) });
  reply.follow(isSolversTurn() && { ...here, level: settings.level });
  draw();
}

function hearReply() {
  const [answer] = reply.findings;
  if (!answer) return;
  wasGuess = answer.isGuess;
  show([...game.line, answer.move], game.line.length + 1, { isNewStep: false });
}

function takeBack() {
  const index = game.positions.slice(0, at).findLastIndex((each) => each.toMove === settings.side);
  if (index >= 0) show(game.line.slice(0, index));
}

function valuesNow() {
  if (!showsValues() || isSolversTurn()) return null;
  return Object.assign({}, ...values.findings, { outcomes: Object.assign({}, ...values.findings.map((finding) => finding.outcomes)) });
}

// Redrawing replaces elements, so the focus goes to the new one of the same name, or else to the board.
function redraw(id, ...children) {
  const [section, name] = [byId(id), document.activeElement.dataset.focus];
  const hadFocus = section.contains(document.activeElement) && name;
  fill(section, children);
  if (!hadFocus) return;
  const same = [...section.querySelectorAll(":is(button, select):enabled")].find((each) => each.dataset.focus === name);
  (same ?? section.querySelector("button.square"))?.focus({ preventScroll: true });
}

function chooseTile(kind) {
  tile = kind;
  drawValues();
}

function drawValues() {
  const known = valuesNow();
  const onLine = (count) => show([...game.line.slice(0, at), ...known.line], at + count);
  redraw("stage", stage({ game, position: position(), tile, values: known, isLocked: isSolversTurn(), onTile: chooseTile, onMove: play }));
  redraw("verdict", verdict({ position: position(), values: known, busy: values.busy, onToggle: toggleValues, onLine }));
}

const toggleValues = () => change({ values: showsValues() ? "off" : "on" }, { isNewStep: false });

function drawSide() {
  const judged = Object.fromEntries(review.findings.map((move) => [move.index, move]));
  const isReviewed = (path) => path.every((move, index) => move === reviewed[index]);
  const current = game.line.slice(0, at);
  if (settings.mode === "review") {
    const findings = byId("findings") ?? make("div", { id: "findings" });
    if (!paste.isConnected) fill(byId("panel"), paste, findings);
    const key = JSON.stringify([review.key, review.findings.length, isReviewed(current) && at]);
    if (findings.dataset.key !== key) fill(findings, reviewOf(reviewed, judged, isReviewed(current) ? at : null, show)).dataset.key = key;
  } else {
    const remark = isSolversTurn() ? "The solver is thinking…" : wasGuess ? "Its last move is not proved best: that takes too long." : "";
    redraw("panel", settings.mode === "play" && playPanel({ ...settings, levels: choices.levels, remark, onChange: change, onUndo: takeBack }));
  }
  const list = moveList(tree, current, (path) => isReviewed(path) && slipMark(judged[path.length - 1]), visit);
  const fresh = action("New game", () => change({ moves: "", at: null }, { isFresh: true }));
  redraw("moves", make("div", { class: "row" }, stepButtons(at, game.line.length, goTo), fresh), list, copyField("moves", position().text), copyField("diagram", position().diagram));
}

function draw() {
  const mode = ([name, words]) => action(words, () => change({ mode: name, values: null, ...(name === "play" && { moves: position().text, at: null }) }), { "aria-pressed": name === settings.mode });
  redraw("modes", Object.entries(MODES).map(mode));
  fill(byId("rules"), capital(game.name));
  if (settings.mode !== "setup") return drawValues(), drawSide();
  fill(byId("stage"), editor(game, position(), (moves) => load({ ...game.rules, moves })));
  fill(byId("panel"), rulesForm(game, choices, (rules) => load({ ...rules, mode: "setup" })));
  ["verdict", "moves"].forEach((id) => fill(byId(id)));
}

function press(event) {
  if (!game || settings.mode === "setup" || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  const target = { ArrowLeft: at - 1, ",": at - 1, ArrowRight: at + 1, ".": at + 1, Home: 0, End: game.line.length }[event.key];
  const [kind, count] = Object.entries(position().hands[position().toMove] ?? {})[Number(event.key) - 1] ?? [];
  if (game.positions[target]) goTo(target);
  else if (count) chooseTile(kind);
  else if (event.key === "v") toggleValues();
  else return;
  event.preventDefault();
}

// An address that is refused leaves its reason on show, above the usual board.
async function start() {
  choices ??= await ask("choices").catch(complain);
  if (!choices) return;
  await load(readAddress(), { isNewStep: false });
  if (game) return;
  await load({});
  byId("trouble").hidden = false;
}

function release() {
  isPressed = false;
  if (isOverdue && settings.mode !== "setup") setTimeout(drawValues);
  isOverdue = false;
}

addEventListener("pointerdown", () => (isPressed = true));
["pointerup", "pointercancel"].forEach((name) => addEventListener(name, release));
addEventListener("keydown", press);
addEventListener("popstate", start);
start();
