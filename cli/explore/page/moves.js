// The moves that have been tried, with their side lines, and what can be done with them.
import { make } from "./board.js";
import { action, card, chip, passes, row } from "./controls.js";
import { branchOf, isSame, treeOf } from "./lines.js";
import { deleteBranch, newGame, pathOf, promote, showsValues, textOf, visit } from "./model.js";
import { slipMark } from "./chart.js";

const bracket = (mark) => make("small", {}, mark); // so that the list can be copied and pasted back

export function movesPanel(page) {
  const { state, position, act } = page;
  const isOnSideLine = state.mode !== "play" && branchOf(state.lines, pathOf(state)) !== null;
  const change = (words, how, undo) => action(words, () => act(how, { undo }), { "aria-disabled": !isOnSideLine });
  const sideLine = state.lines.length > 1 && state.mode !== "play" && [change("Make main line", promote, "the new main line"), change("Delete side line", deleteBranch, "the deletion")];
  const fresh = action("New game", () => act(newGame, { undo: "the new game" }));
  return card("moves", moveList(page), row(fresh, sideLine), copyField(page, "moves", textOf(state, state.line)), copyField(page, "diagram", position.diagram));
}

function moveList({ state, game, findings, act }) {
  const stepsOf = (line) => line.map((step, index) => [line.slice(0, index + 1).map((each) => each.move).join(), step]);
  const [steps, current] = [new Map(game.lines.flatMap(stepsOf)), pathOf(state)];
  const entry = ({ path }, isRepeated) => {
    const { player, passed } = steps.get(path.join());
    const mark = state.mode === "review" && showsValues(state) && slipMark(findings.of(path));
    const attributes = { "data-focus": path.join(" "), "aria-current": !isRepeated && isSame(path, current) ? "step" : null, onclick: () => act((now) => visit(now, path)) };
    return [make("span", { class: "numbered", "data-key": path.join() }, make("small", {}, `${path.length}.`), chip(player, path.at(-1), attributes, mark)), passed && passes(passed)];
  };
  const aside = (node, lead) => make("div", { class: "side-line", "data-key": node.path.join() }, bracket("("), lead, entry(node), below(node), bracket(")"));
  const below = (node) => {
    const [first, ...others] = node.children;
    // A side line replaces the move before it, so one that goes on from the main line's end repeats that.
    if (node.isMain && !first?.isMain) return node.children.map((child) => aside(child, node.path.length && entry(node, true)));
    return first ? [entry(first), others.map((other) => aside(other)), below(first)] : [];
  };
  const root = treeOf(state.mode === "play" ? [state.played] : state.lines);
  return make("div", { id: "move-list", class: "line" }, root.children.length ? below(root) : make("span", { class: "note" }, "No moves yet."));
}

function copyField({ passing, pass }, name, text) {
  const input = make("input", { id: `copy-${name}`, readonly: "", value: text, "aria-label": `The ${name}, as text`, onfocus: (event) => event.target.select() });
  const copy = async () => {
    document.getElementById(input.id).select();
    pass({ copied: { [name]: await navigator.clipboard.writeText(text).then(() => "Copied", () => "Press Ctrl-C") } });
  };
  return make("div", { class: "row copy" }, input, action(passing.copied?.[name] ?? `Copy ${name}`, copy, { "data-focus": `Copy ${name}` }));
}
