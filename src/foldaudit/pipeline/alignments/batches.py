"""A worker's job: align a batch of sequences with the targets'."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from foldaudit.lake.structures import sequence_id
from foldaudit.lake.tables import ALIGNMENTS
from foldaudit.structures.alignment import SequencePanel, align


@dataclass(frozen=True)
class AlignTask:
    panel_id: str
    targets: list[str]
    sequences: list[str]


def align_batch(task: AlignTask) -> tuple[int, pa.Table]:
    """Return how many sequences were aligned, and their rows for `alignments`."""
    batch = SequencePanel(task.sequences)
    found: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for target in task.targets:
        for sequence in batch.related_to(target):
            pairs = align(target, sequence)
            found[sequence].append(
                {"target_sequence_id": sequence_id(target), "evalue": pairs.evalue}
                | {"n_aligned": pairs.n_aligned, "n_identical": pairs.n_identical}
                | {"identity": pairs.identity, "coverage": pairs.n_aligned / len(target)}
                | {"aligned_start": pairs.first[0], "aligned_stop": pairs.first[-1] + 1}
            )
    rows = [
        {"panel_id": task.panel_id, "sequence_id": sequence_id(sequence)} | alignment
        for sequence in task.sequences
        for alignment in found[sequence] or [{}]
    ]
    return len(task.sequences), ALIGNMENTS.from_rows(rows)
