// Joins the parts: draws the state and the findings, and turns keys into changes.
import { capital } from "./board.js";
import { action, card, row } from "./controls.js";
import { Findings } from "./findings.js";
import { help } from "./help.js";
import { MODES, enter, gameOf, playFromHere, showsValues, step, toggleValues } from "./model.js";
import { movesPanel } from "./moves.js";
import { playPanel } from "./play.js";
import { redraw } from "./redraw.js";
import { retryPanel } from "./retry.js";
import { pasteForm, reviewPanel, triedPanel } from "./review.js";
import { rulesPanel } from "./rules.js";
import { Stopped, untilItIsBack } from "./server.js";
import { Session } from "./session.js";
import { editor } from "./setup.js";
import { stage } from "./stage.js";
import { verdictPanel } from "./verdict.js";

const byId = (id) => document.getElementById(id);
const session = new Session(onChange, complain);
const findings = new Findings(session, draw, complain);

// What is too slight for the state. `typed` lasts as long as the page, and `passing` until the state changes.
const typed = {};
let passing = {};
let drawn = {}; // the state that was drawn last
let isAway = false;

const PANELS = {
  analyse: (page) => [verdictPanel(page), movesPanel(page), page.position.toMove && row(action("Play from here", () => page.act((now) => playFromHere(now, page.position.toMove))))],
  review: (page) => (page.state.retry !== null ? retryPanel(page) : [triedPanel(page), reviewPanel(page), verdictPanel(page), movesPanel(page), gameOf(page.state).length && card("paste", pasteForm(page))]),
  play: (page) => (page.position.toMove ? [playPanel, verdictPanel, movesPanel] : [verdictPanel, playPanel, movesPanel]).map((panel) => panel(page)),
  setup: rulesPanel,
};

// All that a view may read and do.
function pageNow() {
  const { state, game, choices } = session;
  const position = game.positions[state.at];
  const held = Object.entries(position.hands[position.toMove] ?? {}).filter(([, count]) => count).map(([kind]) => kind);
  const isAtEnd = state.at === state.line.length;
  const pass = (changes) => ((passing = { ...passing, ...changes }), draw());
  return {
    ...{ state, game, choices, position, findings, typed, passing, pass },
    tile: held.includes(typed.tile) ? typed.tile : (held[0] ?? null),
    values: showsValues(state) && !(findings.isSolversTurn && isAtEnd) ? findings.values : null,
    isLocked: state.mode === "play" ? !isAtEnd || findings.isSolversTurn : state.retry !== null && state.at > state.retry,
    chooseTile: (kind) => ((typed.tile = kind), pass({ pointed: null })),
    act: (change, options) => session.act(change, options),
  };
}

function onChange() {
  passing = {};
  byId("trouble").hidden = !isAway;
  findings.follow();
  draw();
}

function draw() {
  const page = pageNow();
  const { state, game, position, act } = page;
  const tab = ([mode, words]) => action(words, () => act((now) => enter(now, mode, position.toMove)), { "aria-pressed": mode === state.mode });
  const [last] = session.entry.undos;
  const hadTried = byId("tried");
  document.title = `${game.name} · analysis board`;
  redraw(byId("name"), game.name);
  redraw(byId("undo"), last && action(`Undo ${last.words}`, () => session.undo(), { "data-focus": "Undo" }));
  redraw(byId("modes"), Object.entries(MODES).map(tab));
  redraw(byId("stage"), state.mode === "setup" ? editor(page) : stage(page));
  redraw(byId("side"), PANELS[state.mode](page));
  redraw(byId("help"), help(game, page.choices.reaches));
  const isNewSubject = ["mode", "retry"].some((name) => state[name] !== drawn[name]) || String(state.reviewed) !== String(drawn.reviewed);
  if (isNewSubject || (byId("tried") && (!hadTried || state.lines !== drawn.lines))) byId("side").scrollTop = 0;
  drawn = state;
}

async function complain(error) {
  const isStopped = error instanceof Stopped;
  const dismiss = !isStopped && action("Dismiss", () => (byId("trouble").hidden = true));
  redraw(byId("trouble"), isStopped ? error.message : capital(`${error.message} `), dismiss);
  byId("trouble").hidden = false;
  if (!isStopped || isAway) return;
  isAway = true;
  await untilItIsBack();
  [isAway, byId("trouble").hidden] = [false, true];
  session.state ? findings.again() : start();
}

function press(event) {
  if (!session.state || session.state.mode === "setup" || byId("help").open) return;
  if (event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  const { position, chooseTile, act } = pageNow();
  const by = { ArrowLeft: -1, ",": -1, ArrowRight: 1, ".": 1, Home: -Infinity, End: Infinity }[event.key];
  const [kind, count] = Object.entries(position.hands[position.toMove] ?? {})[Number(event.key) - 1] ?? [];
  if (by) act((now) => step(now, now.at + by));
  else if (count) chooseTile(kind);
  else if (event.key === "v" && session.state.retry === null) act(toggleValues);
  else return;
  event.preventDefault();
}

// An address that is refused leaves its reason on show, above the usual board.
async function start() {
  if ((await session.open()) || session.state || isAway) return;
  await session.open("");
  byId("trouble").hidden = false;
}

byId("ask-help").onclick = () => byId("help").showModal();
addEventListener("keydown", press);
addEventListener("popstate", start);
start();
