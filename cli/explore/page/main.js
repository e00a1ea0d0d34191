// Starts the page, draws its state and the solver's findings, and handles the keyboard.
import { capital } from "./board.js";
import { action, row } from "./controls.js";
import { Findings } from "./findings.js";
import { help } from "./help.js";
import { MODES, playFromHere, showsValues, stepBy, toggleValues } from "./model.js";
import { movesPanel } from "./moves.js";
import { playPanel } from "./play.js";
import { redraw } from "./redraw.js";
import { retryPanel } from "./retry.js";
import { pastePanel, reviewPanel, triedPanel } from "./review.js";
import { rulesPanel } from "./rules.js";
import { ServerDown, untilServerIsBack } from "./server.js";
import { Session } from "./session.js";
import { editor, openTab } from "./setup.js";
import { stage } from "./stage.js";
import { verdictPanel } from "./verdict.js";

const STEP_KEYS = { ArrowLeft: -1, ",": -1, ArrowRight: 1, ".": 1, Home: -Infinity, End: Infinity };

const byId = (id) => document.getElementById(id);
const session = new Session(onChange, showError);
const findings = new Findings(session, draw, showError);

// Two kinds of detail are kept outside the state, and so out of the address.
const inputs = {}; // The chosen tile and what is typed in forms last until the page is closed.
let transient = {}; // Things such as the square under the pointer last until the state changes.
let drawn = {}; // This is the state that was drawn last.
let isServerDown = false;

function panelsFor({ state, position: { toMove } }) {
  const playButton = (page) => toMove && row(action("Play from here", page.handler(playFromHere, toMove)));
  return {
    analyse: [verdictPanel, movesPanel, playButton],
    review: state.retry === null ? [triedPanel, reviewPanel, verdictPanel, movesPanel, pastePanel] : [retryPanel],
    play: toMove ? [playPanel, verdictPanel, movesPanel] : [verdictPanel, playPanel, movesPanel],
    setup: [rulesPanel],
  }[state.mode];
}

// Returns the `page` that each view takes: all that it may read, and the functions by which it changes anything.
function currentPage() {
  const { state, game, choices } = session;
  const position = game.positions[state.at];
  const hand = position.hands[position.toMove] ?? {};
  const isAtEnd = state.at === state.line.length;
  const hasRetried = state.retry !== null && state.at > state.retry;
  const setTransient = (changes) => {
    transient = { ...transient, ...changes };
    draw();
  };
  const chooseTile = (kind) => {
    inputs.tile = kind;
    setTransient({ pointed: null });
  };
  return {
    ...{ state, game, choices, position, hand, findings, inputs, transient, setTransient, chooseTile },
    tile: [inputs.tile, ...Object.keys(hand)].find((kind) => hand[kind]) ?? null,
    values: showsValues(state) && !(findings.isSolversTurn && isAtEnd) ? findings.values : null,
    isLocked: state.mode === "play" ? !isAtEnd || findings.isSolversTurn : hasRetried, // A locked board takes no move.
    act: (change, options) => session.act(change, options),
    // This makes the handler of a click that changes the state.
    handler: (change, ...args) => () => session.act((now) => change(now, ...args)),
  };
}

function onChange() {
  transient = {};
  byId("trouble").hidden = !isServerDown;
  findings.update();
  draw();
}

function draw() {
  const page = currentPage();
  const { state, game } = page;
  const tab = (mode) => action(MODES[mode], () => openTab(page, mode), { "aria-pressed": mode === state.mode });
  const [undo] = session.entry.undos;
  const hadTried = byId("tried");
  document.title = `${game.name} · analysis board`;
  redraw(byId("name"), game.name);
  redraw(byId("undo"), undo && action(`Undo ${undo.words}`, () => session.undo(), { "data-focus": "Undo" }));
  redraw(byId("modes"), Object.keys(MODES).map(tab));
  redraw(byId("stage"), state.mode === "setup" ? editor(page) : stage(page));
  redraw(byId("side"), panelsFor(page).map((panel) => panel(page)));
  const isNewSubject = ["mode", "retry", "reviewed"].some((name) => String(state[name]) !== String(drawn[name]));
  const isNewTry = byId("tried") && (!hadTried || state.lines !== drawn.lines);
  if (isNewSubject || isNewTry) byId("side").scrollTop = 0;
  drawn = state;
}

async function showError(error) {
  const notice = byId("trouble");
  const isDown = error instanceof ServerDown;
  redraw(notice, capital(`${error.message} `), !isDown && action("Dismiss", () => (notice.hidden = true)));
  notice.hidden = false;
  if (!isDown || isServerDown) return;
  isServerDown = true;
  await untilServerIsBack();
  isServerDown = false;
  notice.hidden = true;
  session.state ? findings.askAgain() : start();
}

function onKey(event) {
  if (!session.state || session.state.mode === "setup" || byId("help").open) return;
  const hasModifier = event.ctrlKey || event.altKey || event.metaKey;
  if (event.defaultPrevented || hasModifier || event.target.matches("input, textarea, select")) return;
  const { hand, chooseTile, act } = currentPage();
  const kind = Object.keys(hand)[Number(event.key) - 1];
  if (STEP_KEYS[event.key]) act((now) => stepBy(now, STEP_KEYS[event.key]));
  else if (hand[kind]) chooseTile(kind);
  else if (event.key === "v" && session.state.retry === null) act(toggleValues);
  else return;
  event.preventDefault();
}

// Opens the address. If the server refuses it, the page shows the reason above the default board.
async function start() {
  if ((await session.open()) || session.state || isServerDown) return;
  await session.open("");
  byId("trouble").hidden = false;
}

byId("ask-help").onclick = () => {
  if (!session.game) return;
  redraw(byId("help"), help(session.game));
  byId("help").showModal();
};
addEventListener("keydown", onKey);
addEventListener("popstate", start);
start();
