// The tree of moves, kept as a list of lines from the start. The first is the main line. A line is a list of moves.

export function shared(line, other) {
  const fork = line.findIndex((move, index) => move !== other[index]);
  return fork < 0 ? line.length : fork;
}

export const begins = (line, path) => shared(path, line) === path.length;
export const isSame = (line, other) => line.length === other.length && begins(line, other);

// Without the side lines that add no move.
export const pruned = ([main, ...others]) => [main, ...others.filter((line, index) => ![main, ...others.slice(0, index)].some((each) => begins(each, line)))];

// A line that goes on from the end of another takes its place, unless that is a game, which keeps its end.
export function withLine(lines, line, games = []) {
  if (lines.some((each) => begins(each, line))) return lines;
  const index = lines.findIndex((each) => begins(line, each) && !games.some((game) => game.length && isSame(game, each)));
  return index < 0 ? [...lines, line] : pruned(lines.map((each, other) => (other === index ? line : each)));
}

// The first moves of the side line that the path ends in, up to the one that leaves its parent. Null on the main line.
export function branchOf(lines, path) {
  const index = lines.findIndex((line) => begins(line, path));
  return index > 0 ? path.slice(0, 1 + Math.max(...lines.slice(0, index).map((line) => shared(path, line)))) : null;
}

// A node has its `path`, whether it `isMain`, and its `children`, the oldest first.
export function treeOf(lines) {
  const root = { path: [], isMain: true, children: [] };
  for (const line of lines) {
    line.reduce((node, move) => {
      const known = node.children.find((child) => child.path.at(-1) === move);
      return known ?? node.children[node.children.push({ path: [...node.path, move], isMain: line === lines[0], children: [] }) - 1];
    }, root);
  }
  return root;
}
