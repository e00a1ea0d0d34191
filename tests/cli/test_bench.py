import pytest
from commands import answer

from mijnlieff.cli.bench import proofs
from mijnlieff.cli.bench.summary import proof_tables, ratios

NODE_SIGNATURE = 8_745_343  # changes with the search, and with nothing else


@pytest.mark.slow
def test_bench_sets_our_figures_beside_a_peers(tmp_path):
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\nsleep 0.2; echo Analysed 7 games in 0 seconds\n")
    peer.chmod(0o755)
    figures = answer("bench", "--quick", "--peer", peer)
    assert figures["peer"]["games"] == 7
    assert figures["ratios"]["who_wins"] == figures["peer"]["seconds"] / figures["searches"]["who_wins"]["seconds"]
    assert figures["signature"] == NODE_SIGNATURE


@pytest.mark.ray
def test_the_proofs_are_timed_on_real_and_simulated_cores(monkeypatch, tmp_path):
    monkeypatch.setattr(proofs, "HALF_A_MINUTE", ({}, "pusher@a1"))
    monkeypatch.setattr(proofs, "A_BILLION_NODES", ({"layout": "5x5"}, "pusher@a1 puller@c3 straight@b2"))
    monkeypatch.setattr(proofs, "DRIVER_ROWS", (100, 1000))
    monkeypatch.setattr(proofs, "time_short_proof", lambda _: {"seconds": 5, "ray_seconds": 3, "analyse_seconds": 1})
    searches = {name: {"nodes_per_second": 1} for name in ("middle_5x5", "opening")}
    figures = proofs.time_proofs(tmp_path, print)
    found = ratios({"proofs": figures, "searches": searches})
    runs = figures["jobs"]["5x5"]
    assert found["prove_simulated_64"] == runs["sequential"]["seconds"] / runs["simulated_64"]["seconds"]
    assert found["prove_short"] == 0.5 and "prove_real_2" in found and min(figures["charges"].values()) > 0
    assert figures["driver"][1000]["rows"] >= 1000 and "driver's MB" in "".join(proof_tables(figures))
