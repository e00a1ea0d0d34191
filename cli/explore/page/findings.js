// Holds what the solver has found, and keeps running just those searches that the state calls for.
import { isSame, shared } from "./lines.js";
import { extendGame, gameOf, showsValues, textOf } from "./model.js";
import { Search, ask } from "./server.js";

export class Findings {
  values = {}; // These are the results of the position on the board, and of its moves.
  // This has the last `game` of the draft's rules that the server accepted, and any `error` in the latest.
  preview = {};
  #remark = null; // This has the game in play up to the solver's last move, and the words on where that move came from.
  #guess = null; // This is the game in play, up to a move of the solver's that is not proved best.
  #judged = new Map(); // This has the judgement of each reviewed move, by its path.
  #subject = null; // The findings above belong to these rules and this start.
  #previewed = null; // These are the rules that `preview` was last asked for.

  constructor(session, onChange, onError) {
    Object.assign(this, { session, onChange, onError });
    const search = (name, onFinding) => {
      const onFindings = (findings) => {
        findings.forEach(onFinding);
        this.update();
        onChange();
      };
      return new Search(name, onFindings, onError);
    };
    this.searches = {
      values: search("values", (finding) => {
        this.values = { ...this.values, ...finding, outcomes: { ...this.values.outcomes, ...finding.outcomes } };
      }),
      review: search("review", (move) => this.#judged.set(move.path.join(), move)),
      reply: search("reply", (answer) => this.#playReply(answer)),
      confirm: search("confirm", ({ isBest }) => isBest && (this.#guess = this.#remark = null)),
    };
  }

  // Returns the judgement of the path's last move, if it has been made.
  of(path) {
    return this.#judged.get(path.join());
  }

  // Returns the judgement of each move of the line, with undefined for those that are not made yet.
  along(line) {
    return line.map((_, index) => this.of(line.slice(0, index + 1)));
  }

  get isSolversTurn() {
    const { state, game } = this.session;
    return state.mode === "play" && ![null, state.side].includes(game.positions.at(-1).toMove);
  }

  get isGuessed() {
    const { state } = this.session;
    return state.mode === "play" && this.#guess !== null && isSame(this.#guess, state.played);
  }

  // A sentence on the solver's last move, if that is not proved best or is from a book.
  get remark() {
    return this.#remark && isSame(this.#remark.path, this.session.state.played) ? this.#remark.words : "";
  }

  // Starts and stops searches to suit the state.
  update() {
    const { state, game } = this.session;
    const { values, review, reply, confirm } = this.searches;
    const subject = JSON.stringify([state.rules, state.start]);
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#judged.clear();
      this.#guess = this.#remark = null;
    }
    const position = game.positions[state.at];
    const about = (line) => ({ ...state.rules, moves: textOf(state, line) });
    const isThinking = this.isSolversTurn && state.at === state.line.length;
    const wantsValues = showsValues(state) && position.toMove && state.mode !== "setup" && !isThinking;
    if (values.request(wantsValues && { ...state.rules, moves: position.text })) this.values = {};
    reply.request(this.isSolversTurn && { ...about(state.played), level: state.level });
    confirm.request(this.isGuessed && !this.isSolversTurn && about(state.played));
    const { line, since, until } = (state.mode === "review" && this.#unjudged(state)) || {};
    review.request(line && { ...about(line.slice(0, until)), since }, line && about(line));
    if (state.mode === "setup") this.#preview(state.draft?.rules ?? state.rules);
  }

  // Repeats the requests that failed while the server was down.
  askAgain() {
    this.#previewed = null;
    this.update();
  }

  // Returns a line, and the range of its moves to judge next. A side line comes first, as the user is waiting for it.
  #unjudged(state) {
    const game = gameOf(state);
    const range = (line, from) => {
      const open = this.along(line).flatMap((move, index) => (!move && index >= from ? index : []));
      return open.length && { line, since: open[0], until: open.at(-1) + 1 };
    };
    return range(state.line, shared(state.line, game)) || range(game, 0);
  }

  async #playReply({ move, isGuess, remark }) {
    const path = this.session.state.played;
    this.#guess = isGuess ? [...path, move] : null;
    this.#remark = { path: [...path, move], words: remark && ` The solver played ${move}${remark}.` };
    const isMade = await this.session.act((state) => extendGame(state, path, move), { isQuiet: true });
    if (!isMade) this.searches.reply.forget();
  }

  async #preview(rules) {
    const key = JSON.stringify(rules);
    if (key === this.#previewed) return;
    this.#previewed = key;
    const found = await ask("game", rules).then((game) => ({ game, error: null }), (error) => ({ error }));
    if (key !== this.#previewed) return;
    this.preview = { ...this.preview, ...found };
    this.onChange();
  }
}
