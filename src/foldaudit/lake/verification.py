"""Checking every stored file against the manifest."""

from collections.abc import Iterator
from pathlib import Path

from foldaudit.lake.manifest import Manifest, read_manifest
from foldaudit.lake.parts import Part, file_checksum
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


def misshapen_parts(root: Path, manifest: Manifest) -> list[Part]:
    """Return the parts that are missing or of the wrong size. This is quick."""
    files = {part: root / part.path for part in manifest.parts}
    return [p for p, file in files.items() if not file.is_file() or file.stat().st_size != p.size]


def damaged_parts(root: Path, manifest: Manifest) -> list[Part]:
    """Return the parts that don't match their checksums. This reads the whole lake."""
    return [part for part in manifest.parts if _fault(root / part.path, [part.sha256])]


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
