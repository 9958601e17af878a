"""A worker's job: read a batch of files, store their structures, and report on each."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from foldaudit._base.errors import BadFileError, UnreadableFileError
from foldaudit._base.fingerprints import fingerprint
from foldaudit.lake.parts import Part
from foldaudit.lake.structures import StructureWriter
from foldaudit.sources.archives import is_archive
from foldaudit.sources.discovery import split_stamp
from foldaudit.sources.outcomes import INGESTED, Outcome, rejected, skipped
from foldaudit.sources.predictors import naming
from foldaudit.sources.predictors.containers import Archive, Container, LooseFiles
from foldaudit.sources.predictors.metadata import as_columns, header_metadata
from foldaudit.sources.predictors.side_files import Metadata
from foldaudit.sources.predictors.trajectories import trajectory_frames
from foldaudit.structures.damage import FailedModelError, refuse_unfinished_prediction
from foldaudit.structures.formats import is_trajectory, read_file, why_unread
from foldaudit.structures.model import Structure
from foldaudit.structures.parsing import StructureFile, open_structure_file
from foldaudit.structures.plddt import with_confidence
from foldaudit.structures.topology import Selection

_Frame = tuple[Metadata, Structure | BadFileError]  # with what its header says


@dataclass(frozen=True)
class ReadTask:
    lake: Path
    study_folder: Path
    stamps: dict[str, str]  # by the stored path of each file or archive


@dataclass
class ReadResult:
    n_sources: int
    files: list[dict[str, Any]] = field(default_factory=list)  # rows for `file_ledger`
    frames: list[dict[str, Any]] = field(default_factory=list)  # rows for `sightings`
    unreadable: dict[str, Outcome] = field(default_factory=dict)  # to be tried again next time
    unreadable_side_files: set[str] = field(default_factory=set)
    written: list[tuple[Part, pa.Table]] = field(default_factory=list)


def read_batch(task: ReadTask) -> ReadResult:
    writer = StructureWriter(task.lake)
    result = ReadResult(len(task.stamps))
    loose = LooseFiles(task.study_folder)
    for path in task.stamps:
        loose.expect(path)
    for path, stamp in task.stamps.items():
        container = Archive(task.study_folder) if is_archive(path) else loose
        reader = _ContainerReader(container, task.study_folder, writer.add)
        try:
            reader.read(path)
        except UnreadableFileError as error:
            result.unreadable[path] = rejected(error)
            continue
        frames = list(reader.frame_rows())
        is_provisional = bool(reader.unreadable_side_files)
        result.unreadable_side_files |= reader.unreadable_side_files
        origin = {"disk_path": path, "stamp": stamp, "is_provisional": is_provisional}
        result.files += (
            {"path": each, "is_archive": is_archive(each), **origin, **outcome._asdict()}
            for each, outcome in reader.outcomes.items()
        )
        versions, files_stamp = split_stamp(stamp)
        reading = {"reader": versions, "files_stamp": None if is_provisional else files_stamp}
        result.frames += (row | reading | {"is_in_archive": is_archive(path)} for row in frames)
    result.written = writer.finish()
    return result


def read_models(path: str) -> Iterator[tuple[str, int | None, Structure | str]]:
    """Yield each model of a file or archive with its path and frame, or else why it has none."""
    structures: dict[str, Structure] = {}
    container = Archive(Path()) if is_archive(path) else LooseFiles(Path())
    reader = _ContainerReader(container, Path(), lambda each: structures.setdefault(each.id, each))
    try:
        reader.read(path)
    except UnreadableFileError as error:
        yield path, None, str(error)
        return
    yield from reader.in_order(structures)


@dataclass(frozen=True)
class _Models:
    """What one file holds, before its side files are consulted."""

    name: naming.ModelName
    file_hash: str
    frames: list[tuple[Metadata, dict[str, Any]]]


class _ContainerReader:
    """Reads one file or archive."""

    def __init__(
        self, container: Container, study_folder: Path, store: Callable[[Structure], object]
    ) -> None:
        self._container, self._folder, self._store = container, study_folder, store
        self._models: dict[str, _Models] = {}
        self._topologies: dict[str, Selection] = {}
        self.outcomes: dict[str, Outcome] = {}
        self.unreadable_side_files: set[str] = set()

    def read(self, source_path: str) -> None:
        # A trajectory waits for the end, since its topology may come after it in an archive.
        trajectories: dict[str, bytes] = {}
        for path, content in self._container.entries(source_path):
            name = naming.name_model(path)
            if isinstance(content, Outcome):
                self.outcomes[path] = content
            elif reason := naming.why_no_prediction(path, name):
                self.outcomes[path] = skipped(reason)
            elif reason := why_unread(path):
                self.outcomes[path] = rejected(reason)
            elif is_trajectory(path):
                with self._recording(path):
                    trajectories[path] = content()
            else:
                with self._recording(path):
                    self._read_structures(path, name, content())
        for path, data in trajectories.items():
            with self._recording(path):
                frames = trajectory_frames(data, path, self._topology_of(path))
                headed = (({"is_experimental": False}, frame) for frame in frames)
                self._keep(path, naming.name_model(path), data, headed)

    def frame_rows(self) -> Iterator[dict[str, Any]]:
        for path, models in self._models.items():
            name, beside = models.name, list(self._side_metadata(models.name))
            in_name = name.metadata(has_side_file=bool(beside))
            of_file = {
                "path": path,
                "file_hash": models.file_hash,
                "folder": name.folder,
                "tag": name.tag,
                "is_named": name.layout is not None,
                "is_alias": name.is_alias,
            }
            for header, frames in groupby(models.frames, key=itemgetter(0)):
                shared = as_columns(name.folder_metadata(), *beside, header, in_name) | of_file
                yield from (shared | own for _, own in frames)

    def in_order(
        self, structures: dict[str, Structure]
    ) -> Iterator[tuple[str, int | None, Structure | str]]:
        """Yield what `read_models` does, given the structures that were stored."""
        faults = {path: reason for path, (_, reason) in self.outcomes.items() if reason}
        trajectories = filter(is_trajectory, self.outcomes)
        topologies = {path for each in trajectories for path in naming.topology_paths(each)}
        for path in sorted(self._models.keys() - topologies):
            ids = {own["frame"]: own["structure_id"] for _, own in self._models[path].frames}
            for frame in count(1):
                if frame in ids:
                    yield path, frame, structures[ids[frame]]
                elif fault := faults.pop(f"{path}#{frame}", None):
                    yield path, frame, fault
                else:
                    break
        yield from ((path, None, reason) for path, reason in faults.items())

    def _side_metadata(self, name: naming.ModelName) -> Iterator[Metadata]:
        for side_file, path, key in name.side_files(self._container.has):
            yield self._container.side_metadata(side_file, path).get(key, {})
            if path in self._container.unreadable:
                self.unreadable_side_files.add(path)

    @contextmanager
    def _recording(self, path: str) -> Iterator[None]:
        try:
            yield
        except UnreadableFileError:
            raise
        except BadFileError as error:
            self.outcomes[path] = rejected(error)
        else:
            self.outcomes[path] = INGESTED

    def _read_structures(self, path: str, name: naming.ModelName, data: bytes) -> None:
        file = open_structure_file(data, path)
        self._keep(path, name, data, _predictions(file, name))
        if name.layout is None:
            with suppress(BadFileError):
                self._topologies[path] = file.selection

    def _keep(
        self, path: str, name: naming.ModelName, data: bytes, frames: Iterable[_Frame]
    ) -> None:
        """Store a file's sound frames, and list each of the others as PATH#FRAME."""
        kept: list[tuple[Metadata, dict[str, Any]]] = []
        faults: dict[str, Outcome] = {}
        file_hash = fingerprint(data)
        for number, (header, frame) in enumerate(frames, start=1):
            if isinstance(frame, FailedModelError) and _is_predictors_own(name, header):
                frame = Structure.failed(frame.selection.topology)
            if isinstance(frame, BadFileError):
                faults[f"{path}#{number}"] = rejected(frame)
                continue
            self._store(frame)
            kept.append((header, _identified(frame, number, (file_hash, name.tag))))
        if not kept:
            raise BadFileError(next((each.reason for each in faults.values()), "it has no frames"))
        self.outcomes |= faults
        self._models[path] = _Models(name, file_hash, kept)

    def _topology_of(self, trajectory: str) -> Selection | None:
        for path in naming.topology_paths(trajectory):
            if path in self._topologies:
                return self._topologies[path]
            if (file := self._folder / path).is_file():
                data = read_file(file)
                with suppress(BadFileError):
                    return open_structure_file(data, path).selection
        return None


def _identified(frame: Structure, number: int, file: tuple[str, str]) -> dict[str, Any]:
    """Failures are all zeros, so only the file's hash and name tell one from a copy of another."""
    ids = {"frame": number, "structure_id": frame.id}
    if frame.has_failed:
        return ids | {"trace_id": fingerprint(*file, number), "has_plddt": None}
    return ids | {"trace_id": fingerprint(*frame.trace_ids.values()), "has_plddt": frame.has_plddt}


def _is_predictors_own(name: naming.ModelName, header: Metadata) -> bool:
    """Its failure counts against the method. A relaxed file or an alias would count it again."""
    return not (header.get("is_experimental") or name.metadata().get("is_relaxed") or name.is_alias)


def _predictions(file: StructureFile, name: naming.ModelName) -> Iterator[_Frame]:
    models = file.models()
    following = next(models, None)
    while following:
        (entry, model), following = following, next(models, None)
        if isinstance(model, Structure) and model.has_plddt and following is None:
            try:
                refuse_unfinished_prediction(file.data, model.topology)
            except BadFileError as error:
                model = error
        if isinstance(model, Structure) and name.confidence:
            model = with_confidence(model, name.confidence)
        yield header_metadata(entry), model
