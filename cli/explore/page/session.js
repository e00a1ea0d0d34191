// Holds the state. It makes one change at a time, has the server read the result, and keeps the browser's history.
import { fieldsIn, hashOf, questionIn, stateOf } from "./address.js";
import { isSame } from "./lines.js";
import { revisit, textOf } from "./model.js";
import { ask } from "./server.js";

const MOST_UNDOS = 20;

// The server's view of a game, as the model takes one.
export const readIn = (view) => ({ rules: view.rules, start: view.setup, line: view.line, lines: view.lines.map((line) => line.map((each) => each.move)) });

export class Session {
  state = null;
  choices = null; // what the server offers
  game = null; // its view of the rules, and of the state's lines
  // Kept with each entry of the history. An era lasts until moves are dropped, and `undos` are the addresses before that.
  entry = { era: 0, undos: [] };
  #queue = Promise.resolve();
  #asked = null;

  constructor(onChange, onError) {
    Object.assign(this, { onChange, onError });
  }

  // `change` takes the state and returns the next. `undo` names it, if it should be offered to be undone: words, or a
  // function of both states that may give them. Stepping and the solver's moves add nothing to the history.
  act(change, { undo, isQuiet } = {}) {
    return this.#inTurn(async () => {
      const [was, next] = [this.state, await change(this.state)];
      if (hashOf(next) === hashOf(was)) return false;
      const words = typeof undo === "function" ? undo(was, next) : undo;
      const isNews = !isQuiet && (next.mode !== was.mode || !isSame(next.line, was.line));
      return this.#settle(next, words ? this.#after(words) : this.entry, Boolean(words) || isNews);
    });
  }

  undo() {
    return this.#inTurn(async () => {
      const [last, ...undos] = this.entry.undos;
      return last && this.#settle(await this.#read(last.hash), { era: Math.random(), undos }, true);
    });
  }

  // Takes the address: on loading, after Back or Forward, or when one is typed. `hash` is to take in place of it.
  open(hash = location.hash) {
    const entry = history.state; // read now, since a change that is under way will write over it
    return this.#inTurn(async () => {
      this.choices ??= await ask("choices");
      const found = await this.#read(hash);
      const isSameEra = this.state && entry?.era === this.entry.era;
      const fresh = this.state ? this.#after("opening that link") : { era: Math.random(), undos: [] };
      return this.#settle(isSameEra ? revisit(this.state, found) : found, entry ?? fresh, false);
    });
  }

  // Resolves to whether it changed anything.
  #inTurn(work) {
    return (this.#queue = this.#queue.then(work).catch((error) => void this.onError(error)));
  }

  #after(words) {
    return { era: Math.random(), undos: [{ words, hash: this.#hashOf(this.state) }, ...this.entry.undos].slice(0, MOST_UNDOS) };
  }

  // The bare address is the game that the server was started with, so the usual one may have to be named.
  #hashOf(state) {
    return hashOf(state) || (Object.keys(this.choices.home).length ? `game=${this.choices.usual.game}` : "");
  }

  async #read(hash) {
    const fields = Object.keys(fieldsIn(hash)).length ? fieldsIn(hash) : this.choices.home;
    return stateOf(fields, readIn(await ask("game", questionIn(fields))), this.choices.levels);
  }

  async #settle(state, entry, isNewEntry) {
    const question = { ...state.rules, moves: textOf(state, state.line), lines: state.lines.map((line) => line.join(" ")) };
    if (JSON.stringify(question) !== this.#asked) [this.game, this.#asked] = [await ask("game", question), JSON.stringify(question)];
    Object.assign(this, { state, entry });
    const hash = this.#hashOf(state);
    history[isNewEntry ? "pushState" : "replaceState"](entry, "", hash ? `#${hash}` : location.pathname);
    this.onChange();
    return true;
  }
}
