"""What every step of a run works with."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from foldaudit.lake.store import Lake, locked_lake
from foldaudit.pdb.source import Source
from foldaudit.pdb.sources import open_sources
from foldaudit.study.loading import Study
from foldaudit.workers import Workers


@dataclass(frozen=True)
class Session:
    study: Study
    lake: Lake
    workers: Workers

    @cached_property
    def pdb_sources(self) -> list[Source]:
        return open_sources(self.study, self.lake, self.lake.root)


@contextmanager
def open_session(study: Study, workers: int | None = None) -> Iterator[Session]:
    """Lock the study's lake for as long as the session lasts."""
    study.check_names()
    with locked_lake(study.lake) as lake, closing(Workers(workers)) as pool:
        yield Session(study, lake, pool)
