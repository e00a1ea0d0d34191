"""The structure that docs/method.md describes. The contracts on imports are in pyproject.toml."""

import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from paths import ROOT

LAYERS = ["solver", "results", "cluster", "cli"]
SOURCES = [path for layer in LAYERS for path in (ROOT / layer).rglob("*") if path.suffix in (".py", ".js", ".css")]
MODULES = {path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in SOURCES if path.suffix == ".py"}


def test_the_contracts_on_imports():
    done = subprocess.run([Path(sys.executable).with_name("lint-imports"), "--no-cache"], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_no_code_outside_its_folder_knows_a_games_tiles():
    tiles = re.compile("|".join(f"\\b{name}\\b" for name in ("pusher", "puller")), re.IGNORECASE)
    own_rules = (ROOT / "solver/proof/check.py", ROOT / "solver/second/rules.py")  # They check the game's own code.
    sources = [path for path in SOURCES if path not in own_rules]
    knowing = {path for path in sources if tiles.search(re.sub(r'(?s)""".*?"""', "", path.read_text("utf-8")))}
    assert {path.relative_to(ROOT).parts[:3] for path in knowing} == {("solver", "games", "mijnlieff")}


def test_no_module_uses_anothers_private_names():
    def is_private(name):
        # They are documented, despite the underscore.
        pythons = ("_replace", "_asdict", "_fields", "_exit", "_current_frames")
        numbas = ("_cache", "_load_index", "_load_data", "_open_for_write")
        return name.startswith("_") and not name.endswith("__") and name not in pythons + numbas

    strays = []
    for name, module in MODULES.items():
        nodes = list(ast.walk(module))
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        own = {node.attr for node in attributes if ast.unparse(node.value) == "self"}
        own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        strays += [(name, node.attr) for node in attributes if is_private(node.attr) and node.attr not in own]
        strays += [(name, node.name) for node in nodes if isinstance(node, ast.alias) and is_private(node.name)]
    assert strays == []


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(["mijnlieff", *path.parent.parts]).replace(".solver", "") for path in MODULES}
