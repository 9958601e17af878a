"""The built-in benchmarks. Each is a TOML file of targets, written as in a study file."""

import tomllib
from importlib import resources
from typing import Any

BENCHMARKS = ("fold-switch-92",)


def benchmark_targets(name: str) -> dict[str, Any]:
    text = resources.files(__package__).joinpath(f"{name}.toml").read_text("utf-8")
    return tomllib.loads(text)["targets"]
