"""The one path by which models, PDB chains and references are measured."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldaudit.metrics.comparison import AlikeChains, Comparison, UnmeasurableError
from foldaudit.metrics.metric import MeasurementSpec
from foldaudit.structures.model import Chain

_FAILED = "the prediction failed: its coordinates are not numbers, are huge, or are all one point"
_AT_A_TIME = 128  # chains; their arrays then stay in the processor's cache


class Measurement(NamedTuple):
    spec: MeasurementSpec
    chain: Chain
    values: dict[str, Any]  # by column, None where undefined; or only `unscored_reason`


def measure(specs: Sequence[MeasurementSpec], chains: Iterable[Chain]) -> Iterator[Measurement]:
    """Measure each chain by each spec, in no particular order."""
    for alike in alike_groups(chains):
        subjects: dict[str | None, AlikeChains] = {None: AlikeChains(alike)}
        subjects |= {s.reference.id: Comparison(alike, s.reference) for s in specs if s.reference}
        for spec in specs:
            rows = _rows(spec, subjects[spec.reference.id if spec.reference else None])
            yield from (Measurement(spec, *each) for each in zip(alike, rows, strict=True))


def _rows(spec: MeasurementSpec, subject: AlikeChains) -> list[dict[str, Any]]:
    try:
        if subject.chain.structure.has_failed:
            raise UnmeasurableError(_FAILED)
        values = spec.metric.function(subject, *spec.arguments)
    except UnmeasurableError as error:
        return [{"unscored_reason": str(error)} for _ in subject.chains]
    names = spec.metric.columns
    columns = (_nullable(values[name]) for name in names)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _nullable(values: NDArray[Any]) -> list[Any]:
    is_missing = np.isnan(values if values.ndim == 1 else values.sum(axis=1))
    return [
        None if missing else value
        for missing, value in zip(is_missing.tolist(), values.tolist(), strict=True)
    ]


def alike_groups(chains: Iterable[Chain]) -> Iterable[list[Chain]]:
    """Group the chains whose residues pair in the same way with any reference."""
    groups: dict[object, list[Chain]] = defaultdict(list)
    for chain in chains:
        whole = chain.structure
        groups[whole.topology.digest, whole.has_failed, chain.name, chain.breaks].append(chain)
    return (
        alike[start : start + _AT_A_TIME]
        for alike in groups.values()
        for start in range(0, len(alike), _AT_A_TIME)
    )
