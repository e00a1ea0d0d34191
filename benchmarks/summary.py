"""Turn the measurements into ratios and tables."""

from mijnlieff.display.terminal import table

from . import Section

_BESIDE_MORLEY = {
    "analyse": "analyse --brief --no-book",
    "solve": "solve",
    "solve_threads": "solve --executor threads",
    "first_solve": "the first solve, which compiles",
    "count": "count",
    "atlas": "atlas, on 60 boards",
    "analyse_5x4": "analyse --brief on 5×4 with ten tiles each",
}


def ratios(sections: dict[str, Section]) -> dict[str, float]:
    """Return each comparison that these sections allow: its description, and how many times as fast we are."""
    found = _against_morley(sections) if "peer" in sections else {}
    searches = sections["searches"]
    rate_ratio = searches["middle_5x5"]["nodes_per_second"] / searches["opening"]["nodes_per_second"]
    found["nodes a second in 5×5 middle games, against 4×4 openings"] = rate_ratio
    for name, figures in sections.get("variants", {}).items():
        variant, layout = name.split("_")
        if variant != "standard":
            rate_ratio = figures["nodes_per_second"] / sections["variants"][f"standard_{layout}"]["nodes_per_second"]
            found[f"nodes a second with {variant} tiles on {layout}, against the usual"] = rate_ratio
    if "mnk_peer" in sections:
        peer = sections["mnk_peer"]["open_spiel"]
        caveat = "" if peer["finished"] else " (a lower bound, as it did not finish)"
        found[f"4×4 tic-tac-toe, against OpenSpiel{caveat}"] = peer["seconds"] / searches["mnk_4_4_4"]["seconds"]
    for name, seconds in sections.get("baseline", {}).items():
        found[f"{name}, against the baseline"] = seconds["baseline"] / seconds["ours"]
    if commands := sections.get("commands"):
        for name in ("solve", "count"):
            one_core_seconds = commands[f"{name}_one_worker"]["search_seconds"]
            found[f"{name}'s search, on every core against one"] = one_core_seconds / commands[name]["search_seconds"]
    if bulk := sections.get("bulk"):
        for name, cores in (("label_one_core", "one core"), ("label", "every core")):
            rate_ratio = bulk[name]["rows_per_second"] / bulk["analyse_lines"]["rows_per_second"]
            found[f"label on {cores}, against analyse -"] = rate_ratio
        rates = [bulk[name]["rows_per_second"] for name in ("label_one_core", "label_two_threads")]
        found["label on two threads, against one"] = rates[1] / rates[0]
    return found | (_of_proofs(sections) if "small_proof" in sections else {})


def _against_morley(sections: dict[str, Section]) -> dict[str, float]:
    morley = sections["peer"]["morley"]
    our_seconds = {"who wins, the search on one core": sections["searches"]["who_wins"]["seconds"]}
    if commands := sections.get("commands"):
        our_seconds |= {work: commands[name]["seconds"] for name, work in _BESIDE_MORLEY.items()}
        our_seconds["count's search on one core"] = commands["count_one_worker"]["search_seconds"]
    if "bulk" in sections:
        our_seconds["match"] = sections["bulk"]["match"]["seconds"]
    return {f"{work}, against Morley's solver": morley["seconds"] / seconds for work, seconds in our_seconds.items()}


def _of_proofs(sections: dict[str, Section]) -> dict[str, float]:
    found = {}
    for runs in (sections["small_proof"], sections["large_proof"]):
        for cores, figures in runs.items():
            if cores != "sequential":
                speed_up = runs["sequential"]["seconds"] / figures["seconds"]
                found[f"prove's search on {cores}, against the sequential search"] = speed_up
    short = sections["short_proof"]
    proving_seconds = short["prove"]["seconds"] - short["prove"]["ray_seconds"]
    found["a short prove without Ray's start, against analyse --brief"] = short["analyse"]["seconds"] / proving_seconds
    return found


def as_text(sections: dict[str, Section]) -> str:
    speed_ups = {work: {"times as fast": ratio} for work, ratio in ratios(sections).items()}
    return "\n\n".join(as_table(title, section) for title, section in {"work": speed_ups, **sections}.items())


def as_table(title: str, section: Section) -> str:
    columns = list(dict.fromkeys(key for figures in section.values() for key in figures))
    rows = [[name, *(_cell(figures.get(key, "")) for key in columns)] for name, figures in section.items()]
    return table([title, *columns], rows, "<" + ">" * len(columns))


def _cell(value: float | str) -> float | str:
    if not isinstance(value, float):
        return value
    return round(value) if value >= 100 else f"{value:.3g}"
