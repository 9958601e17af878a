"""The demo: a simulated study whose truth is known."""

from pathlib import Path

from foldaudit.errors import UserError
from foldaudit.simulation.colabfold import Planned, write_job
from foldaudit.simulation.proteins import fold_switchers
from foldaudit.study.loading import STUDY_FILE

_HEADER = """\
# SIMULATED by `foldaudit demo`. No predictor made these models, and the second states are made up.
# The chains come from PDB entry 2gtl (Royer et al. 2006).
simulated = true
"""
_ENTRIES = """
[[predictions]]
path = "predictions/{method}/{target}"
"""

# For each method and target in turn: models that are native, switched, confidently wrong, unsure.
FOLD_TRUTH = {
    "sim-full-msa": [(10, 0, 0, 0), (9, 0, 1, 0), (8, 2, 0, 0), (7, 0, 3, 0)],
    "sim-subsampled": [(8, 6, 2, 4), (10, 3, 3, 4), (9, 5, 2, 4), (9, 0, 6, 5)],
    "sim-clustered": [(3, 4, 3, 5), (6, 0, 4, 5), (0, 7, 2, 6), (4, 0, 7, 4)],
}
_DEPTHS = {"sim-full-msa": (512,), "sim-subsampled": (128, 16), "sim-clustered": (32,)}


def write_demo(folder: Path) -> None:
    """Write the study into `folder`, unless it is there already."""
    file = folder / STUDY_FILE
    if file.exists():
        if not file.read_text("utf-8", "replace").startswith(_HEADER.splitlines()[0]):
            raise UserError(f"{file} is a study of your own. Choose another folder for the demo")
        return
    proteins = fold_switchers()
    for method_number, (method, truth) in enumerate(FOLD_TRUTH.items()):
        for number, (protein, counts) in enumerate(zip(proteins, truth, strict=True)):
            plan, depths = _plan(*counts), _DEPTHS[method]
            share = len(plan) // len(depths)
            for index, depth in enumerate(depths):
                job = folder / "predictions" / method / protein.name / f"max_{depth}"
                seed = 100 * method_number + 10 * number + index
                write_job(job, protein, plan[index * share : (index + 1) * share], seed, depth)
    targets = "".join(f"\n{protein.write_references(folder)}" for protein in proteins)
    file.write_text(_HEADER + targets + _ENTRIES, "utf-8")


def _plan(native: int, switched: int, wrong: int, unsure: int) -> list[Planned]:
    return (
        [Planned("native")] * native
        + [Planned("switched")] * switched
        + [Planned("other")] * wrong
        + [Planned("other", is_confident=False)] * unsure
    )
