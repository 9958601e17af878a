"""What every step of a run works with."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from foldaudit.lake.store import Lake, locked_lake
from foldaudit.lake.verification import require_parts
from foldaudit.pdb.source import Source
from foldaudit.pdb.sources import open_sources
from foldaudit.study.loading import Study
from foldaudit.workers.cluster import Cluster
from foldaudit.workers.dispatch import Workers
from foldaudit.workers.local import LocalPool


@dataclass(frozen=True)
class Session:
    study: Study
    lake: Lake
    workers: Workers

    @cached_property
    def pdb_sources(self) -> list[Source]:
        return open_sources(self.study, self.lake, self.lake.root)


@contextmanager
def open_session(
    study: Study, workers: int | None = None, scheduler: str | None = None
) -> Iterator[Session]:
    """Lock the study's lake for as long as the session lasts. `workers` asks for a local pool."""
    study.check_names()
    address = scheduler or (None if workers else study.settings.scheduler)
    with ExitStack() as stack:
        lake = stack.enter_context(locked_lake(study.lake))
        require_parts(lake.root, lake.manifest)
        cluster = stack.enter_context(closing(Cluster(address, lake.root))) if address else None
        yield Session(
            study, lake, stack.enter_context(closing(Workers(cluster or LocalPool(workers))))
        )
