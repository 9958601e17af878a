"""Which methods find every state, and by which rules."""

from collections.abc import Iterator
from typing import Any

from foldaudit._base.wording import counted, listed, number
from foldaudit.metrics.state_rules import CHAKRAVARTY
from foldaudit.study.benchmarks import FOLD_SWITCH_92
from foldaudit.warehouse.connection import Connection, records
from foldaudit.warehouse.findings.benchmarks import describe_benchmarks
from foldaudit.warehouse.findings.brevity import MOST_METHODS, and_more, see
from foldaudit.warehouse.findings.comparisons import describe_comparisons, describe_pooling

_FEWEST = "(select min_targets from stored.study_thresholds)"


def describe_success(connection: Connection) -> Iterator[str]:
    query = f"""
        with judged as (select target, method from target_success where is_success is not null),
        rivals as (
            select method, count(distinct target) as n_among_rivals
            from (
                select distinct own.method, other.method as rival
                from judged as own inner join judged as other using (target)
            )
            inner join (select method as rival, target from judged) using (rival) group by method
        )
        from success_rates
        inner join rivals using (method)
        inner join (select method, min(target) as target from judged group by method) using (method)
        cross join {_FEWEST}
        order by success_rate desc, method
    """
    rows = records(connection, query)
    for row in rows[:MOST_METHODS]:
        among = f"in {counted(row['n_models'], 'model')}"
        given = f" {row['n_given_state']:,} of them had a state's structure as their template."
        n_lacking = row["n_among_rivals"] - row["n_targets"]
        lacking = f" It lacks {n_lacking} that others have, so the rates don't compare."
        yield (
            f"{row['method']} {_verdict(row)}, {among if row['n_models'] else 'with none scored'}."
            + (given if row["n_given_state"] else "")
            + (lacking if n_lacking else "")
        )
    yield from and_more(len(rows) - MOST_METHODS, "method", "success_rates")
    aside = (
        ", not counting models that had a state as template"
        if any(row["n_given_state"] for row in rows)
        else ""
    )
    for row in records(connection, f"from combined_success_rate, {_FEWEST} where n_targets > 0"):
        if len(rows) > 1:
            yield f"All methods together find {_every_state(row)}{aside}."
    if len(rows) > 1:
        yield from describe_comparisons(connection)
    if any(row["n_successes"] for row in rows):
        yield from describe_pooling(connection)
    yield from describe_benchmarks(connection)
    yield from _describe_single_states(connection)


def _describe_single_states(connection: Connection) -> Iterator[str]:
    """Those of a benchmark of local unfolding are left out: its own scores speak for them."""
    query = """
        select target, method, state, state_counts.n_models, target_success.n_models as n_scored
        from target_success inner join state_counts using (target, method)
        anti join stored.benchmark_values using (target)
        where n_states = 1 and state != 'other' order by target, method
    """
    alone = records(connection, query)
    for row in alone[:MOST_METHODS]:
        yield (
            f"{row['target']} has one state, and so no success rate. {row['method']} has "
            f"{number(row['n_models'])} of {counted(row['n_scored'], 'model')} in {row['state']}."
        )
    yield from and_more(len(alone) - MOST_METHODS, "such count", "state_counts")


def _verdict(row: dict[str, Any]) -> str:
    if row["n_targets"] > 1:
        return f"finds {_every_state(row)}"
    return f"{'finds every' if row['n_successes'] else 'misses a'} state of {row['target']}"


def _every_state(row: dict[str, Any]) -> str:
    """A few targets give a count, and no rate."""
    count = f"every state for {row['n_successes']} of {counted(row['n_targets'], 'target')}"
    rate = f"{row['success_rate']:.0%}; 95% interval {row['ci_low']:.0%} to {row['ci_high']:.0%}"
    return f"{count} ({rate})" if row["n_targets"] >= row["min_targets"] else count


def describe_rules(connection: Connection) -> Iterator[str]:
    query = """
        select kind, list(target order by target) as targets from target_status
        where given_kind is null and kind is not null and is_derived group by kind order by kind
    """
    if rows := records(connection, query):
        kinds = "; ".join(f"{row['kind']} for {listed(row['targets'], 3)}" for row in rows)
        yield f"Kinds derived from the references: {kinds}{see('target_status')}."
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
    # Judging every model again by each rule takes a second in a large study.
    if not records(connection, "from stored.targets where benchmark = ? limit 1", FOLD_SWITCH_92):
        return
    query = """
        select method, count(*) as n_targets, count(*) filter (where is_success) as n_by_paper,
            count(*) filter (where is_success != is_flipped) as n_by_ours
        from rule_successes inner join (
            select target, benchmark from target_status
        ) using (target)
        where benchmark = ? and rule = ? group by method order by method limit ?
    """
    for row in records(connection, query, FOLD_SWITCH_92, CHAKRAVARTY.name, MOST_METHODS):
        yield (
            f"{row['method']}, on {FOLD_SWITCH_92}: {row['n_by_ours']} of "
            f"{counted(row['n_targets'], 'target')} by our rules, and {row['n_by_paper']} by the "
            "paper's TM-score rule alone."
        )
