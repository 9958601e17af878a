"""The tables of a lake. Their columns are declared in foldaudit_sql/columns.toml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

from foldaudit.lake.columns import COLUMNS


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    key: tuple[str, ...]
    values: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.key + self.values

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(name, COLUMNS[name].arrow_type) for name in self.columns])

    def from_rows(self, rows: Sequence[Mapping[str, Any]]) -> pa.Table:
        """Build the table from dicts. A missing key is NULL, and other keys are left out."""
        return pa.Table.from_pylist(list(rows), schema=self.schema)


def declare(name: str, grain: str, key: str, values: str = "") -> Table:
    return Table(name, grain, tuple(key.split()), tuple(values.split()))


# What was read. These only grow, and can't be rebuilt once the source files are gone.

STRUCTURES = declare(
    "structures",
    "One row per distinct structure, with every heavy atom.",
    key="structure_id",
    values="topology x y z b_factors has_plddt",
)
CHAINS = declare(
    "chains",
    "One row per protein chain of a stored structure.",
    key="structure_id chain",
    values="sequence_id sequence chain_trace_id plddts",
)
FILE_LEDGER = declare(
    "file_ledger",
    "One row per file or archive member that was read. The last row of a key is in force.",
    key="path",
    values="source stamp is_archive status reason",
)
_FACTS = "job network seed sample recycle rank is_relaxed is_experimental ptm iptm ranking_score"
FRAME_LEDGER = declare(
    "frame_ledger",
    "One row per model in a file. The last row of a key is in force; an empty one ends it.",
    key="path frame",
    values=f"structure_id trace_id has_plddt folder tag is_named is_alias {_FACTS} weights params",
)
REFERENCE_LEDGER = declare(
    "reference_ledger",
    "One row per structure that the study has named as a state. The last row is in force.",
    key="structure",
    values="path stamp structure_id chain",
)

# What was computed from it, kept so that nothing is computed twice.

ALIGNMENTS = declare(
    "alignments",
    "One row per chain sequence and target sequence that resembles it; one NULL row if none does.",
    key="panel_id sequence_id target_sequence_id",
    values="n_aligned n_identical evalue",
)
MEASUREMENTS = declare(
    "measurements",
    "One row per chain and gauge (a reference with its region).",
    key="structure_id chain gauge_id",
    values="metric_version n_region_residues region_coverage tm_region tm_chain tm_chain_by_model "
    "rmsd_region rmsd_chain rmsd_segment region_plddt spot_check tmtools_difference",
)

# The study as it stood at the last run. Each is replaced whole.

TARGETS = declare(
    "targets",
    "One row per target in the study.",
    key="target",
    values="kind region region_length sequence ground_state unresolved_reason",
)
REFERENCE_STATES = declare(
    "reference_states",
    "One row per target and state.",
    key="target state",
    values="state_number structure path structure_id chain sequence chain_trace_id gauge_id "
    "anchored_region located_region tm_engine",
)
FOUND_FILES = declare("found_files", "One row per path that the last search saw.", key="path")
FILES = declare(
    "files",
    "One row per structure file or archive found.",
    key="path",
    values="status reason is_archive is_present",
)
MODELS = declare(
    "models",
    "One row per model and method, recycle snapshots included.",
    key="model_id method",
    values=f"path frame structure_id is_snapshot {_FACTS} weights params",
)
MODEL_CHAINS = declare(
    "model_chains",
    "One row per model, method, target and chain that matches the target.",
    key="model_id method target chain",
    values="structure_id identity coverage",
)
RUNS = declare(
    "runs",
    "One row per run that changed the warehouse.",
    key="published_at",
    values="versions settings",
)

TABLES = {table.name: table for table in list(globals().values()) if isinstance(table, Table)}
