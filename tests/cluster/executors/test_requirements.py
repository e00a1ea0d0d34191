"""What the docs and the configs tell users to install on a worker is what the package's metadata asks for."""

import re
import shlex
import tomllib

import pytest
from paths import ROOT

from mijnlieff.cluster.executors.on_ray.requirements import DRIVER_ONLY, install_line

TESTED_RAY = re.search(r"^ray==(.*)$", (ROOT / "tested-versions.txt").read_text(), re.MULTILINE)[1]


def test_the_line_has_each_dependency_that_a_worker_needs_with_our_bounds():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    by_package = {re.match(r"[\w-]+", each)[0]: each for each in declared}
    expected = {each for package, each in by_package.items() if package not in (*DRIVER_ONLY, "ray")}
    line = install_line("2.61.7")
    assert set(shlex.split(line)) == {"pip", "install", "ray==2.61.7", *expected}
    assert re.search(r"'numba>=[\d.]+,<", line) and "cloudpickle" in line and "pyarrow" not in line
    assert set(DRIVER_ONLY) < set(by_package)


@pytest.mark.parametrize("name", ["docs/cluster.md", "configs/ray-up.yaml", "configs/kuberay.yaml"])
def test_the_docs_and_the_configs_give_that_line(name):
    text = (ROOT / name).read_text()
    assert re.findall(r"pip install .*(?:numba|ray==).*", text) == [install_line(TESTED_RAY)]
    assert set(re.findall(r'(?:rayproject/ray:|rayVersion: ")([\d.]+)', text)) <= {TESTED_RAY}
