"""The manifest: which parts make up the lake. Replacing it is the one commit point."""

from pathlib import Path

import msgspec

from foldaudit._base.errors import UserError
from foldaudit.lake import writing
from foldaudit.lake.format import FORMAT_VERSION, refuse_newer_format
from foldaudit.lake.parts import Part
from foldaudit.lake.paths import MANIFEST_FILE, TABLES_FOLDER


class Manifest(msgspec.Struct):
    format_version: int = FORMAT_VERSION
    parts: list[Part] = []  # by table, and within it oldest first
    # By table: changes when its rows do, and not when they are only compacted.
    versions: dict[str, str] = {}
    # By step: a fingerprint of the inputs with which it last finished.
    inputs: dict[str, str] = {}
    # Of the published warehouse, last; and of the one before, while they are being swapped.
    warehouse_checksums: list[str] = []
    # Searches for predictions that were finished. A stopped one goes on under its number.
    n_searches: int = 0
    # False from when parts were adopted or dropped until the other tables have followed.
    is_reconciled: bool = True
    # The study file that the stored paths start from, relative to the lake.
    study: str | None = None


class _Format(msgspec.Struct):
    format_version: int


def read_manifest(root: Path) -> Manifest:
    """Read a lake's manifest. A folder that isn't a lake yet has an empty one."""
    file = root / MANIFEST_FILE
    if not file.exists():
        if any((root / TABLES_FOLDER).glob("*/*.parquet")):
            raise UserError(
                f"{file} is missing, though the lake holds data. Restore it from a backup"
            )
        return Manifest()
    data = file.read_bytes()
    try:
        refuse_newer_format(root, msgspec.json.decode(data, type=_Format).format_version)
        return msgspec.json.decode(data, type=Manifest)
    except msgspec.DecodeError as error:
        raise UserError(f"{file} is damaged ({error}). Restore it from a backup") from error


def write_manifest(root: Path, manifest: Manifest) -> None:
    writing.write_file(root / MANIFEST_FILE, msgspec.json.encode(manifest))
