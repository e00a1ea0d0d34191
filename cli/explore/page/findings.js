// What the solver has found about the state. It keeps those searches running that the state calls for, and no others.
import { isSame, shared } from "./lines.js";
import { extendGame, gameOf, showsValues, textOf } from "./model.js";
import { Inquiry, ask } from "./server.js";

export class Findings {
  values = {}; // of the position on the board
  guess = null; // the game in play, up to a move of the solver's that is not proved best
  preview = {}; // of the draft's rules: the last `game` that the server could read, and the `error` in these
  #judged = new Map();
  #subject = null;
  #drafted = null;

  constructor(session, onChange, onError) {
    Object.assign(this, { session, onChange, onError });
    const inquiry = (name, hear) => new Inquiry(name, (findings) => (findings.forEach(hear), this.follow(), onChange()), onError);
    this.inquiries = {
      values: inquiry("values", (finding) => (this.values = { ...this.values, ...finding, outcomes: { ...this.values.outcomes, ...finding.outcomes } })),
      review: inquiry("review", (move) => this.#judged.set(move.path.join(), move)),
      reply: inquiry("reply", (answer) => this.#hearReply(answer)),
      confirm: inquiry("confirm", ({ isBest }) => isBest && (this.guess = null)),
    };
  }

  // The judgement of a line's last move, if it has been made.
  of(path) {
    return this.#judged.get(path.join());
  }

  get isSolversTurn() {
    const { state, game } = this.session;
    return state.mode === "play" && ![null, state.side].includes(game.positions.at(-1).toMove);
  }

  get isGuessed() {
    const { state } = this.session;
    return state.mode === "play" && this.guess !== null && isSame(this.guess, state.played);
  }

  follow() {
    const [{ state, game }, { values, review, reply, confirm }] = [this.session, this.inquiries];
    const subject = JSON.stringify([state.rules, state.start]);
    if (subject !== this.#subject) [this.#subject, this.#judged, this.guess] = [subject, new Map(), null];
    const [position, about] = [game.positions[state.at], (line) => ({ ...state.rules, moves: textOf(state, line) })];
    const isThinking = this.isSolversTurn && state.at === state.line.length;
    const wantsValues = showsValues(state) && position.toMove && state.mode !== "setup" && !isThinking;
    if (values.follow(wantsValues && { ...state.rules, moves: position.text })) this.values = {};
    reply.follow(this.isSolversTurn && { ...about(state.played), level: state.level });
    confirm.follow(this.isGuessed && !this.isSolversTurn && about(state.played));
    const [line, since, until] = (state.mode === "review" && this.#unjudged(state)) || [];
    review.follow(line && { ...about(line.slice(0, until)), since }, line && about(line));
    if (state.mode === "setup") this.#preview(state.draft?.rules ?? state.rules);
  }

  // The moves off the game come first, since the user is waiting for them.
  #unjudged(state) {
    const game = gameOf(state);
    const span = (line, from) => {
      const open = [...line.keys()].filter((index) => index >= from && !this.of(line.slice(0, index + 1)));
      return open.length && [line, open[0], open.at(-1) + 1];
    };
    return span(state.line, shared(state.line, game)) || span(game, 0);
  }

  #hearReply({ move, isGuess }) {
    const path = this.session.state.played;
    this.guess = isGuess ? [...path, move] : null;
    this.session.act((state) => extendGame(state, path, move), { isQuiet: true }).then((isMade) => isMade || this.inquiries.reply.forget());
  }

  async #preview(rules) {
    const key = JSON.stringify(rules);
    if (key === this.#drafted) return;
    this.#drafted = key;
    const found = await ask("game", rules).then((game) => ({ game, error: null }), (error) => ({ error }));
    if (key !== this.#drafted) return;
    this.preview = { ...this.preview, ...found };
    this.onChange();
  }

  // After the server has been away.
  again() {
    this.#drafted = null;
    this.follow();
  }
}
