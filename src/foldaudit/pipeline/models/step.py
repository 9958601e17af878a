"""The `models` step: read what is new, then derive the study's models from the ledger."""

from foldaudit._base.fingerprints import file_stamp, fingerprint, package_version
from foldaudit.lake import tables
from foldaudit.lake.store import Lake
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.models.ingestion import ingest
from foldaudit.pipeline.models.matching import matching_rules
from foldaudit.pipeline.models.study_models import list_study_models
from foldaudit.sources.predictors.finding import find_predictions
from foldaudit.study.loading import Study


def models_inputs(study: Study, lake: Lake) -> str:
    matching = matching_rules(study)
    stored = (tables.TARGETS, tables.REFERENCE_STATES, tables.FILE_LEDGER, tables.FRAME_LEDGER)
    entries = study.settings.predictions
    ptm_tables = [file_stamp(study.resolve(each.ptm_table)) for each in entries if each.ptm_table]
    described = repr((entries, matching, ptm_tables))
    return fingerprint(described, lake.version(*stored), package_version("foldaudit"))


def update_models(context: RunContext) -> int:
    """Return how many files were read."""
    study, lake = context.study, context.lake
    found = find_predictions(study, study.settings.predictions)
    n_read = ingest(context, found)
    on_disk = fingerprint("".join(found.stamps), *found.stamps.values(), repr(found.passed_over))
    inputs = {"models": models_inputs(study, lake), "found": on_disk}
    if not inputs.items() <= lake.manifest.inputs.items():
        derived = list_study_models(context, found)
        lake.commit(
            replace={t: rows.select(t.columns) for t, rows in derived.items()}, inputs=inputs
        )
    return n_read
