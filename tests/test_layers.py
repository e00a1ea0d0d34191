"""The structure that docs/method.md describes."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from paths import ROOT

LAYERS = ["solver", "results", "cluster", "cli"]
# Each part may import itself and those before it.
ORDER = [
    *("version", "core", "jit", "games", "analysis", "proof", "studies", ""),
    *("results.data", "results.store", "results.compare", "results.report", "results"),
    *("cluster.tasks", "cluster.executors", "cluster.plans", "cluster", "cli"),
]
GAME_FOLDERS = ["mijnlieff.games.mijnlieff", "mijnlieff.games.mnk"]


class Module:
    def __init__(self, path):
        layer, *folders = path.relative_to(ROOT).parent.parts
        self.package = ".".join(["mijnlieff", *[layer] * (layer != "solver"), *folders])
        self.name = self.package if path.stem == "__init__" else f"{self.package}.{path.stem}"
        self.tree = ast.parse(path.read_text())

    def imports(self, node=None):
        """Every name that it imports when it runs, inside functions too."""
        for child in ast.iter_child_nodes(node or self.tree):
            if isinstance(child, ast.Import):
                yield from (alias.name for alias in child.names)
            elif isinstance(child, ast.ImportFrom):
                module = resolve_name("." * child.level + (child.module or ""), self.package)
                yield from (f"{module}.{alias.name}" for alias in child.names)
            elif not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
                yield from self.imports(child)

    def modules_imported(self):
        ours = (name for name in self.imports() if within(name, "mijnlieff"))
        found = {name if name in MODULES else name.rpartition(".")[0] for name in ours}
        return {name.replace(".kernels.width", f".{width}.width") for name in found for width in ("narrow", "wide")}


MODULES = {module.name: module for layer in LAYERS for module in map(Module, (ROOT / layer).rglob("*.py"))}


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def rank(name):
    parts = [part for part in ORDER if within(name, f"mijnlieff.{part}".rstrip("."))]
    return ORDER.index(max(parts, key=len))


def test_imports_go_one_way():
    pairs = [(name, other) for name, module in MODULES.items() for other in module.modules_imported()]
    assert len(pairs) > 300
    assert [(name, other) for name, other in pairs if rank(other) > rank(name)] == []


def test_there_is_no_circle():
    graph = {name: module.modules_imported() for name, module in MODULES.items()}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


@pytest.mark.parametrize(
    ("library", "users"),
    [
        ("ray", ["cluster.executors.on_ray"]),
        ("pyarrow", ["results.store"]),
        ("numba", ["jit", "games.mijnlieff.search", "games.mijnlieff.walk", "games.mnk.search", "studies"]),
    ],
)
def test_a_heavy_library_stays_in_its_place(library, users):
    found = [name for name, module in MODULES.items() if any(within(each, library) for each in module.imports())]
    assert found and all(within(name, *(f"mijnlieff.{user}" for user in users)) for name in found)


@pytest.mark.parametrize("folder", GAME_FOLDERS)
def test_only_the_list_of_games_and_the_public_names_reach_into_a_game(folder):
    users = {name for name, module in MODULES.items() if any(within(each, folder) for each in module.imports())}
    assert {name for name in users if not within(name, folder)} == {"mijnlieff", "mijnlieff.games"}
    assert not [name for name, module in MODULES.items() if "mijnlieff.games.Rules" in module.imports()]


def test_kernels_take_masks_and_not_rules():
    kernels = [each for name, each in MODULES.items() if re.search(r"\.games\.\w+\.(search|walk)\b", name)]
    assert kernels and not [each.name for each in kernels if any(".rules" in name for name in each.imports())]


def test_no_code_outside_its_folder_knows_a_games_tiles():
    tiles = re.compile("|".join(f"\\b{name}\\b" for name in ("pusher", "puller")), re.IGNORECASE)
    sources = [path for layer in LAYERS for path in (ROOT / layer).rglob("*") if path.suffix in (".py", ".js", ".css")]
    sources = [path for path in sources if path.parent.name != "bench"]  # whose workloads name hands, as a user would
    sources.remove(ROOT / "solver/proof/check.py")  # which states the rules afresh, on purpose
    knowing = {path for path in sources if tiles.search(re.sub(r'(?s)""".*?"""', "", path.read_text()))}
    assert {path.relative_to(ROOT).parts[:3] for path in knowing} == {("solver", "games", "mijnlieff")}


def test_no_module_uses_anothers_private_names():
    def is_private(name):
        others = ("_replace", "_asdict", "_fields", "_exit", "_cache", "_load_index", "_load_data", "_open_for_write")
        return name.startswith("_") and not name.endswith("__") and name not in others  # Python's, and numba's cache

    strays = []
    for name, module in MODULES.items():
        attributes = [node for node in ast.walk(module.tree) if isinstance(node, ast.Attribute)]
        own = {node.attr for node in attributes if ast.unparse(node.value) == "self"}
        own |= {node.name for node in ast.walk(module.tree) if isinstance(node, ast.FunctionDef)}
        strays += [(name, node.attr) for node in attributes if is_private(node.attr) and node.attr not in own]
        strays += [(name, each) for each in module.imports() if is_private(each.rpartition(".")[2])]
    assert strays == []


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {module.package for module in MODULES.values()}
