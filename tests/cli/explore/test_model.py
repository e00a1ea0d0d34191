"""The state of the analysis board, tested in Node."""

import os
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest


def test_the_model_without_a_browser(tmp_path):
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Node.js is not on the PATH")
    shutil.copytree(files("mijnlieff.cli.explore") / "page", tmp_path, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("model.test.js"), tmp_path)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    done = subprocess.run(["node", "--test", "model.test.js"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]
