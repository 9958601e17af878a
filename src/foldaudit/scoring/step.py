"""The `scores` step: wanted measurements minus stored ones."""

from collections.abc import Iterator

import polars as pl

from foldaudit.fingerprints import fingerprint
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import locate_structures
from foldaudit.metrics.gauge import Gauge, metric_version
from foldaudit.progress import Progress
from foldaudit.scoring.batches import MeasureTask, measure_batch
from foldaudit.scoring.spot_checks import SpotCheck, sample_rows
from foldaudit.session import Session
from foldaudit.study.loading import Study
from foldaudit.targets.stored_gauges import load_gauges
from foldaudit.workers.batching import batched

# In pairs of residues, which is what TM-align's time grows with.
_BATCH_COST = (1e6, 4e7)
_LEAST_COST = 5_000

_CHAIN = ("target", "structure_id", "chain")
_EXPERIMENTS = (tables.ENSEMBLE_CHAINS, tables.REFERENCE_STATES)


def scores_inputs(_study: Study, lake: Lake) -> str:
    read = (*_EXPERIMENTS, tables.MODELS, tables.MODEL_CHAINS, tables.GAUGES)
    return fingerprint(lake.version(*read), metric_version())


def wanted_measurements(lake: Lake) -> pl.DataFrame:
    """Return the key of every measurement that the study needs."""
    experiments = pl.concat(lake.read(table, _CHAIN) for table in _EXPERIMENTS)
    models = lake.read(tables.MODEL_CHAINS, [*_CHAIN, *tables.MODELS.key])
    templated = lake.read(tables.MODELS, [*tables.MODELS.key, "template"]).drop_nulls()
    only_for = {
        "flexibility": experiments,
        "template": models.join(templated, on=tables.MODELS.key),
    }
    everything = pl.concat([experiments, models.select(_CHAIN)])
    wanted = [
        only_for.get(str(kind), everything)
        .join(gauges, on="target")
        .select(tables.MEASUREMENTS.key)
        for (kind,), gauges in lake.read(tables.GAUGES, ["target", "kind", "gauge_id"]).group_by(
            "kind"
        )
    ]
    return pl.concat([lake.read(tables.GAUGES, tables.MEASUREMENTS.key).clear(), *wanted]).unique()


def update_scores(session: Session) -> int:
    """Return how many measurements were made."""
    lake, key = session.lake, tables.MEASUREMENTS.key
    inputs = scores_inputs(session.study, lake)
    if lake.manifest.inputs.get("scores") == inputs:
        return 0
    missing = wanted_measurements(lake).join(
        lake.read(tables.MEASUREMENTS, key), on=key, how="anti"
    )
    if len(missing):
        progress = Progress("Making", len(missing), "measurement")
        for rows in session.workers.run(measure_batch, _tasks(session, missing)):
            lake.commit(append={tables.MEASUREMENTS: rows})
            progress.advance(len(rows))
    lake.commit(inputs={"scores": inputs})
    return len(missing)


def _tasks(session: Session, missing: pl.DataFrame) -> Iterator[MeasureTask]:
    lake = session.lake
    gauges = load_gauges(lake, set(missing["gauge_id"].unique()))
    costs = {gauge_id: _cost(gauge) for gauge_id, gauge in gauges.items()}
    total = sum(
        costs[gauge_id] * count for gauge_id, count in missing["gauge_id"].value_counts().rows()
    )
    size = session.workers.batch_size(total, *_BATCH_COST)
    by_kernel = [gauge_id for gauge_id, gauge in gauges.items() if gauge.tm_engine != "tmtools"]
    candidates = missing.filter(pl.col("gauge_id").is_in(by_kernel)).sort(tables.MEASUREMENTS.key)
    seed = scores_inputs(session.study, lake)
    spot_check = SpotCheck(seed, frozenset(candidates[sample_rows(len(candidates), seed)].rows()))
    located = locate_structures(lake).join(missing, on="structure_id", maintain_order="left")
    for (part,), rows in located.group_by("part", maintain_order=True):
        keys = rows.select(tables.MEASUREMENTS.key).rows()
        for wanted in batched(keys, lambda key: costs[key[-1]], size):
            used = {gauge_id: gauges[gauge_id] for _, _, gauge_id in wanted}
            yield MeasureTask(lake.root / str(part), wanted, used, metric_version(), spot_check)


def _cost(gauge: Gauge) -> int:
    return max(int(gauge.reference.is_observed.sum()) ** 2, _LEAST_COST)
