"""Which conformations there are, which are known, and which are new."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from foldaudit._base.wording import counted, listed
from foldaudit.warehouse.connection import Connection, records
from foldaudit.warehouse.findings.brevity import and_more

_MOST_TARGETS = 6
_MOST_IN_DETAIL = 3  # targets whose conformations are listed one by one
_MOST_OF_A_TARGET = 4
_MOST_NAMED = 6

_NEAREST_IN_TRAINING = """
    from nearest_training_chains
    semi join (
        select target, conformation, weights
        from model_conformations inner join stored.models using (model_id, method)
    ) using (target, conformation, weights)
    where tm_chain is not null
    qualify row_number() over (partition by target, conformation order by tm_chain desc, weights)
        = 1
"""

Row = dict[str, Any]


def describe_conformations(connection: Connection) -> Iterator[str]:
    rows = records(connection, "from conformations order by target, conformation")
    by_target = {target: list(own) for target, own in groupby(rows, itemgetter("target"))}
    query = """
        select target, count(distinct model_id) as n_models,
            count(distinct model_id) filter (where conformation is not null) as n_grouped
        from model_conformations group by target
    """
    totals = {row["target"]: row for row in records(connection, query)}
    targets = sorted(
        by_target.keys() | totals.keys(), key=lambda t: (-len(by_target.get(t, ())), t)
    )
    for target in targets[:_MOST_TARGETS]:
        yield _summary(target, by_target.get(target, []), totals.get(target))
        if len(targets) <= _MOST_IN_DETAIL:
            yield from _list_largest(target, by_target.get(target, []))
    yield from and_more(len(targets) - _MOST_TARGETS, "protein", "conformations")
    yield from _describe_lack_of_novelty(rows)


def describe_new_conformations(connection: Connection) -> Iterator[str]:
    """Name the models' novel conformations, and the PDB's that no state fits."""
    rows = records(connection, "from conformations where is_novel or is_like_state is false")
    yield from _describe_novel(connection, rows)
    yield from _describe_unfitting(connection, rows)


def _summary(target: str, rows: list[Row], total: Row | None) -> str:
    if not rows:
        return f"{target} has no conformation: no chain is sure of enough of its residues."
    held = total and f", with {total['n_grouped']:,} of its {counted(total['n_models'], 'model')}"
    return f"{target} has {counted(len(rows), 'conformation')}{held or ''}."


def _list_largest(target: str, rows: list[Row]) -> Iterator[str]:
    largest = sorted(rows, key=lambda row: (-row["n_confident"], -row["n_pdb_chains"]))
    for row in sorted(largest[:_MOST_OF_A_TARGET], key=itemgetter("conformation")):
        state = {None: "", "other": ", in no state"}.get(row["state"], f", in {row['state']}")
        motion = f" {row['motion']}" if row["motion"] and not row["is_novel"] else ""
        verdict = ", novel" if row["is_novel"] else state
        yield f"Conformation {row['conformation']}: {_contents(row)}{verdict}.{motion}"
    yield from and_more(len(rows) - _MOST_OF_A_TARGET, "conformation", "conformations")


def _contents(row: Row) -> str:
    models = f"{counted(row['n_models'], 'model')} ({row['n_confident']:,} confident)"
    chains = counted(row["n_pdb_chains"], "PDB chain")
    return " and ".join(filter(None, (row["n_models"] and models, row["n_pdb_chains"] and chains)))


def _describe_novel(connection: Connection, rows: list[Row]) -> Iterator[str]:
    novel = sorted((row for row in rows if row["is_novel"]), key=lambda row: -row["n_confident"])
    nearest = records(connection, _NEAREST_IN_TRAINING) if novel else []
    by_conformation = {(row["target"], row["conformation"]): row for row in nearest}
    for row in novel[:_MOST_NAMED]:
        yield _novel_sentence(row, by_conformation.get((row["target"], row["conformation"])))
    yield from and_more(len(novel) - _MOST_NAMED, "novel conformation", "conformations")
    if novel:
        yield (
            "Novel means unlike every structure that the study has: a hypothesis to test, or a "
            "confident error."
        )


def _describe_lack_of_novelty(rows: list[Row]) -> Iterator[str]:
    is_any_judged = any(row["is_novel"] is not None and row["n_models"] for row in rows)
    if is_any_judged and not any(row["is_novel"] for row in rows):
        yield (
            "None is novel."
            if all(r["is_novel"] is False for r in rows)
            else "None is known to be novel."
        )
    judged = {row["target"] for row in rows if row["is_novel"] is not None}
    if unjudged := sorted({row["target"] for row in rows} - judged):
        yield f"With no structure to compare with, nothing is known or novel: {listed(unjudged)}."


def _novel_sentence(row: Row, nearest: Row | None) -> str:
    named = (
        f"Novel: conformation {row['conformation']} of {row['target']}, with "
        f"{counted(row['n_confident'], 'confident model')}, such as {row['path']}."
    )
    in_training = nearest and (
        f"The nearest chain known to be in training is {_chain_name(nearest)}, at "
        f"{nearest['identity']:.0%} identity and a TM-score of {nearest['tm_chain']:.2f}."
    )
    return " ".join(str(part) for part in (named, row["motion"], in_training) if part)


def _chain_name(row: Row) -> str:
    return f"{row['pdb_id']}_{row['chain']}" if row["pdb_id"] else "a state's reference"


def _describe_unfitting(connection: Connection, rows: list[Row]) -> Iterator[str]:
    """Name the PDB's conformations that no state's structure fits, from the latest.

    One that the rule counts in a state is named only if a refresh brought it.
    """
    unfitting = {(r["target"], r["conformation"]): r for r in rows if r["is_like_state"] is False}
    query = """
        select target, conformation, list(distinct pdb_id order by pdb_id) as pdb_ids,
            bool_and(not is_first_refresh) as is_later
        from pdb_conformations
        inner join (
            select target, pdb_id, chain, refreshed_at, is_first_refresh from ensemble_changes
        ) using (target, pdb_id, chain)
        group by target, conformation
        order by min(refreshed_at) desc, count(distinct pdb_id) desc, target, conformation
    """
    found = [
        row | known
        for row in records(connection, query)
        if (known := unfitting.get((row["target"], row["conformation"])))
        and (row["is_later"] or known["state"] in (None, "other"))
    ]
    for row in found[:_MOST_NAMED]:
        counted_as = (
            "" if row["state"] in (None, "other") else f" The rule counts it as {row['state']}."
        )
        yield (
            f"In the PDB, and fitting none of the states: conformation {row['conformation']} of "
            f"{row['target']}, in {listed(row['pdb_ids'], 3)}. {row['motion'] or ''}"
        ).rstrip() + counted_as
    yield from and_more(len(found) - _MOST_NAMED, "such conformation", "conformations")
