"""The one path by which models, PDB chains and references are measured."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from foldaudit.metrics.folds import backbone_rmsds, fold_scores
from foldaudit.metrics.gauge import Comparison, Gauge
from foldaudit.structures.model import Chain

Measurement = dict[str, float | int | str | None]


def measure(gauge: Gauge, chains: Iterable[Chain]) -> Iterator[tuple[Chain, Measurement]]:
    """Measure chains against a gauge. What can't be measured is None."""
    for alike in _alike(chains):
        comparison = Comparison(gauge, alike)
        shared: Measurement = {
            "n_region_residues": len(comparison.placement.paired),
            "region_coverage": comparison.placement.coverage,
        }
        columns = {
            **fold_scores(comparison),
            **backbone_rmsds(comparison),
            "region_plddt": comparison.region_plddt(),
        }
        for chain, values in zip(alike, np.column_stack(list(columns.values())), strict=True):
            numbers = [None if np.isnan(value) else value for value in values.tolist()]
            yield chain, shared | dict(zip(columns, numbers, strict=True))


def _alike(chains: Iterable[Chain]) -> Iterable[list[Chain]]:
    """Group the chains whose residues pair in the same way with any reference."""
    groups: dict[object, list[Chain]] = defaultdict(list)
    for chain in chains:
        groups[chain.structure.topology.digest, chain.name, chain.breaks].append(chain)
    return groups.values()
