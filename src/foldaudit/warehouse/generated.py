"""The SQL and the rows that come from the Python records, so that each is declared only there."""

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from foldaudit.metrics.kinds import KINDS
from foldaudit.metrics.metric import Scope
from foldaudit.metrics.registry import columns_in
from foldaudit.structures.ids import ID_AND_CHAIN
from foldaudit.study.schema import Rules
from foldaudit.warehouse.connection import text_literal

_STATE_RULES = tuple(
    dict.fromkeys(rule for kind in KINDS.values() for rule in (kind.rule, *kind.other_rules))
)


def generated_macros() -> Iterator[str]:
    yield f"create macro internal.pdb_id_pattern() as {text_literal(ID_AND_CHAIN)}"
    used = {rule.metric for rule in _STATE_RULES} | {kind.axis_metric for kind in KINDS.values()}
    used |= {"rmsd_shared", "rmsd_shared_region", "rmsd_segment"}  # those of `progress`
    names = [name for name in (*columns_in(Scope.STATES), "pocket_distance") if name in used]
    cases = " ".join(f"when '{name}' then scores.{name}" for name in names)
    yield f"create macro internal.score_named(scores, metric) as case metric {cases} end"


def measurement_views() -> Iterator[str]:
    """Yield a temporary view for each scope, such as `measured_states`, for staging/ to read.

    It has a row per target, label and chain, with the columns of all of the scope's metrics.
    """
    for scope in Scope:
        columns = "".join(f"any_value({name}) as {name}, " for name in columns_in(scope))
        yield f"""
            create temporary view measured_{scope} as
            select
                target, structure_id, chain, spec_label,
                {columns} min(unscored_reason) as unscored_reason
            from lake_measurements
            inner join (
                select target, spec_label, spec_id from lake_measurement_specs
                where scope = '{scope}'
            ) using (spec_id)
            group by target, structure_id, chain, spec_label
        """


def kind_rows() -> list[dict[str, Any]]:
    return [
        vars(kind) | {"kind": kind.name, "rule": kind.rule.name, "is_site": kind.is_site}
        for kind in KINDS.values()
    ]


def state_rule_rows(rules: Rules) -> list[dict[str, Any]]:
    return [
        vars(rule) | {"rule": rule.name, "threshold": rule.threshold(rules.model_dump())}
        for rule in _STATE_RULES
    ]


def threshold_rows(target_rules: Mapping[str, Rules]) -> pa.Table:
    """Return a row per target. The columns keep their types where there is no target."""
    schema = pa.Table.from_pylist([{"target": ""} | Rules().model_dump()]).schema
    rows = [{"target": name} | own.model_dump() for name, own in target_rules.items()]
    return pa.Table.from_pylist(rows, schema)
