"""Timing, memory, and the lines that benchmarks print."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

DATA = Path(__file__).parents[2] / "shared" / "data"


class Usage(NamedTuple):
    seconds: float
    gigabytes: float  # the peak of all its processes together


def timed(function, *arguments):
    started = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started, result


def foldaudit(*arguments):
    """Run the command as a user does, start-up included."""
    line = [sys.executable, "-m", "foldaudit_cli", *map(str, arguments)]
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(line, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                process.wait(0.1)
        if process.returncode:
            output.seek(0)
            sys.exit(output.read().decode())
    return Usage(time.perf_counter() - started, peak / 1e9)


def publish_again(study):
    """Run a study with nothing new, but its warehouse to build."""
    (study / "data_lake/warehouse.duckdb").unlink()
    return foldaudit("run", study)


def ratio(theirs, ours, unit="ms"):
    return f"{theirs / ours:5.3g}×  ({theirs:.3g} against {ours:.3g} {unit})"


def size_of(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
