"""What was left out, and why."""

from collections.abc import Iterator
from typing import get_args

from foldaudit._base.wording import counted, listed
from foldaudit.sources.outcomes import Status
from foldaudit.warehouse.connection import Connection, records
from foldaudit.warehouse.findings.brevity import MOST_REASONS, and_more, see

_UNSCORED = {
    "impossible": "no possible chain (torn apart, or with no usable coordinates)",
    "incomplete": "too little of what is measured",
    "unresolved": "of an unresolved target",
    "no_states": "of a protein with no states, and so only grouped by shape",
}


def describe_unscored(connection: Connection) -> Iterator[str]:
    query = "select target from target_status where not is_resolved order by target"
    if unresolved := [row["target"] for row in records(connection, query)]:
        yield (
            f"{counted(len(unresolved), 'target')} unresolved: "
            f"{listed(unresolved)}{see('target_status')}."
        )
    query = "select target from target_status where is_resolved and has_site is false order by all"
    if siteless := [row["target"] for row in records(connection, query)]:
        yield f"No state of {listed(siteless)} holds the ligand, so no pocket is measured."
    query = """
        select unscored_cause, count(distinct (model_id, chain)) as n from model_states
        where unscored_cause is not null group by unscored_cause order by n desc, unscored_cause
    """
    for row in records(connection, query):
        cause = _UNSCORED[row["unscored_cause"]]
        yield f"{counted(row['n'], 'model chain')}: {cause}{see('model_states')}."


def describe_files(connection: Connection) -> Iterator[str]:
    rows = records(connection, "select status, count(*) as n from files group by status")
    counts = dict.fromkeys(get_args(Status), 0) | {row["status"]: row["n"] for row in rows}
    yield (
        f"{counts['ingested']:,} ingested, {counted(counts['copy'], 'copy', 'copies')}, "
        f"{counts['skipped']:,} skipped, {counts['rejected']:,} rejected."
    )
    query = """
        select status, reason, count(*) as n, min(path) as example from files
        where status in ('rejected', 'skipped')
        group by status, reason order by status, n desc, reason
    """
    reasons = records(connection, query)
    for row in reasons[:MOST_REASONS]:
        others = f" and {row['n'] - 1:,} more" if row["n"] > 1 else ""
        yield f"{row['status'].capitalize()} {row['example']}{others}: {row['reason']}."
    yield from and_more(len(reasons) - MOST_REASONS, "reason", "files")
    query = """
        select
            (select count(*) from files where not is_present and status = 'ingested') as n_gone,
            (select count(distinct model_id) from stored.models where is_experimental) as n_real
    """
    (row,) = records(connection, query)
    if row["n_gone"]:
        yield f"No longer on disk, and counted from the lake: {counted(row['n_gone'], 'file')}."
    if row["n_real"]:
        yield f"Counted as predictions, though their headers name an experiment: {row['n_real']:,}."
