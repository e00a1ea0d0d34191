// Draws the list of moves with its side lines, and the buttons that edit or copy it.
import { make } from "./board.js";
import { action, card, moveButton, passes, row, small } from "./controls.js";
import { branchOf, isSame, treeOf } from "./lines.js";
import { deleteBranch, newGame, pathOf, promote, showsValues, textOf, visit } from "./model.js";

export function movesPanel(page) {
  const { state, position, act } = page;
  const attributes = { "aria-disabled": !branchOf(state.lines, pathOf(state)) };
  const sideLineButtons = state.lines.length > 1 && state.mode !== "play" && [
    action("Make main line", () => act(promote, { undo: "the new main line" }), attributes),
    action("Delete side line", () => act(deleteBranch, { undo: "the deletion" }), attributes),
  ];
  const buttons = row(action("New game", () => act(newGame, { undo: "the new game" })), sideLineButtons);
  const texts = [copyField(page, "moves", textOf(state, state.line)), copyField(page, "diagram", position.diagram)];
  return card("moves", moveList(page), buttons, texts);
}

function moveList({ state, game, findings, handler }) {
  const keyed = (line) => line.map((step, index) => [line.slice(0, index + 1).map((each) => each.move).join(), step]);
  const steps = new Map(game.lines.flatMap(keyed));
  const entry = ({ path }, isRepeated) => {
    const { player, passed } = steps.get(path.join());
    const mark = state.mode === "review" && showsValues(state) && findings.of(path)?.mark;
    const current = !isRepeated && isSame(path, pathOf(state)) ? "step" : null;
    const attributes = { "data-focus": path.join(" "), "aria-current": current, onclick: handler(visit, path) };
    const parts = [small(`${path.length}.`), moveButton(player, path.at(-1), attributes, mark)];
    return [make("span", { class: "numbered", "data-key": path.join() }, parts), passed && passes(passed)];
  };
  const sideLine = (node, repeated) => {
    const parts = [small("("), repeated, entry(node), below(node), small(")")]; // Brackets let it be pasted back.
    return make("div", { class: "side-line", "data-key": node.path.join() }, parts);
  };
  const below = (node) => {
    const [first, ...others] = node.children;
    if (node.isMain && !first?.isMain) {
      // A side line replaces the move before it, so one that goes on from the main line's end repeats that move.
      return node.children.map((child) => sideLine(child, node.path.length && entry(node, true)));
    }
    return first ? [entry(first), others.map((other) => sideLine(other)), below(first)] : [];
  };
  const root = treeOf(state.mode === "play" ? [state.played] : state.lines);
  const moves = root.children.length ? below(root) : make("span", { class: "note" }, "No moves yet.");
  return make("div", { id: "move-list", class: "line" }, moves);
}

function copyField({ transient, setTransient }, name, value) {
  const input = make("input", { id: `copy-${name}`, readonly: "", value, "aria-label": `The ${name}, as text` });
  input.onfocus = (event) => event.target.select();
  const copy = async () => {
    document.getElementById(input.id).select();
    const outcome = await navigator.clipboard.writeText(value).then(() => "Copied", () => "Press Ctrl-C");
    setTransient({ copied: { [name]: outcome } });
  };
  const button = action(transient.copied?.[name] ?? `Copy ${name}`, copy, { "data-focus": `Copy ${name}` });
  return make("div", { class: "row copy" }, input, button);
}
