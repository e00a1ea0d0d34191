"""Explains a game and a position on the page, for someone who doesn't know the rules."""

from mijnlieff.analysis.phrases import line_name
from mijnlieff.base.wording import listed, sentence
from mijnlieff.core.game import Game
from mijnlieff.core.players import PLAYERS
from mijnlieff.core.state import State
from mijnlieff.games import chosen_settings, title_of

_FIELDS = {"layout": "board", "hand": "hands", "opening": "first tile", "reach": "changed tiles", "diagram": "set-up"}


def title(rules: Game) -> str:
    """Name the game and its unusual rules. The hands are left out, since the page shows them."""
    chosen = chosen_settings(rules)
    if not rules.tiles:
        return sentence(title_of(rules))
    words = [rules.settings()["game"], *([rules.board_name or "a drawn board"] if "layout" in chosen else [])]
    words += [f"{name} {chosen[name]}" for name in ("gaps", "opening", "reach") if name in chosen]
    return sentence(", ".join(words))


def rules_in_brief(rules: Game) -> list[str]:
    """Return the rules as a few paragraphs. The page adds what each tile does."""
    row = f"{_in_a_row(rules)} in a row, a column or a diagonal"
    if not rules.tiles:
        return [f"The players take turns to mark an empty square. The first to hold {row} wins; else it is a draw."]
    settings = rules.settings()
    first = "on the edge of the board" if settings["opening"] == "outside" else "anywhere"
    has_gaps = len(rules.board) < rules.board.width * rules.board.height
    gaps = f" A gap in the board {'does' if settings['gaps'] == 'block' else 'does not'}." if has_gaps else ""
    stopped = "a reach along a row, column or diagonal" if "reach" in settings else "a straight or a diagonal"
    return [
        f"The players take turns to place a tile. Each {row} is a line, and whoever ends with more lines wins. "
        "Four in a row are two lines.",
        f"The first tile goes {first}. After that, each tile says where the opponent must place next. "
        f"Other tiles don't stop {stopped}.{gaps}",
        "A player with no such square passes, and the other places again, anywhere. When a player has placed their "
        "last tile, the other gets one more if there is a square for it. That ends the game, as does a full board.",
    ]


def status(position: State) -> str:
    """Say whose move it is, and where the tile may go."""
    if position.is_over:
        return position.status()
    turn = f"The {position.to_move} player is to move"
    if position.passed:
        return f"{turn} again, anywhere: the {position.passed} had to pass."
    if position.rules.tiles and position.ply:
        return f"{turn}, {_demand(position)}."
    is_limited = position.rules.masks.first_squares != position.rules.board.everywhere
    return f"{turn}, on the edge of the board." if is_limited else f"{turn}."


def forced_pass(position: State) -> dict[str, str]:
    """Return who has just had to pass, why, and both in a sentence; or nothing if nobody has."""
    if not position.passed:
        return {}
    blocked = f"no square {_demand(position)} is empty"
    return {
        "passed": position.passed,
        "blocked": blocked,
        "pass": f"The {position.passed} player had to pass: {blocked}.",
    }


def ending(position: State) -> str:
    """Explain how a finished game was won."""
    if not position.is_over:
        return ""
    held = zip(PLAYERS, position.hands, strict=True)
    told = [f"The {player} player has no tiles left." for player, hand in held if hand and not any(hand.values())]
    for player in PLAYERS:
        names = [line_name(position.rules, line) for line in position.lines_of(player)]
        if names or position.rules.tiles:
            told.append(f"The {player} player made {listed(names) or 'no line'}.")
    return " ".join(told)


def in_the_forms_words(message: str) -> str:
    """Return an error about a setting with the name that the page's form has for that setting."""
    setting, colon, fault = message.partition(": ")
    return f"{_FIELDS.get(setting, setting)}{colon}{fault}"


def _demand(position: State) -> str:
    """Say where the last tile played requires the next to go, as in "next to the puller on a1"."""
    picture = position.picture
    tiles = position.rules.tiles
    if (square := picture.last) is None:
        return ""
    name = next(name for name, tile in tiles.items() if tile.letter == picture.letters[square].upper())
    return f"{tiles[name].relation} the {name} on {position.rules.board.names[square]}"


def _in_a_row(rules: Game) -> int:
    return max((line.bit_count() for line in rules.masks.lines), default=3)
