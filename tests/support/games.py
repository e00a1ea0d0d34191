"""Reference rows, and seeded random games played in step by the solver and by the plain rules."""

import csv

import plain_rules
from paths import DATA

from mijnlieff import Rules

SMALL = Rules("xxx/xxx/xxx", "pusher=1,straight=1,diagonal=1,puller=1")
SMALL_FLAGS = ["--layout", SMALL.layout, "--hand", SMALL.hand]


def reference(name):
    """Values from an independent solver."""
    with (DATA / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def random_rules(rng, most_squares=16):
    width, height = rng.choice([(3, 3), (4, 3), (4, 4), (4, 4), (5, 4), (8, 2), (6, 1)])
    cells = range(width * height)
    squares = rng.sample(cells, min(most_squares, len(cells) - rng.choice([0, 0, 1, 2, 4])))
    layout = "/".join("".join("x" if y * width + x in squares else "." for x in range(width)) for y in range(height))
    return with_random_choices(rng, layout, random_hands(rng))


def random_wide_rules(rng):
    """Often with more squares than tiles, or with unequal hands."""
    width, height = rng.choice([(5, 4), (6, 3), (6, 4), (5, 5), (5, 5), (12, 2), (3, 8), (7, 4), (6, 6), (25, 1)])
    squares = rng.sample(range(width * height), min(25, width * height) - rng.choice([0, 0, 1]))
    layout = "/".join("".join("x" if y * width + x in squares else "." for x in range(width)) for y in range(height))
    hands = rng.choice([dict.fromkeys(plain_rules.KINDS, 3), random_hands(rng), random_hands(rng)])
    return with_random_choices(rng, layout, hands)


def with_random_choices(rng, layout, hands):
    """Half of these rules have changed tiles."""
    reach = random_reach(rng) if rng.random() < 0.5 else ""
    return Rules(layout, hands, rng.choice(["block", "cross"]), rng.choice(["outside", "anywhere"]), reach)


def random_reach(rng):
    """Most patterns are pictures that are neither symmetric nor mutual. Some have one mirror line."""

    def pattern():
        if rng.random() < 0.3:
            return rng.choice([*plain_rules.KINDS, "knight", "queen", "anywhere"])
        side = rng.choice([3, 5])
        rows = [rng.choices("x.", k=side) for _ in range(side)]
        rows[side // 2][side // 2] = "o"
        if rng.random() < 0.3:
            rows = [row[: side // 2 + 1] + row[: side // 2][::-1] for row in rows]
        return "/".join(map("".join, rows))

    return {kind: rng.choice(["", "", "not:"]) + pattern() for kind in rng.sample(plain_rules.KINDS, rng.randint(1, 4))}


def random_hands(rng):
    def hand():
        counts = rng.choice([[2] * 4, [rng.randint(0, 3) for _ in range(4)], [rng.randint(1, 3) for _ in range(4)]])
        return dict(zip(plain_rules.KINDS, counts, strict=True)) if any(counts) else hand()

    return (hand(), hand()) if rng.random() < 0.3 else hand()


def plain_start(rules):
    return plain_rules.start(rules.layout, rules.hand, rules.gaps, rules.opening, rules.reach)


def random_game(rng, rules):
    """Each position of one game, as the solver and as the plain rules see it."""
    position, plain = rules.start(), plain_start(rules)
    yield position, plain
    while children := plain_rules.children(plain):
        move = rng.choice(sorted(children))
        position, plain = position.play(move), children[move]
        yield position, plain
