"""The PDB sources that a study names."""

from pathlib import Path

from foldaudit.lake.store import Lake
from foldaudit.pdb.folders import FolderSource
from foldaudit.pdb.source import Source
from foldaudit.study.loading import Study


def open_sources(study: Study, lake: Lake, download_root: Path) -> list[Source]:
    """Return the folders, then RCSB if it is on."""
    settings = study.settings.pdb
    sources: list[Source] = [FolderSource(study, lake, f) for f in dict.fromkeys(settings.folders)]
    if settings.rcsb:
        # With RCSB off, no code that can reach the network is even loaded.
        from foldaudit.pdb.rcsb import RcsbSource

        sources.append(RcsbSource(settings, lake, download_root))
    return sources
