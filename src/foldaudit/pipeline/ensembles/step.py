"""The `ensembles` step: refresh each source, then derive every target's ensemble."""

import polars as pl

from foldaudit._base.fingerprints import fingerprint, package_version
from foldaudit._base.progress import log
from foldaudit.lake import tables
from foldaudit.lake.store import Lake, Rows
from foldaudit.lake.tables import Table
from foldaudit.pipeline.alignments.search import find_alignments
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.ensembles import indexing, membership
from foldaudit.pipeline.ensembles.changes import log_changes
from foldaudit.sources.pdb.source import CANDIDATE_MARGIN, Holdings
from foldaudit.study.loading import Study


def ensembles_inputs(study: Study, lake: Lake) -> str:
    stored = lake.version(tables.TARGETS, tables.PDB_INDEX, tables.PDB_LEDGER)
    described = repr((study.settings.pdb, study.target_rules))
    return fingerprint(described, stored, package_version("foldaudit"))


def update_ensembles(context: RunContext) -> int:
    """Return how many files were indexed or stored."""
    study, lake = context.study, context.lake
    targets = lake.read(tables.TARGETS, ["target", "sequence", "region_start", "region_stop"])
    targets = targets.drop_nulls("sequence")
    holdings = {s.origin: s.refresh(set(targets["sequence"])) for s in context.pdb_sources}
    for problem in sorted({text for each in holdings.values() for text in each.problems.values()}):
        log.warning("The ensemble is stale: %s", problem)
    n_read = sum(indexing.index_new_files(context, *source) for source in holdings.items())

    def inputs() -> dict[str, str]:
        offered = fingerprint(*map(_summary, holdings.values()))
        return {"ensembles": ensembles_inputs(study, lake), "holdings": offered}

    if not inputs().items() <= lake.manifest.inputs.items():
        n_read += _store_candidates(context, targets, holdings)
        derived = _derive(context, targets, holdings)
        changes = log_changes(lake.read(tables.ENSEMBLE_CHAINS), derived[tables.ENSEMBLE_CHAINS])
        lake.commit(append={tables.ENSEMBLE_LOG: changes}, replace=derived, inputs=inputs())
    return n_read


def _summary(holdings: Holdings) -> str:
    files = holdings.files
    sets = (
        sorted(holdings.obsolete),
        sorted(holdings.complete_for),
        sorted(holdings.problems.items()),
    )
    return fingerprint(
        "".join(files.stamps), "".join(files.stamps.values()), repr((files.passed_over, *sets))
    )


def _in_sources(lake: Lake, ledger: Table, holdings: dict[str, Holdings]) -> pl.DataFrame:
    """Return a ledger's rows from the study's sources, with `is_present`."""
    is_present = pl.any_horizontal(
        pl.lit(False),
        *(
            (pl.col("origin") == origin) & pl.col("path").is_in(list(each.files.stamps))
            for origin, each in holdings.items()
        ),
    )
    rows = lake.latest(ledger).filter(pl.col("origin").is_in(list(holdings)))
    return rows.with_columns(is_present=is_present)


def _search(
    context: RunContext, targets: pl.DataFrame, index: pl.DataFrame, margin: float
) -> pl.DataFrame:
    ids = index["sequence_ids"].explode().drop_nulls()
    alignments = find_alignments(context, targets, tables.PDB_SEQUENCES, ids)
    return alignments.filter(membership.is_member(context.study, margin))


def _store_candidates(
    context: RunContext, targets: pl.DataFrame, holdings: dict[str, Holdings]
) -> int:
    index = _in_sources(context.lake, tables.PDB_INDEX, holdings).filter("is_present")
    close = _search(context, targets, index, CANDIDATE_MARGIN)["sequence_id"]
    listed = index.select("path", "sequence_ids").explode("sequence_ids")
    paths = set(listed.filter(pl.col("sequence_ids").is_in(close.implode()))["path"])
    return sum(indexing.store_candidates(context, *source, paths) for source in holdings.items())


def _derive(
    context: RunContext, targets: pl.DataFrame, holdings: dict[str, Holdings]
) -> dict[Table, Rows]:
    lake, sources = context.lake, holdings.values()
    stored = _in_sources(lake, tables.PDB_LEDGER, holdings)
    # An entry that one folder has lost is not withdrawn while another source still offers it.
    offered = {
        origin: set(stored.filter("is_present", origin=origin)["pdb_id"]) for origin in holdings
    }
    current = set().union(*(offered[o] - each.obsolete for o, each in holdings.items()))
    withdrawn = {
        pdb_id
        for origin, each in holdings.items()
        for pdb_id in each.obsolete
        if pdb_id in offered[origin] or pdb_id not in current
    }
    entries = membership.choose_files(stored, withdrawn)
    members = membership.ensemble_chains(lake, entries, _search(context, targets, entries, 0.0))
    status = [
        {
            "target": target,
            "is_complete": any(sequence in each.complete_for for each in sources),
            "stale_reason": next(
                (e.problems[sequence] for e in sources if sequence in e.problems), None
            ),
        }
        for target, sequence in (targets["target", "sequence"].rows() if holdings else ())
    ]
    index = _in_sources(lake, tables.PDB_INDEX, holdings).filter("is_present")
    return {
        tables.ENSEMBLES: tables.ENSEMBLES.from_rows(status),
        tables.ENSEMBLE_CHAINS: members.select(tables.ENSEMBLE_CHAINS.columns),
        tables.PDB_FILES: indexing.list_files(index, members, holdings).select(
            tables.PDB_FILES.columns
        ),
    }
