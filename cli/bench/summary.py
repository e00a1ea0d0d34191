"""Turns the benchmark's figures into ratios and tables."""

from typing import Any

from mijnlieff.display.terminal import table

from .proofs import SIMULATED_CORES
from .searches import GRADES

# What a prototype in C took for the margins of the wide boards, with the same cuts and an ordering fitted on 4×4.
PROTOTYPE_NODES = 877_000_000

_MEANINGS = {
    "who_wins": "who wins, search on one core, against the peer",
    "analyse": "analyse --brief --no-book, whole command, against the peer",
    "solve": "solve, whole command, against the peer",
    "solve_threads": "solve --executor threads, whole command, against the peer",
    "first_solve": "the first solve, compiling included, against the peer",
    "count_one_core": "count, games a second on one core, against the peer",
    "count": "count, whole command, against the peer",
    "atlas": "atlas, 60 boards, against the peer's one",
    "analyse_5x4": "analyse --brief on 5×4 with ten tiles each, against the peer on 4×4",
    "match": "match, 156,000 casual games, against the peer",
    "label_one_core": "label, positions a second on one core, against analyse -",
    "label": "label on every core, likewise",
    "wide_nodes": "four wide boards, by nodes, against the prototype",
    "wide_rate": "nodes a second in 5×5 middle games, against 4×4 openings",
    **{
        f"{name}_baseline": f"{name}, against the baseline" for name in ("who_wins", "margin", *GRADES, "first_analyse")
    },
    "solve_scaling": "solve's search, on every core against one",
    "count_scaling": "count's search, on every core against one",
    "prove_real_2": "prove's search on two cores, against the sequential search",
    **{
        f"prove_simulated_{cores}": f"SIMULATED: prove's search on {cores:,} cores, against the sequential search"
        for cores in (2, *SIMULATED_CORES)
    },
    "prove_short": "prove on mnk:7,7,5, whole command less Ray's start, against analyse --brief",
    "mnk_4_4_4": "4×4 tic-tac-toe, search, against OpenSpiel",
}


def ratios(figures: dict[str, Any]) -> dict[str, float]:
    """How many times as fast; the keys are those of `_MEANINGS`."""
    found = {}
    searches, commands, peer = figures["searches"], figures.get("commands"), figures.get("peer")
    found["wide_rate"] = searches["middle_5x5"]["nodes_per_second"] / searches["opening"]["nodes_per_second"]
    if "wide_boards" in figures:
        found["wide_nodes"] = PROTOTYPE_NODES / sum(each["nodes"] for each in figures["wide_boards"].values())
    if both := figures.get("baseline"):
        found |= {f"{name}_baseline": both["baseline"][name] / ours for name, ours in both["ours"].items()}
    if peer:
        found["who_wins"] = peer["seconds"] / searches["who_wins"]["seconds"]
    if peer and commands:
        for name in ("analyse", "solve", "solve_threads", "first_solve", "count", "atlas", "analyse_5x4"):
            found[name] = peer["seconds"] / commands[name]["seconds"]
        alone = commands["count_one_worker"]
        found["count_one_core"] = (alone["games"] / alone["search_seconds"]) / (peer["games"] / peer["seconds"])
    if commands:
        for name in ("solve", "count"):
            alone, together = (commands[each]["search_seconds"] for each in (f"{name}_one_worker", name))
            found[f"{name}_scaling"] = alone / together
    if bulk := figures.get("bulk"):
        for name in ("label_one_core", "label"):
            found[name] = bulk[name]["rows_per_second"] / bulk["analyse_lines"]["rows_per_second"]
        if peer:
            found["match"] = peer["seconds"] / bulk["match"]["seconds"]
    if proofs := figures.get("proofs"):
        for runs in proofs["jobs"].values():
            found |= {f"prove_{name}": runs["sequential"]["seconds"] / each["seconds"] for name, each in runs.items()}
        short = proofs["short"]
        found["prove_short"] = short["analyse_seconds"] / (short["seconds"] - short["ray_seconds"])
    if "mnk_peer" in figures:
        found["mnk_4_4_4"] = figures["mnk_peer"]["seconds"] / searches["mnk_4_4_4"]["seconds"]
    return {name: found[name] for name in _MEANINGS if name in found}


def as_text(figures: dict[str, Any]) -> str:
    parts = []
    if figures["ratios"]:
        is_bound = "mnk_peer" in figures and not figures["mnk_peer"]["finished"]
        rows = [
            (
                _MEANINGS[name],
                f"{'over ' if is_bound and name == 'mnk_4_4_4' else ''}{ratio:,.{2 if ratio < 100 else 0}f}",
            )
            for name, ratio in figures["ratios"].items()
        ]
        parts.append(table(["work", "times as fast"], rows, "<>"))
    searches = [
        (name, each["positions"], each["nodes"], f"{each['seconds'] * 1000:.2f}", _rate(each["nodes"], each["seconds"]))
        for name, each in (figures["searches"] | figures.get("wide_boards", {})).items()
    ]
    parts.append(table(["search", "positions", "nodes", "ms", "M nodes/s"], searches, "<>>>>"))
    if "commands" in figures:
        header = [
            "command",
            "whole s",
            "compile s",
            "Ray s",
            "search s",
            "nodes",
            "M nodes/s",
            "driver MB",
            "worker MB",
        ]
        parts.append(table(header, [_command_row(*item) for item in figures["commands"].items()], "<>>>>>>>>"))
    if "bulk" in figures:
        bulk = [
            (name, each["rows"], f"{each['seconds']:.1f}", round(each["rows_per_second"]), round(each["peak_mb"]))
            for name, each in figures["bulk"].items()
        ]
        parts.append(table(["in bulk", "rows", "whole s", "rows/s", "driver MB"], bulk, "<>>>>"))
    if "proofs" in figures:
        parts += proof_tables(figures["proofs"])
    notes = []
    if peer := figures.get("peer"):
        notes.append(f"The peer took {peer['seconds']:.1f} s for {peer['games']:,} games.")
    if peer := figures.get("mnk_peer"):
        notes.append(f"{peer['name']} {'took' if peer['finished'] else 'had not finished in'} {peer['seconds']:.0f} s.")
    notes += [f"Node signature: {figures['signature']}", f"mijnlieff {figures['version']} on {figures['machine']}"]
    return "\n\n".join([*parts, "\n".join(notes)])


def proof_tables(proofs: dict[str, Any]) -> list[str]:
    def cells(figures: dict[str, float], *keys: str) -> list[object]:
        return [f"{cell:.2f}" if isinstance(cell, float) else cell for cell in (figures.get(key, "") for key in keys)]

    runs = [
        [f"{job} {name}", *cells(each, "seconds", "busy_seconds", "driver_seconds", "nodes", "needed_nodes")]
        for job, runs in proofs["jobs"].items()
        for name, each in runs.items()
    ]
    driver = [cells(each, "rows", "seconds", "mb", "read_seconds") for each in proofs["driver"].values()]
    charges = ", ".join(f"{name} {1000 * seconds:.1f} ms" for name, seconds in proofs["charges"].items())
    return [
        table(["proof", "s", "cores' s", "driver's s", "nodes", "needed"], runs, "<>>>>>"),
        table(["rows", "driver's s", "driver's MB", "s to read"], driver, ">>>>"),
        f"The simulation charges each task: {charges}.",
    ]


def _rate(nodes: float, seconds: float) -> str:
    return f"{nodes / seconds / 1e6:.1f}"


def _command_row(name: str, timed: dict[str, float]) -> list[object]:
    times = [
        f"{timed[key]:.2f}" if key in timed else ""
        for key in ("seconds", "compile_seconds", "ray_seconds", "search_seconds")
    ]
    work = [timed["nodes"], _rate(timed["nodes"], timed["search_seconds"])] if "search_seconds" in timed else ["", ""]
    return [name, *times, *work, round(timed["peak_mb"]), timed.get("worker_mb", "")]
