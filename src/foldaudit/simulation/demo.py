"""The demo: a simulated study whose truth is known."""

import zlib
from datetime import date
from pathlib import Path

from foldaudit._base.errors import UserError
from foldaudit.simulation.colabfold import Planned, write_job
from foldaudit.simulation.entries import entry_text
from foldaudit.simulation.proteins import SimulatedProtein, cryptic_pockets, fold_switchers
from foldaudit.study import STUDY_FILE
from foldaudit.study.schema import OTHER

_HEADER = """\
# SIMULATED by `foldaudit demo`. No predictor made these models, and the second states, the PDB
# entries and their dates are made up. The chains come from the PDB entries 2gtl and 7ok9.
simulated = true

[[predictions]]
path = "predictions/{method}/{target}"
weights = "sim-weights"

[weights.sim-weights]
cutoff = 2018-04-30

[pdb]
folders = ["pdb"]
complete = true
"""
_FIRST_YEAR, _FIRST_YEAR_AFTER_CUTOFF = 2005, 2019

# By method, then target: models in the first state, in the second, confidently wrong, and unsure.
FOLD_TRUTH = {
    "sim-full-msa": [(10, 0, 0, 0), (9, 0, 1, 0), (8, 2, 0, 0), (7, 0, 3, 0)],
    "sim-subsampled": [(8, 6, 2, 4), (10, 3, 3, 4), (9, 5, 2, 4), (9, 0, 6, 5)],
    "sim-clustered": [(3, 4, 3, 5), (6, 0, 4, 5), (0, 7, 2, 6), (4, 0, 7, 4)],
}
# By target: entries in the first and the second state before the cut-off, and then after it.
FOLD_ENTRIES = [(3, 1, 1, 1), (4, 0, 0, 2), (2, 2, 0, 0), (3, 0, 1, 1)]
POCKET_ENTRIES = [
    *((12, 0, 1, 3), (11, 1, 2, 2), (10, 2, 2, 2), (7, 5, 0, 4)),
    *((5, 7, 4, 0), (3, 9, 2, 2), (1, 11, 2, 2), (0, 12, 3, 1)),
]
POCKET_TRUTH = {
    "sim-copycat": [(closed, opened, 1, 1) for closed, opened, _, _ in POCKET_ENTRIES],
    "sim-explorer": [(12 - n, n, 1, 1) for n in (7, 4, 9, 3, 4, 8, 2, 7)],
}
_DEPTHS = {"sim-subsampled": (128, 16), "sim-clustered": (32,), "sim-explorer": (128, 16)}


def write_demo(folder: Path) -> None:
    """Write the study into `folder`, unless it is there already."""
    file = folder / STUDY_FILE
    if file.exists():
        if not file.read_text("utf-8", "replace").startswith(_HEADER.splitlines()[0]):
            raise UserError(f"{file} is a study of your own. Choose another folder for the demo")
        return
    sections = [_HEADER]
    for proteins, truth, entries in (
        (fold_switchers(), FOLD_TRUTH, FOLD_ENTRIES),
        (cryptic_pockets(), POCKET_TRUTH, POCKET_ENTRIES),
    ):
        for index, protein in enumerate(proteins):
            for method, counts in truth.items():
                _write_models(folder, protein, method, counts[index])
            released = _write_entries(folder, protein, len(sections), entries[index])
            sections.append(protein.write_references(folder, released))
    file.write_text("\n".join(sections), "utf-8")


def _write_models(
    folder: Path, protein: SimulatedProtein, method: str, counts: tuple[int, ...]
) -> None:
    kinds = [*map(Planned, protein.states), Planned(OTHER), Planned(OTHER, is_confident=False)]
    plan = [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]
    depths = _DEPTHS.get(method, (512,))
    share = len(plan) // len(depths)
    for index, depth in enumerate(depths):
        job = Path(method, protein.name, f"max_{depth}")
        seed = zlib.crc32(job.as_posix().encode())
        write_job(folder / "predictions" / job, protein, plan[index * share :][:share], seed, depth)


def _write_entries(
    folder: Path, protein: SimulatedProtein, number: int, counts: tuple[int, ...]
) -> dict[str, date]:
    """Write a target's ensemble, and return when each state was first released."""
    (folder / "pdb").mkdir(exist_ok=True)
    first_years = [_FIRST_YEAR] * 2 + [_FIRST_YEAR_AFTER_CUTOFF] * 2
    entries = [
        (date(year + later, number, 1), state)
        for state, year, count in zip(protein.states * 2, first_years, counts, strict=True)
        for later in range(count)
    ]
    for index, (released, state) in enumerate(entries):
        text = entry_text(protein, state, released, seed=100 * number + index)
        (folder / "pdb" / f"pdb_sim{number:02d}{index:03d}.pdb").write_text(text)
    return {state: released for released, state in sorted(entries, reverse=True)}
