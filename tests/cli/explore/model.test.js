// The page's state, without a browser or a server. `test_model.py` runs this beside the page's modules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fieldsIn, hashOf, questionIn, stateOf } from "./address.js";
import { startsWith, branchOf } from "./lines.js";
import * as model from "./model.js";

const words = (text) => text.split(" ").filter((word) => word);
const texts = (lines) => lines.map((line) => line.join(" "));
const playing = (state, moves) => words(moves).reduce((now, move) => model.play(now, model.pathOf(now), move), state);
const reviewing = (moves) => model.begin({ ...model.BLANK, mode: "review" }, { rules: {}, start: "", line: words(moves) });

// In place of the server, for which every move here is legal.
function opened(hash) {
  const fields = fieldsIn(hash);
  const { moves, lines, ...rules } = questionIn(fields);
  return stateOf(fields, { rules, start: "", line: words(moves), lines: [...lines, moves].map(words) }, ["casual", "perfect"]);
}

test("a released link opens on the same position, and is written as it was", () => {
  for (const hash of ["moves=a+b+c&at=1", "layout=ring&moves=a+b&mode=review", "moves=a&mode=play&values=on&side=second&level=casual"]) {
    assert.equal(hashOf(opened(hash)), hash);
  }
  assert.deepEqual(model.pathOf(opened("moves=a+b+c&at=1")), ["a"]);
  assert.deepEqual(opened("moves=a+b&at=1&mode=review").reviewed, ["a", "b"]);
  assert.deepEqual(opened("moves=a&mode=constructor&at=__proto__&retry=9&review=x&level=1"), opened("moves=a"));
});

test("a punishing line leaves the game under review alone, even from its last move", () => {
  for (const line of ["a b x y", "a b c x"]) {
    const state = opened(hashOf(model.follow(reviewing("a b c"), words(line), 4)));
    assert.deepEqual(texts([state.reviewed, ...state.lines]), ["a b c", "a b c", line]);
    assert.ok(model.isOffGame(state) && !model.isOffGame(model.backToGame(state)));
    assert.deepEqual(model.enter(model.enter(state, "analyse"), "review").reviewed, words("a b c"));
  }
});

test("moves that are played into an empty review are its game", () => {
  assert.deepEqual(model.gameOf(playing(model.enter(model.BLANK, "review"), "a b")), ["a", "b"]);
});

test("a game that is still being entered grows under review, in either tab", () => {
  const reviewed = playing(model.enter(playing(model.BLANK, "a b"), "review"), "c");
  const state = model.enter(playing(model.enter(reviewed, "analyse"), "d"), "review");
  assert.deepEqual(texts([model.gameOf(state), ...state.lines]), ["a b c d", "a b c d"]);
  const corrected = model.promote(playing(model.step(state, 3), "x y"));
  assert.deepEqual(model.gameOf(corrected), words("a b c x y"));
});

test("the solver's line is a side line, and the user's game goes on beside it", () => {
  const shown = model.follow(playing(model.BLANK, "a b"), words("a b c d"), 3);
  assert.deepEqual(texts([model.enter(shown, "review").reviewed, ...shown.lines]), ["a b", "a b", "a b c d"]);
  assert.deepEqual(texts(playing(model.backToGame(shown), "c x").lines), ["a b c x", "a b c d"]);
});

test("a retry keeps its place while its answer's line is stepped through", () => {
  const state = model.follow(model.retry(reviewing("a b c"), 1), words("a b x y"), 3);
  assert.deepEqual([state.retry, model.step(state, 4).at, model.step(state, 0).at], [1, 4, 1]);
});

test("the game in play waits, with its side and level", () => {
  const game = playing({ ...model.enter(model.BLANK, "play", "first"), side: "second", level: "casual" }, "a b c");
  const away = opened(hashOf(playing(model.enter(game, "analyse"), "x y")));
  const back = model.enter(away, "play", "first");
  assert.deepEqual([back.side, back.level, back.line, back.at], ["second", "casual", words("a b c"), 3]);
  assert.deepEqual(texts(back.lines), ["a b c", "a b c x y"]);
});

test("looking back in a game neither cuts it nor moves in it", () => {
  const looking = model.step(playing(model.enter(model.BLANK, "play"), "a b c"), 1);
  assert.equal(playing(looking, "x"), looking);
  const answered = model.extendGame(looking, words("a b c"), "d");
  assert.deepEqual([answered.played, answered.at], [words("a b c d"), 1]);
  assert.equal(model.extendGame(answered, words("a b c"), "e"), answered);
});

test("a game that begins from a position gives the user the move", () => {
  assert.equal(model.enter(playing(model.BLANK, "a"), "play", "second").side, "second");
});

test("taking back makes a side line of the abandoned moves", () => {
  const state = model.takeBack(playing(model.enter(model.BLANK, "play"), "a b c d"), words("first second first second"));
  assert.deepEqual(texts(state.lines), ["a b", "a b c d"]);
  assert.deepEqual(texts(playing(state, "x y").lines), ["a b x y", "a b c d"]);
});

test("a side line is promoted, or deleted with its own side lines", () => {
  const state = opened("moves=a+x+y&at=2&lines=a+b+c,1+x+y,2+z,0+q");
  assert.deepEqual(texts(model.promote(state).lines), ["a x y", "a b c", "a x z", "q"]);
  assert.deepEqual(texts(model.deleteBranch(state).lines), ["a b c", "q"]);
  assert.deepEqual(texts(model.deleteBranch(model.visit(state, words("a x z"))).lines), ["a b c", "a x y", "q"]);
  assert.equal(branchOf(state.lines, ["a"]), null);
});

test("hidden values stay hidden in every tab, and showing them to study shows none in a game", () => {
  const hidden = model.toggleValues(model.BLANK);
  assert.ok(Object.keys(model.MODES).every((mode) => !model.showsValues(model.newGame(model.enter(hidden, mode)))));
  assert.ok(!model.showsValues(model.enter(model.toggleValues(hidden), "play")));
  assert.ok(!model.showsValues(model.retry(reviewing("a b"), 1)));
});

test("a set-up that changes nothing keeps the lines, and a new tile unmarks the last", () => {
  const state = playing(model.BLANK, "a b");
  assert.deepEqual(model.useDraft(state, { rules: {}, start: "here" }, "here").lines, state.lines);
  assert.deepEqual(model.useDraft(state, { rules: {}, start: "" }, "here").lines, state.lines);
  assert.deepEqual(model.useDraft(state, { rules: { gaps: "cross" }, start: "here" }, "here").lines, [[]]);
  assert.equal(model.toggleTile(model.markLast({ tiles: { a1: "P" } }, "a1"), "b1", "s").last, null);
});

test("whatever is done, the address gives the state back, and only a change that can be undone loses a move", () => {
  let seed = 1;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const pick = (list) => list[below(list.length)];
  const move = () => pick(["a", "b", "c"]);
  const keeping = [
    ...Array(4).fill((state) => playing(state, move())),
    (state) => model.step(state, below(6)),
    (state) => model.enter(state, pick(Object.keys(model.MODES)), pick(["first", "second"])),
    (state) => (state.mode === "play" ? model.takeBack(state, state.played.map((_, index) => (index % 2 ? "second" : "first"))) : state),
    (state) => (state.mode === "play" ? state : model.visit(state, pick(state.lines).slice(0, below(5)))),
    (state) => model.follow({ ...state, retry: null }, [...model.pathOf(state), move(), move()], state.at + 1),
    (state) => (state.mode === "review" && model.gameOf(state).length ? model.retry(state, below(model.gameOf(state).length)) : state),
    (state) => model.playFromHere(state, "second"),
    (state) => ({ ...state, draft: model.toggleTile(state.draft ?? { rules: { layout: "ring" }, tiles: {} }, pick(["a1", "b2"]), "P") }),
    (state) => (state.mode === "play" ? state : model.promote(state)),
    model.backToGame,
    model.toggleValues,
    model.reviewLine,
  ];
  const dropping = [(state) => (state.mode === "play" || state.retry !== null ? state : model.deleteBranch(state)), model.newGame];
  const has = (state, line) => state.lines.some((each) => startsWith(each, line));
  for (let [state, turn] = [model.BLANK, 0]; turn < 20_000; turn++) {
    const keeps = below(20) > 0;
    const next = pick(keeps ? keeping : dropping)(state);
    assert.ok([next.line, next.played, next.reviewed, ...(keeps ? state.lines : [])].every((line) => has(next, line)), hashOf(state));
    const reviewed = next.mode === "review" ? model.gameOf(next) : next.reviewed;
    assert.deepEqual(opened(hashOf(next)), { ...next, reviewed });
    state = next;
  }
});
