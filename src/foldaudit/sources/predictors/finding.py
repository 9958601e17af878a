"""Finding the files of the study's [[predictions]] entries."""

from collections.abc import Callable, Iterable

from foldaudit.sources.archives import is_archive
from foldaudit.sources.discovery import Found, find_files
from foldaudit.sources.predictors import naming
from foldaudit.sources.predictors.trajectories import can_read_trajectories
from foldaudit.structures.formats import is_trajectory
from foldaudit.structures.versions import STRUCTURE_READER
from foldaudit.study.loading import Study
from foldaudit.study.schema import Predictions

# Of layouts, side files, archives and trajectories. Raised by hand, as in structures/versions.py.
PREDICTION_READER = 4


def find_predictions(study: Study, entries: Iterable[Predictions]) -> Found:
    versions = f"{STRUCTURE_READER}.{PREDICTION_READER}"
    return find_files(study, (entry.path for entry in entries), versions, _companions)


def _companions(path: str, stamp: Callable[[str], str | None]) -> list[str]:
    if is_archive(path) or is_trajectory(path):
        beside = [] if is_archive(path) else naming.topology_paths(path)
        return [str(can_read_trajectories()), *(str(stamp(each)) for each in beside)]
    return [str(stamp(each)) for _, each, _ in naming.name_model(path).side_files(stamp)]
