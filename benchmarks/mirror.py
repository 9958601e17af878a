"""Indexing a simulated mirror, and searching many sequences."""

import gzip
import shutil

import gemmi
import numpy as np
import polars as pl

from benchmarks.inputs import in_pool
from benchmarks.measuring import timed
from foldaudit.lake.structures import sequence_id
from foldaudit.lake.tables import PDB_SEQUENCES
from foldaudit.pipeline.alignments.search import find_alignments
from foldaudit.pipeline.context import open_context
from foldaudit.pipeline.ensembles.step import update_ensembles
from foldaudit.pipeline.targets import update_targets
from foldaudit.simulation.proteins import fold_switchers
from foldaudit.study.loading import load_study

_ENTRIES, _SEQUENCES, _TARGETS = 20_000, 200_000, 92
_PDB_ENTRIES, _PDB_GIGABYTES = 260_000, 90
_LETTERS = np.array(list("ACDEFGHIKLMNPQRSTVWY"))


def run(folder):
    protein = fold_switchers()[0]
    shutil.rmtree(folder / "data_lake", ignore_errors=True)
    if not (folder / "study.toml").exists():
        in_pool(_write_entries, [(folder, protein, range(i, _ENTRIES, 20)) for i in range(20)])
        (folder / "study.toml").write_text(
            f"{protein.write_references(folder)}[pdb]\nfolders = ['pdb']\n"
        )
    seconds = []
    for _ in range(2):
        with open_context(load_study(folder)) as context:
            update_targets(context)
            seconds.append(timed(update_ensembles, context)[0])
    gigabytes = sum(file.stat().st_size for file in folder.glob("pdb/*/*")) / 1e9
    yield f"first pass over {_ENTRIES:,} entries ({gigabytes:.1f} GB)", f"{seconds[0]:.1f} s"
    yield "unchanged", f"{seconds[1] / seconds[0]:.1%} ({seconds[1]:.2f} s)"
    yield (
        f"  projected by bytes to the PDB's {_PDB_GIGABYTES} GB",
        f"{seconds[0] * _PDB_GIGABYTES / gigabytes / 60:.0f} min",
    )
    yield (
        f"  unchanged, projected to its {_PDB_ENTRIES:,} entries",
        f"{seconds[1] * _PDB_ENTRIES / _ENTRIES:.0f} s",
    )
    yield from _search(folder)


def _random_sequence(random, length):
    return "".join(random.choice(_LETTERS, length))


def _write_entries(folder, protein, numbers):
    """Write tetramers. One in a hundred declares the target's sequence, and the rest a random one."""
    for number in numbers:
        random = np.random.default_rng(number)
        structure = protein.structure(protein.sample("native", random), random.gamma(9, 2.5, 150))
        own = protein.chain.sequence
        sequence = own if number % 100 == 0 else _random_sequence(random, len(own))
        structure.entities[0].full_sequence = gemmi.expand_one_letter_sequence(
            sequence, gemmi.ResidueKind.AA
        )
        for name in "BCD":
            structure[0].add_chain(structure[0][0].clone()).name = name
        structure.assign_subchains(force=True)
        structure.entities[0].subchains = [
            chain.get_polymer().subchain_id() for chain in structure[0]
        ]
        structure.info["_exptl.method"] = "SIMULATED"
        file = folder / "pdb" / f"{number % 1000:03d}" / f"pdb_sim{number:05d}.cif.gz"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(gzip.compress(structure.make_mmcif_document().as_string().encode(), 1))


def _search(folder):
    """Search random sequences of the PDB's usual lengths, with 20 near copies of each target."""
    random = np.random.default_rng(0)
    lengths = random.gamma(3, 100, _SEQUENCES).astype(int) + 30
    sequences = [_random_sequence(random, length) for length in lengths]
    targets = sequences[:_TARGETS]
    for index in range(_TARGETS, 21 * _TARGETS):
        sequences[index] = targets[index % _TARGETS][:-5] + _random_sequence(random, 5)
    rows = pl.DataFrame({"sequence_id": list(map(sequence_id, sequences)), "sequence": sequences})
    with open_context(load_study(folder)) as context:
        context.lake.commit(append={PDB_SEQUENCES: rows})
        arguments = context, pl.DataFrame({"sequence": targets}), PDB_SEQUENCES, rows["sequence_id"]
        (first, alignments), (again, _) = (
            timed(find_alignments, *arguments),
            timed(find_alignments, *arguments),
        )
    found = alignments.filter(pl.col("identity") >= 0.85, pl.col("coverage") >= 0.5).height
    yield (
        f"{_TARGETS} targets in {_SEQUENCES:,} distinct sequences",
        f"{first:.0f} s; {found} of {21 * _TARGETS} planted",
    )
    yield "  again", f"{again:.1f} s"
