"""The size of the paper's benchmark: 280,000 models in 92 targets, against a tenth of that."""

import shutil

from benchmarks.inputs import write_models, write_study
from benchmarks.measuring import foldaudit, publish_again, size_of, timed
from foldaudit import connect
from foldaudit.simulation.conformers import real_chain
from foldaudit.simulation.proteins import fold_switcher
from foldaudit_sql import catalog_queries

FORMATS = (".pdb", ".pdb.gz", ".pdb", ".cif", ".pdb", ".zip", ".pdb.gz")


def proteins():
    """Return 92 pieces of real chains, of 70 to 205 residues."""
    sources = [("2gtl", name) for name in "MNO"] + [("7ok9", "A")]
    pieces = (
        real_chain(*sources[n % 4], 70 + n * n % 91 // 2 * 3, start=n // 4 % 10) for n in range(92)
    )
    return [fold_switcher(f"sim_{number:02d}", chain, 40) for number, chain in enumerate(pieces)]


def run(folder):
    targets = proteins()
    small, large = (write_study(folder / str(n), targets, n, FORMATS) for n in (28_000, 280_000))
    shutil.rmtree(large / "runs/later", ignore_errors=True)
    foldaudit("demo", folder / "warm")
    tenth, first = foldaudit("run", small), foldaudit("run", large)
    for count, usage in ((28_000, tenth), (280_000, first)):
        yield f"{count:,} models", f"{usage.seconds:.0f} s, {usage.gigabytes:.2f} GB"
    yield "time per model, large over small", f"{first.seconds / tenth.seconds / 10:.2f}×"
    lake = large / "data_lake"
    outputs = [lake / "warehouse.duckdb", lake / "report.html"]
    yield (
        "lake; warehouse; report",
        "; ".join(
            f"{n / 1e6:,.0f} MB" for n in (size_of(lake), *(f.stat().st_size for f in outputs))
        ),
    )
    before = [file.stat().st_mtime_ns for file in outputs]
    again = foldaudit("run", large).seconds
    is_rewritten = before != [file.stat().st_mtime_ns for file in outputs]
    yield (
        "a run with nothing new",
        f"{again / first.seconds:.1%} ({again:.1f} s); rewrote outputs: {is_rewritten}",
    )
    yield from _views(large)
    yield from _commands(large, folder)
    write_models(large / "runs/later/sim_00/job", targets[0], 5)
    added = foldaudit("run", large)
    share = f"{added.seconds / first.seconds:.1%}"
    yield "a run that adds 5 models", f"{share} ({added.seconds:.1f} s, {added.gigabytes:.2f} GB)"
    least = publish_again(large).seconds
    yield (
        "  with no model to read or score, only the publishing",
        f"{least / first.seconds:.1%} ({least:.1f} s)",
    )


def _views(study):
    seconds = {}
    for view in (query for query in catalog_queries() if query.creates == "view"):
        with connect(study) as warehouse:
            seconds[view.name], _ = timed(warehouse.sql(f"from {view.full_name}").to_arrow_table)
    ranked = sorted(seconds, key=seconds.get, reverse=True)
    yield (
        f"each of {len(ranked)} views, whole: the median",
        f"{seconds[ranked[len(ranked) // 2]]:.2f} s",
    )
    for name in ranked[:4]:
        yield f"  {name}", f"{seconds[name]:.2f} s"


def _commands(study, folder):
    commands = {
        "--help": ["--help"],
        "sql, success_rates": ["sql", study, "from success_rates"],
        "check": ["check", study],
        "report": ["report", study, "--out", folder / "report.html"],
        "verify": ["verify", study],
    }
    for name, arguments in commands.items():
        yield name, f"{foldaudit(*arguments).seconds:.1f} s"
