"""Which part holds which structure."""

from collections.abc import Collection, Iterable, Iterator

import polars as pl
import pyarrow as pa

from foldaudit.lake.parts import Part
from foldaudit.lake.store import Lake
from foldaudit.lake.structures import read_structures
from foldaudit.lake.tables import CHAINS, STRUCTURES
from foldaudit.structures.model import Structure


def locate_structures(lake: Lake) -> pl.DataFrame:
    """Return `structure_id` and `part`, the path within the lake of the first part to hold it."""
    parts = lake.parts(STRUCTURES)
    paths = pl.Series("part", [part.path for part in parts], pl.String)
    rows = pl.Series([part.rows for part in parts], dtype=pl.Int64)
    located = lake.read(STRUCTURES, ["structure_id"]).with_columns(
        pl.select(pl.lit(paths).repeat_by(rows).explode()).to_series().drop_nulls()
    )
    return located.unique("structure_id", keep="first", maintain_order=True)


def load_structures(lake: Lake, ids: Collection[str]) -> Iterator[Structure]:
    """Yield stored structures, in the lake's order."""
    if not ids:
        return
    wanted = locate_structures(lake).filter(pl.col("structure_id").is_in(list(ids)))
    for part, in_part in wanted.group_by("part", maintain_order=True).agg("structure_id").rows():
        yield from read_structures(lake.root / part, in_part)


def stored_ids(lake: Lake) -> pl.Series:
    return lake.read(STRUCTURES, ["structure_id"])["structure_id"]


class StoredStructures:
    """Sorts what workers wrote into new and already stored, as when a folder has moved."""

    def __init__(self, lake: Lake) -> None:
        self.ids = set(stored_ids(lake))

    def admit(self, written: Iterable[tuple[Part, pa.Table]]) -> tuple[list[Part], pa.Table]:
        """Return the parts that hold anything new, and the new structures' rows for `chains`."""
        parts, chains = [], [CHAINS.schema.empty_table()]
        for part, rows in written:
            ids = rows["structure_id"].to_pylist()
            is_new = [each not in self.ids for each in ids]
            if any(is_new):
                parts.append(part)
                chains.append(rows.filter(pa.array(is_new)))
                self.ids.update(ids)
        return parts, pa.concat_tables(chains)
