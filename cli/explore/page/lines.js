// The tree of moves, kept as a list of lines. A line is a list of moves from the start, and the first is the main line.

// Returns how many moves two lines share before they part.
export function shared(line, other) {
  const fork = line.findIndex((move, index) => move !== other[index]);
  return fork < 0 ? line.length : fork;
}

export const startsWith = (line, path) => shared(path, line) === path.length;
export const isSame = (line, other) => line.length === other.length && startsWith(line, other);
export const hasLine = (lines, path) => lines.some((line) => startsWith(line, path));
export const replaced = (list, index, item) => list.map((each, other) => (other === index ? item : each));

// Drops each side line that adds no move to the lines before it.
export const pruned = (lines) => lines.filter((line, index) => !hasLine(lines.slice(0, index), line));

// Adds a line. If it continues another line it replaces that one, unless that is one of the `games`.
export function withLine(lines, line, games = []) {
  if (hasLine(lines, line)) return lines;
  const isGame = (each) => games.some((game) => game.length && isSame(game, each));
  const index = lines.findIndex((each) => startsWith(line, each) && !isGame(each));
  return index < 0 ? [...lines, line] : pruned(replaced(lines, index, line));
}

// Adds a line in place of the one that lacks only its last move, or else as `withLine` does.
export function extended(lines, line) {
  const index = lines.findIndex((each) => isSame(each, line.slice(0, -1)));
  return index < 0 ? withLine(lines, line) : pruned(replaced(lines, index, line));
}

// Returns the path up to the first move of the side line that it ends in, or null if it is on the main line.
export function branchOf(lines, path) {
  const index = lines.findIndex((line) => startsWith(line, path));
  return index > 0 ? path.slice(0, 1 + Math.max(...lines.slice(0, index).map((line) => shared(path, line)))) : null;
}

// Returns the root of the tree. A node has its `path`, whether it `isMain`, and its `children`, the oldest first.
export function treeOf(lines) {
  const root = { path: [], isMain: true, children: [] };
  for (const line of lines) {
    let node = root;
    for (const move of line) {
      const known = node.children.find((child) => child.path.at(-1) === move);
      if (!known) node.children.push({ path: [...node.path, move], isMain: line === lines[0], children: [] });
      node = known ?? node.children.at(-1);
    }
  }
  return root;
}
