// The moves that have been tried, as a tree of side lines, and the list that shows it.
import { SHORT, make } from "./board.js";

const MOST_GAMES = 20; // whose side lines this tab remembers

// A node has its `move`, its `player`, who `passed` after it, and its `children`: the main line first.
export function treeOf(game) {
  const key = JSON.stringify([game.rules, game.setup]);
  const stored = JSON.parse(sessionStorage.getItem("trees") ?? "[]");
  const root = stored.find(([each]) => each === key)?.[1] ?? { children: [] };
  const save = () => sessionStorage.setItem("trees", JSON.stringify([[key, root], ...stored.filter(([each]) => each !== key)].slice(0, MOST_GAMES)));
  const nodeAt = (line) => line.reduce((node, move) => node?.children.find((child) => child.move === move), root);
  return {
    root,
    add({ lines }) {
      const follow = (node, step) => {
        if (!node.children.some((child) => child.move === step.move)) node.children.push({ ...step, children: [] });
        return node.children.find((child) => child.move === step.move);
      };
      lines.forEach((line) => line.reduce(follow, root));
      save();
    },
    clear() {
      root.children = [];
      save();
    },
    // These moves, and then the main line from there.
    extended(line) {
      const more = [];
      for (let node = nodeAt(line); node?.children.length; node = node.children[0]) more.push(node.children[0].move);
      return [...line, ...more];
    },
  };
}

const bracket = (mark) => make("small", {}, mark); // so that the list can be copied and pasted back
const passes = (player) => make("span", { class: "pass" }, `${SHORT[player]} passes`);
const chip = (player, move, attributes, mark) => make("button", { ...attributes, class: `move by-${player}` }, make("small", {}, `${SHORT[player]} `), move, mark && make("b", {}, mark));

// `markOf(path)` may give a move a mark such as "?".
export function moveList(tree, current, markOf, onChoose) {
  const entry = (node, before) => {
    const path = [...before, node.move];
    const attributes = { "data-focus": path.join(" "), "aria-current": path.join() === current.join() ? "step" : null, onclick: () => onChoose(path) };
    return [make("span", { class: "numbered" }, make("small", {}, `${path.length}.`), chip(node.player, node.move, attributes, markOf(path))), node.passed && passes(node.passed)];
  };
  const below = ({ children: [main, ...others] }, path) => {
    if (!main) return [];
    const sideLines = others.map((node) => make("div", { class: "side-line" }, bracket("("), entry(node, path), below(node, [...path, node.move]), bracket(")")));
    return [entry(main, path), sideLines, below(main, [...path, main.move])];
  };
  return make("div", { id: "move-list", class: "line" }, tree.root.children.length ? below(tree.root, []) : make("span", { class: "note" }, "No moves yet."));
}

// A line as the server spells it, such as "1st a1" and "2nd passes". `onChoose` gets how many of its moves to play.
export function steps(spelt, onChoose) {
  let played = 0;
  const step = (words) => {
    const [who, move] = words.split(" ");
    const player = who === SHORT.first ? "first" : "second";
    if (move === "passes") return passes(player);
    const count = ++played;
    return chip(player, move, { onclick: () => onChoose(count) });
  };
  return make("div", { class: "line" }, spelt.map(step));
}
