"""Checking every stored file against the manifest."""

from collections.abc import Iterator
from pathlib import Path

from foldaudit._base.errors import UserError
from foldaudit._base.wording import listed
from foldaudit.lake.manifest import Manifest, read_manifest
from foldaudit.lake.parts import file_checksum
from foldaudit.lake.paths import WAREHOUSE_FILE


def verify_lake(root: Path) -> tuple[int, dict[str, str]]:
    """Return how many files the lake has, and the fault of each that is missing or altered."""
    while True:
        manifest = read_manifest(root)
        expected = dict(_checksums(manifest))
        faults = {
            path: fault for path, known in expected.items() if (fault := _fault(root / path, known))
        }
        # A run may have reclaimed a file meanwhile, which is no damage.
        if not faults or manifest == read_manifest(root):
            return len(expected), faults


def require_parts(root: Path, manifest: Manifest) -> None:
    """Refuse to build on a lake that lacks a part or has one of the wrong size. This is quick."""
    files = {root / part.path: part.size for part in manifest.parts}
    if bad := [str(f) for f, size in files.items() if not f.is_file() or f.stat().st_size != size]:
        raise UserError(f"the lake is damaged. Restore from a backup: {listed(bad, most=3)}")


def _checksums(manifest: Manifest) -> Iterator[tuple[str, list[str]]]:
    yield from ((part.path, [part.sha256]) for part in manifest.parts)
    if "warehouse" in manifest.inputs:
        yield WAREHOUSE_FILE, manifest.warehouse_checksums


def _fault(file: Path, checksums: list[str]) -> str | None:
    try:
        return None if file_checksum(file) in checksums else "altered"
    except FileNotFoundError:
        return "missing"
    except OSError as error:
        return f"unreadable ({error.strerror})"
