import pytest
from commands import answer

NODE_SIGNATURE = 8_734_631  # changes with the search, and with nothing else


@pytest.mark.slow
def test_bench_sets_our_figures_beside_a_peers(tmp_path):
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\nsleep 0.2; echo Analysed 7 games in 0 seconds\n")
    peer.chmod(0o755)
    figures = answer("bench", "--quick", "--peer", peer)
    assert figures["peer"]["games"] == 7
    assert figures["ratios"]["who_wins"] == figures["peer"]["seconds"] / figures["searches"]["who_wins"]["seconds"]
    assert figures["signature"] == NODE_SIGNATURE
