// The address holds the rules, the line of moves, the place in it, and what the page is doing.

const RULES = ["game", "layout", "hand", "gaps", "opening"];
const FIELDS = [...RULES, "moves", "at", "mode", "side", "level", "values"];

const pick = (fields, names) => Object.fromEntries(names.filter((name) => (fields[name] ?? "") !== "").map((name) => [name, String(fields[name])]));
export const rulesIn = (fields) => pick(fields, RULES);

export function readAddress() {
  return pick(Object.fromEntries(new URLSearchParams(location.hash.slice(1))), FIELDS);
}

export function writeAddress(fields, isNewStep) {
  const text = String(new URLSearchParams(pick(fields, FIELDS))).replace(/%(40|2F|2C|3A)/g, decodeURIComponent);
  if (text !== location.hash.slice(1)) history[isNewStep ? "pushState" : "replaceState"](null, "", text ? `#${text}` : location.pathname);
}
