// Holds the state. It makes one change at a time, has the server read the result, and keeps the browser's history.
import { fieldsIn, hashOf, questionIn, stateOf } from "./address.js";
import { isSame } from "./lines.js";
import { revisit, textOf } from "./model.js";
import { ask, parse } from "./server.js";

const MOST_UNDOS = 20;

// Each entry of the browser's history stores one of these. Entries share a `generation` until a change drops moves.
// `undos` has the address before each such change, and words for the change, the latest first.
const newEntry = (undos) => ({ generation: Math.random(), undos });

export class Session {
  state = null;
  choices = null; // These are what the server offers in the forms.
  game = null; // This is the server's description of the rules, and of the state's lines.
  entry = newEntry([]);
  #queue = Promise.resolve();
  #asked = null; // This is the request that `game` answers.

  constructor(onChange, onError) {
    Object.assign(this, { onChange, onError });
  }

  // Applies `change`, a function from a state to the next. To offer an Undo button, `undo` gives words for the change,
  // or is a function of both states that may return them. A step, or a change that `isQuiet`, adds no history entry.
  act(change, { undo, isQuiet } = {}) {
    return this.#enqueue(async () => {
      const was = this.state;
      const next = await change(was);
      if (hashOf(next) === hashOf(was)) return false;
      const words = typeof undo === "function" ? undo(was, next) : undo;
      const isNotable = !isQuiet && (next.mode !== was.mode || !isSame(next.line, was.line));
      // Undoing a set-up shows the old game again. In the set-up's own tab, leaving would only use it once more.
      const before = was.mode === "setup" && next.mode !== "setup" ? { ...was, mode: "analyse" } : was;
      return this.#commit(next, words ? this.#undoable(words, before) : this.entry, Boolean(words) || isNotable);
    });
  }

  undo() {
    return this.#enqueue(async () => {
      const [last, ...undos] = this.entry.undos;
      return last && this.#commit(await this.#stateAt(last.hash), newEntry(undos), true);
    });
  }

  // Reads the state from an address: on loading, after Back or Forward, or when the user types one.
  open(hash = location.hash) {
    const entry = history.state; // It is read now, since a change that is under way will write over it.
    return this.#enqueue(async () => {
      this.choices ??= await ask("choices");
      const found = await this.#stateAt(hash);
      const isSameGeneration = this.state && entry?.generation === this.entry.generation;
      const fresh = this.state ? this.#undoable("opening that link") : newEntry([]);
      return this.#commit(isSameGeneration ? revisit(this.state, found) : found, entry ?? fresh, false);
    });
  }

  // Runs the work after all earlier work. The promise resolves to whether it changed the state.
  #enqueue(work) {
    return (this.#queue = this.#queue.then(work).catch((error) => void this.onError(error)));
  }

  #undoable(words, state = this.state) {
    return newEntry([{ words, hash: this.#hashOf(state) }, ...this.entry.undos].slice(0, MOST_UNDOS));
  }

  // The bare address opens the position that the server was started with, so the default game may need naming.
  #hashOf(state) {
    return hashOf(state) || (Object.keys(this.choices.home).length ? `game=${this.choices.usual.game}` : "");
  }

  async #stateAt(hash) {
    const fields = Object.keys(fieldsIn(hash)).length ? fieldsIn(hash) : this.choices.home;
    return stateOf(fields, await parse(questionIn(fields)), this.choices.levels);
  }

  async #commit(state, entry, isNewEntry) {
    const lines = state.lines.map((line) => line.join(" "));
    const question = { ...state.rules, moves: textOf(state, state.line), lines };
    if (JSON.stringify(question) !== this.#asked) this.game = await ask("game", question);
    this.#asked = JSON.stringify(question);
    Object.assign(this, { state, entry });
    const hash = this.#hashOf(state);
    history[isNewEntry ? "pushState" : "replaceState"](entry, "", hash ? `#${hash}` : location.pathname);
    this.onChange();
    return true;
  }
}
