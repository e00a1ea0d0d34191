"""The packages that a worker node needs. The driver ships this project's code to it, but no dependency."""

import importlib.metadata
import re
import shlex

DRIVER_ONLY = ("aiohttp", "charset-normalizer", "pyarrow", "tenacity", "tomli", "tqdm")


def worker_requirements() -> dict[str, str]:
    """Return the versions that a worker needs of each package, such as ">=2.0". They come from our metadata."""
    versions = {}
    for requirement in importlib.metadata.requires("mijnlieff") or ():
        package = re.split(r"[^\w.-]", requirement)[0]
        if "extra ==" not in requirement and package not in DRIVER_ONLY:
            bounds = requirement.removeprefix(package).split(",")
            versions[package] = ",".join(sorted(bounds, reverse=True))  # The lower bound goes first.
    return versions


def install_line(ray_version: str) -> str:
    """Return the command that prepares a worker node. Ray needs exactly the same version on every node."""
    versions = worker_requirements() | {"ray": f"=={ray_version}"}
    return shlex.join(["pip", "install", *(package + version for package, version in versions.items())])
