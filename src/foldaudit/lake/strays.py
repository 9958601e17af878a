"""Parts that the manifest doesn't list, and that may hold the only copy of something.

A stopped run leaves a few. An older backup, copied over the lake, leaves all that came after it.
"""

from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from foldaudit.lake import tables
from foldaudit.lake.parts import Part, file_checksum
from foldaudit.lake.repair import set_aside
from foldaudit.lake.store import Lake
from foldaudit.lake.tables import Table
from foldaudit.lake.upkeep import unlisted_files

# Their rows are true in any order, and whatever the manifest has forgotten.
_ADOPTED = (tables.STRUCTURES, tables.SIGHTINGS, tables.ABSENCES)


def adopt_strays(lake: Lake) -> int:
    """List every such part that holds rows which the lake lacks, and return how many there were."""
    unlisted = unlisted_files(lake)
    strays = {table: _with_new_rows(lake, table, unlisted) for table in _ADOPTED}
    parts = [part for each in strays.values() for part in each]
    if parts:
        unread, n_searches = tables.FILE_LEDGER.from_rows([]), lake.manifest.n_searches
        if sighted := strays[tables.SIGHTINGS]:
            seen = pl.DataFrame(lake.dataset(tables.SIGHTINGS, sighted).to_table())
            # What the ledger says of these paths is older than the sightings.
            stale = lake.latest(tables.FILE_LEDGER).join(seen, on="path", how="semi")
            unread = tables.FILE_LEDGER.from_rows(
                [{"path": path, "disk_path": path} for path in sorted(set(stale["disk_path"]))]
            )
            n_searches = max(n_searches, max(seen["search"]) - 1)
        lake.commit(
            written=parts,
            append={tables.FILE_LEDGER: unread},
            n_searches=n_searches,
            inputs={"models": ""},
            is_reconciled=False,
        )
    return len(parts)


def _with_new_rows(lake: Lake, table: Table, unlisted: list[Path]) -> list[Part]:
    files = [file for file in unlisted if file.parent.name == table.name]
    if not files:
        return []
    known, parts = lake.read(table, table.key), []
    for file in files:
        checksum = file_checksum(file)
        if not checksum.startswith(file.stem):
            set_aside(lake.root, file)
            continue
        keys = pl.DataFrame(pq.read_table(file, columns=list(table.key), partitioning=None))
        if len(keys.join(known, on=table.key, how="anti", nulls_equal=True)):
            parts.append(Part(table.name, checksum, len(keys), file.stat().st_size))
    return parts
