import pytest
from commands import answer

from mijnlieff.cli.bench import bulk, proofs
from mijnlieff.cli.bench.summary import as_text, proof_tables, ratios

NODE_SIGNATURE = 7_702_636  # changes with the search, and with nothing else


@pytest.mark.slow
def test_bench_sets_our_figures_beside_a_peers(tmp_path):
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\nsleep 0.2; echo Analysed 7 games in 0 seconds\n")
    peer.chmod(0o755)
    figures = answer("bench", "--quick", "--peer", peer)
    assert figures["peer"]["games"] == 7
    assert figures["peer"]["seconds"] >= 0.2 and figures["ratios"]["who_wins"] > 0
    assert figures["signature"] == NODE_SIGNATURE


@pytest.mark.ray
def test_the_proofs_are_timed_on_real_and_simulated_cores(monkeypatch, tmp_path):
    monkeypatch.setattr(proofs, "HALF_A_MINUTE", ({}, "pusher@a1"))
    monkeypatch.setattr(proofs, "A_BILLION_NODES", ({"layout": "5x5"}, "pusher@a1 puller@c3 straight@b2"))
    monkeypatch.setattr(proofs, "DRIVER_ROWS", (100, 1000))
    monkeypatch.setattr(proofs, "time_short_proof", lambda _: {})
    figures = proofs.time_proofs(tmp_path, print)
    assert figures["jobs"]["7x3"]["real_2"]["margin"] == -1 and min(figures["charges"].values()) > 0
    assert figures["driver"][1000]["rows"] >= 1000 and "driver's MB" in "".join(proof_tables(figures))


def test_label_and_match_are_set_beside_analyse_and_the_peer(monkeypatch, tmp_path):
    monkeypatch.setattr(bulk, "POSITIONS", 50)
    monkeypatch.setattr(bulk, "run_timed", lambda *_, **__: ("", {"seconds": 2, "peak_mb": 1}))
    search = {"seconds": 1, "nodes_per_second": 1, "positions": 1, "nodes": 1}
    figures = {"searches": dict.fromkeys(("who_wins", "middle_5x5", "opening"), search)}
    figures |= {"bulk": bulk.time_bulk(tmp_path, print), "peer": {"seconds": 3, "games": 1}}
    figures |= {"ratios": ratios(figures), "signature": 0, "version": "", "machine": ""}
    assert (figures["ratios"]["label_one_core"], figures["ratios"]["match"]) == (25, 1.5)
    assert len((tmp_path / "all").read_text().splitlines()) == 50 and "156,000" in as_text(figures)


def test_each_ratio_is_how_many_times_as_fast():
    searches = {"who_wins": {"seconds": 2}, "middle_5x5": {"nodes_per_second": 3}, "opening": {"nodes_per_second": 6}}
    runs = {"sequential": {"seconds": 12}, "real_2": {"seconds": 8}, "simulated_64": {"seconds": 0.5}}
    proofs = {"jobs": {"5x5": runs}, "short": {"seconds": 5, "ray_seconds": 3, "analyse_seconds": 1}}
    assert ratios({"searches": searches, "peer": {"seconds": 70}, "proofs": proofs}) == {
        "who_wins": 35,
        "wide_rate": 0.5,
        "prove_real_2": 1.5,
        "prove_simulated_64": 24,
        "prove_short": 0.5,
    }
