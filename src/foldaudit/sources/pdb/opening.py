"""The PDB sources that a study names."""

from pathlib import Path

from foldaudit.lake.store import Lake
from foldaudit.sources.pdb.folders import FolderSource
from foldaudit.sources.pdb.source import PdbSource
from foldaudit.study.loading import Study


def open_sources(study: Study, lake: Lake, download_root: Path) -> list[PdbSource]:
    """Return the folders, then RCSB if it is on."""
    settings = study.settings.pdb
    sources: list[PdbSource] = [
        FolderSource(study, lake, f) for f in dict.fromkeys(settings.folders)
    ]
    if settings.rcsb:
        # With RCSB off, no code that can reach the network is even loaded.
        from foldaudit.sources.pdb.rcsb import RcsbSource

        sources.append(RcsbSource(settings, lake, download_root))
    return sources
