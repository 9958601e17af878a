"""What a warehouse shows, in plain sentences with their counts."""

from collections.abc import Iterator
from typing import Any, get_args

from foldaudit._base.wording import counted, listed, number
from foldaudit.metrics.state_rules import CHAKRAVARTY
from foldaudit.sources.outcomes import Status
from foldaudit.study.benchmarks import FOLD_SWITCH_92
from foldaudit.warehouse.connection import Connection, records

_MOST_METHODS = 12
_MOST_REASONS = 4
_UNSCORED = {
    "impossible": "no possible chain, with neighbours torn apart. `model_states` says how far",
    "incomplete": "too little of what is measured. `model_states` says what is lacking",
    "unresolved": "of an unresolved target",
    "no_states": "of a target with no states. `clusters` groups them",
}


def findings(connection: Connection) -> dict[str, list[str]]:
    """Return sentences by heading, leaving out the headings with nothing to say."""
    sections = {
        "Success": _success,
        "Rules": _rules,
        "False positives": _false_positives,
        "Memorization": _memorization,
        "PDB ensembles": _ensembles,
        "Not scored": _unscored,
        "Files": _files,
    }
    written = {heading: list(write(connection)) for heading, write in sections.items()}
    return {heading: sentences for heading, sentences in written.items() if sentences}


def is_simulated(connection: Connection) -> bool:
    return records(connection, "from stored.publication")[0]["is_simulated"]


def count_matched_chains(connection: Connection, of_models: bool) -> int:
    query = f"select count(*) as n from stored.{'model' if of_models else 'ensemble'}_chains"
    return records(connection, query)[0]["n"]


def count_departed_models(connection: Connection) -> int:
    """Count the models that the warehouse before this one held, and this one doesn't."""
    return records(connection, "from stored.publication")[0]["n_models_left"]


def _success(connection: Connection) -> Iterator[str]:
    query = "from success_rates where n_targets > 0 order by success_rate desc, method"
    rows = records(connection, query)
    for row in rows[:_MOST_METHODS]:
        given = f" {row['n_given_state']:,} of them had a state's structure as their template."
        yield (
            f"{row['method']} finds {_every_state(row)}, in {counted(row['n_models'], 'model')}."
            + (given if row["n_given_state"] else "")
        )
    if len(rows) > _MOST_METHODS:
        yield f"`success_rates` has {counted(len(rows) - _MOST_METHODS, 'more method')}."
    aside = (
        ", not counting models that had a state as template"
        if any(row["n_given_state"] for row in rows)
        else ""
    )
    for row in records(connection, "from combined_success_rate where n_targets > 0"):
        if len(rows) > 1:
            yield f"All methods together find {_every_state(row)}{aside}."
    query = """
        select target, method, state, state_counts.n_models, target_success.n_models as n_scored
        from target_success inner join state_counts using (target, method)
        where n_states = 1 and state != 'other' order by target, method
    """
    alone = records(connection, query)
    for row in alone[:_MOST_METHODS]:
        yield (
            f"{row['target']} has one state, and so no success rate. {row['method']} has "
            f"{number(row['n_models'])} of {counted(row['n_scored'], 'model')} in {row['state']}."
        )
    if len(alone) > _MOST_METHODS:
        yield "`state_counts` has the other targets with one state."


def _every_state(row: dict[str, Any]) -> str:
    return (
        f"every state for {row['n_successes']} of {counted(row['n_targets'], 'target')} "
        f"({row['success_rate']:.0%}; 95% interval {row['ci_low']:.0%} to {row['ci_high']:.0%})"
    )


def _rules(connection: Connection) -> Iterator[str]:
    query = """
        select kind, list(target order by target) as targets from target_status
        where given_kind is null and kind is not null and is_derived group by kind order by kind
    """
    if rows := records(connection, query):
        kinds = "; ".join(f"{row['kind']} for {listed(row['targets'], 3)}" for row in rows)
        yield f"Kinds derived from the references: {kinds}. `target_status` says what moves."
    query = """
        select given_kind, kind, list(target order by target) as targets from target_status
        where given_kind != kind group by given_kind, kind order by given_kind, kind
    """
    for row in records(connection, query):
        yield (
            f"Judged as a {row['kind']} and not a {row['given_kind']}, whose rule can't tell the "
            f"references apart: {counted(len(row['targets']), 'target')} "
            f"({listed(row['targets'], 3)})."
        )
    query = """
        select method, count(*) as n_targets, count(*) filter (where is_success) as n_by_paper,
            count(*) filter (where is_success != is_flipped) as n_by_ours
        from rule_successes inner join (
            select target, benchmark from target_status
        ) using (target)
        where benchmark = ? and rule = ? group by method order by method limit ?
    """
    for row in records(connection, query, FOLD_SWITCH_92, CHAKRAVARTY.name, _MOST_METHODS):
        yield (
            f"{row['method']}, on {FOLD_SWITCH_92}: {row['n_by_ours']} of "
            f"{counted(row['n_targets'], 'target')} by our rules, and {row['n_by_paper']} by the "
            "paper's TM-score rule alone."
        )


def _false_positives(connection: Connection) -> Iterator[str]:
    query = "from false_positive_summary where n_confident > 0 order by method limit ?"
    for row in records(connection, query, _MOST_METHODS):
        rates = f"{row['pooled_false_positive_rate']:.0%}"
        if row["n_confident_targets"] > 1:
            rates += f" pooled; {row['mean_false_positive_rate']:.0%} averaged over targets"
        between = f" Between two states: {number(row['n_between'])}."
        near = f" Near misses among them: {number(row['n_near_misses'])}."
        yield (
            (
                f"{row['method']}: {number(row['n_false'])} of "
                f"{counted(row['n_confident'], 'confident model')} in no known state ({rates})."
            )
            + (near if row["n_near_misses"] else "")
            + (between if row["n_between"] else "")
        )


def _memorization(connection: Connection) -> Iterator[str]:
    query = """
        from memorization_verdicts where exists (from stored.ensembles) order by method limit ?
    """
    for row in records(connection, query, _MOST_METHODS):
        yield (
            f"{row['method']}: {row['verdict']} ({row['evidence']}). Targets with an unseen state "
            f"found: {row['n_unseen_found']}; with only seen states found: {row['n_only_seen']}."
        )
    query = """
        select method, count(distinct target) as n_targets, count(distinct model_id) as n_models,
            count(distinct model_id) filter (where state not in (only_state, 'other')) as n_false
        from model_states inner join stored.targets using (target)
        where state is not null and only_state is not null group by method order by method limit ?
    """
    for row in records(connection, query, _MOST_METHODS):
        yield (
            f"{row['method']}, on {counted(row['n_targets'], 'single-fold control')}: "
            f"{number(row['n_false'])} of {counted(row['n_models'], 'model')} in a state that the "
            "protein doesn't have."
        )


def _ensembles(connection: Connection) -> Iterator[str]:
    query = """
        select count(*) as n_targets, bool_and(is_complete) as is_complete,
            (select count(distinct (pdb_id, chain)) from pdb_states) as n_chains,
            (select count(distinct (pdb_id, chain)) from pdb_states where state is null)
                as n_unscored,
            list(distinct stale_reason) as stale_reasons,
            (select count(*) from pdb_files where status = 'rejected') as n_rejected
        from ensemble_status
    """
    (row,) = records(connection, query)
    if not row["n_targets"]:
        return
    yield (
        f"{counted(row['n_chains'], 'chain')} for {counted(row['n_targets'], 'target')}, "
        f"{row['n_unscored']:,} of them unscored, from "
        + (
            "the whole PDB."
            if row["is_complete"]
            else "part of the PDB: no state counts as unseen."
        )
    )
    for reason in sorted(filter(None, row["stale_reasons"]))[:_MOST_REASONS]:
        yield f"The ensemble is STALE, and the last good one is kept: {reason}."
    if row["n_rejected"]:
        yield f"Rejected: {counted(row['n_rejected'], 'PDB file')}. `pdb_files` says why."
    query = """
        select refreshed_at::date as day,
            histogram(change) filter (where is_first_of_chain) as changes,
            list(distinct target || ' ' || state) filter (where is_new_state) as new_states
        from (
            select *, row_number() over (partition by refreshed_at, pdb_id, chain, change) = 1
                as is_first_of_chain
            from ensemble_changes where not is_first_refresh
        )
        group by refreshed_at order by refreshed_at desc limit 1
    """
    for row in records(connection, query):
        changes = ", ".join(
            f"{counted(n, 'chain')} {change}" for change, n in row["changes"].items()
        )
        new = f" First seen: {listed(sorted(row['new_states']))}." if row["new_states"] else ""
        yield f"Last change, on {row['day']}: {changes}.{new}"


def _unscored(connection: Connection) -> Iterator[str]:
    query = "select target from target_status where not is_resolved order by target"
    if unresolved := [row["target"] for row in records(connection, query)]:
        yield (
            f"{counted(len(unresolved), 'target')} unresolved: "
            f"{listed(unresolved)}. `target_status` says why."
        )
    query = "select target from target_status where is_resolved and has_site is false order by all"
    if siteless := [row["target"] for row in records(connection, query)]:
        yield f"No state holds the site's ligand for {listed(siteless)}: no is_bound, no volumes."
    query = """
        select unscored_cause, count(distinct (model_id, chain)) as n from model_states
        where unscored_cause is not null group by unscored_cause order by n desc, unscored_cause
    """
    for row in records(connection, query):
        yield f"{counted(row['n'], 'model chain')}: {_UNSCORED[row['unscored_cause']]}."


def _files(connection: Connection) -> Iterator[str]:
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
    for row in reasons[:_MOST_REASONS]:
        others = f" and {row['n'] - 1:,} more" if row["n"] > 1 else ""
        yield f"{row['status'].capitalize()} {row['example']}{others}: {row['reason']}."
    if len(reasons) > _MOST_REASONS:
        yield f"`files` has {counted(len(reasons) - _MOST_REASONS, 'more reason')}."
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
