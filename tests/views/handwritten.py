"""A warehouse made from a few rows of scores, with no structures behind them."""

import duckdb

from foldaudit.lake import tables
from foldaudit.study.schema import Rules
from foldaudit.warehouse.catalog import fill_catalog
from foldaudit.warehouse.connection import records

STATES = ("fold1", "fold2")
_SCORES = {"fold1": (0.8, 0.2), "fold2": (0.2, 0.8), "other": (0.3, 0.2)}


class Scores:
    def __init__(self):
        self._rows = {table: [] for table in tables.TABLES.values()}
        self._targets = set()

    def target(self, name, separation=0.2, rmsd_chain=3.0, **keys):
        self._targets.add(name)
        self._rows[tables.TARGETS].append(
            {"target": name, "kind": "fold", "region_length": 40, **keys}
        )
        for state in STATES:
            key = {"structure_id": f"{name} {state}", "chain": "A"}
            row = {
                "target": name,
                "state": state,
                "state_number": STATES.index(state) + 1,
                "gauge_id": f"{name} {state}",
            }
            self._rows[tables.REFERENCE_STATES].append(key | row)
            tm = [1 if other == state else separation for other in STATES]
            self._measure(name, key, tm, rmsd_chain=rmsd_chain)

    def model(self, *chains, target="t", method="m", plddt=(90,), ptm=None, **measured):
        """Add a model. Each chain is a state's name or its two tm_region scores."""
        if target not in self._targets:
            self.target(target)
        name = f"{len(self._rows[tables.MODELS]):06d}"
        model = {"model_id": name, "method": method, "structure_id": name}
        self._rows[tables.MODELS].append(model | {"is_snapshot": False, "ptm": ptm, "params": "{}"})
        for number, scores in enumerate(chains):
            key = {"structure_id": name, "chain": str(number)}
            self._rows[tables.MODEL_CHAINS].append(model | key | {"target": target})
            hundredths = plddt and [round(100 * value) for value in plddt]
            self._rows[tables.CHAINS].append(key | {"plddts": hundredths})
            self._measure(target, key, _SCORES.get(scores, scores), **measured)

    def _measure(self, target, key, tm_regions, **measured):
        defaults = {"n_region_residues": 40, "region_coverage": 1, "rmsd_region": 9}
        for state, tm in zip(STATES, tm_regions, strict=True):
            row = {"gauge_id": f"{target} {state}", "tm_region": tm}
            self._rows[tables.MEASUREMENTS].append(key | defaults | row | measured)

    def publish(self, **rules):
        """Return a function from a query to its rows."""
        connection = duckdb.connect()
        sources = {table: table.from_rows(rows) for table, rows in self._rows.items()}
        fill_catalog(connection, sources, Rules(**rules))
        return lambda query: [tuple(row.values()) for row in records(connection, query)]
