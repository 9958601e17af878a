"""The one path by which models, PDB chains and references are measured."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from foldaudit.arrays import Floats
from foldaudit.metrics import further
from foldaudit.metrics.folds import backbone_rmsds, fold_scores
from foldaudit.metrics.gauge import Comparison, Gauge, UnmeasurableError
from foldaudit.metrics.segments import segment_rmsd
from foldaudit.metrics.sites import site_measures
from foldaudit.structures.model import Chain

_AT_A_TIME = 128

Measurement = dict[str, Any]
Columns = dict[str, Floats]  # a value, or a row of values, for each chain


def _region_plddt(comparison: Comparison) -> Columns:
    return {"region_plddt": comparison.region_plddt()}


def _segment(comparison: Comparison) -> Columns:
    return {"rmsd_segment": segment_rmsd(comparison)}


_STATE = (fold_scores, backbone_rmsds, _region_plddt)
_MEASURES: dict[str, tuple[Callable[[Comparison], Columns], ...]] = {
    "fold": _STATE,
    "loop": (*_STATE, _segment),
    "side_chain": (*_STATE, _segment),
    "site": (site_measures,),
    "template": (further.template_scores,),
    "distance": (further.residue_distance,),
    "flexibility": (further.b_factor_scores,),
}


def measure(gauge: Gauge, chains: Iterable[Chain]) -> Iterator[tuple[Chain, Measurement]]:
    """Measure chains against a gauge. What can't be measured is None, or left out."""
    for alike in _alike(chains):
        comparison = Comparison(gauge, alike)
        shared: Measurement = {
            "n_region_residues": len(comparison.placement.paired),
            "region_coverage": comparison.placement.coverage,
        }
        columns: dict[str, list[Any]] = {}
        try:
            for function in _MEASURES[gauge.kind]:
                columns |= {
                    name: _nullable(values) for name, values in function(comparison).items()
                }
        except UnmeasurableError as error:
            shared["unscored_reason"] = str(error)
        for index, chain in enumerate(alike):
            yield chain, shared | {name: values[index] for name, values in columns.items()}


def _nullable(values: Floats) -> list[Any]:
    is_missing = np.isnan(values if values.ndim == 1 else values.sum(axis=1))
    return [
        None if missing else v
        for missing, v in zip(is_missing.tolist(), values.tolist(), strict=True)
    ]


def _alike(chains: Iterable[Chain]) -> Iterable[list[Chain]]:
    """Group the chains whose residues pair in the same way with any reference."""
    groups: dict[object, list[Chain]] = defaultdict(list)
    for chain in chains:
        groups[chain.structure.topology.digest, chain.name, chain.breaks].append(chain)
    # A few at a time, so that their arrays stay in the processor's cache.
    return (
        alike[i : i + _AT_A_TIME]
        for alike in groups.values()
        for i in range(0, len(alike), _AT_A_TIME)
    )
