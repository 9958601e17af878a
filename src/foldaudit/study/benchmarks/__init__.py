"""The built-in benchmarks. Each is a TOML file of targets, written as in a study file."""

import tomllib
from importlib import resources
from typing import Any

FOLD_SWITCH_92 = "fold-switch-92"
BENCHMARKS = (FOLD_SWITCH_92, "fold-switch-new", "cryptic-pocket-16")


def benchmark_targets(name: str) -> dict[str, Any]:
    return _read(name)["targets"]


def published_pockets() -> list[dict[str, Any]]:
    """Return the counts and groups that Lazou et al. print for each of their targets."""
    return [
        {"target": name, **row} for name, row in _read("cryptic-pocket-16")["published"].items()
    ]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))
