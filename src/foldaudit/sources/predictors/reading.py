"""A worker's job: read a batch of files, store their structures, and report on each."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from foldaudit._base.errors import BadFileError, UnreadableFileError
from foldaudit._base.fingerprints import fingerprint
from foldaudit.lake.parts import Part
from foldaudit.lake.structures import StructureWriter
from foldaudit.sources.archives import is_archive
from foldaudit.sources.discovery import without_versions
from foldaudit.sources.outcomes import INGESTED, Outcome, rejected, skipped
from foldaudit.sources.predictors import naming
from foldaudit.sources.predictors.containers import Archive, Container, LooseFiles
from foldaudit.sources.predictors.metadata import as_columns, header_metadata
from foldaudit.sources.predictors.side_files import Metadata
from foldaudit.sources.predictors.trajectories import trajectory_frames
from foldaudit.structures.damage import refuse_unfinished_prediction
from foldaudit.structures.formats import is_trajectory
from foldaudit.structures.model import Structure
from foldaudit.structures.parsing import parse_structure_file, read_structure_file
from foldaudit.structures.topology import Selection


@dataclass(frozen=True)
class ReadTask:
    lake: Path
    study_folder: Path
    stamps: dict[str, str]  # by the stored path of each file or archive


@dataclass
class ReadResult:
    n_sources: int
    files: list[dict[str, Any]] = field(default_factory=list)  # rows for `file_ledger`
    frames: list[dict[str, Any]] = field(default_factory=list)  # rows for `frame_ledger`
    unreadable: dict[str, Outcome] = field(default_factory=dict)  # to be tried again next time
    written: list[tuple[Part, pa.Table]] = field(default_factory=list)


def read_batch(task: ReadTask) -> ReadResult:
    writer = StructureWriter(task.lake)
    result = ReadResult(len(task.stamps))
    loose = LooseFiles(task.study_folder)
    for path in task.stamps:
        loose.expect(path)
    for path, stamp in task.stamps.items():
        container = Archive(task.study_folder) if is_archive(path) else loose
        reader = _ContainerReader(container, task.study_folder, writer)
        try:
            reader.read(path)
        except UnreadableFileError as error:
            result.unreadable[path] = rejected(error)
            continue
        for each, outcome in reader.outcomes.items():
            origin = {"source": path, "stamp": stamp, "is_archive": is_archive(each)}
            result.files.append({"path": each, **origin, **outcome._asdict()})
        result.frames += (
            row | {"files_stamp": without_versions(stamp)} for row in reader.frame_rows()
        )
    result.written = writer.finish()
    return result


@dataclass(frozen=True)
class _Models:
    """What one file holds, before its side files are consulted."""

    name: naming.ModelName
    header: Metadata
    frames: list[dict[str, object]]


class _ContainerReader:
    """Reads one file or archive."""

    def __init__(self, container: Container, study_folder: Path, writer: StructureWriter) -> None:
        self._container, self._folder, self._writer = container, study_folder, writer
        self._models: dict[str, _Models] = {}
        self._topologies: dict[str, Selection] = {}
        self.outcomes: dict[str, Outcome] = {}

    def read(self, source_path: str) -> None:
        # A trajectory waits for the end, since its topology may come after it in an archive.
        trajectories: dict[str, bytes] = {}
        for path, content in self._container.entries(source_path):
            name = naming.name_model(path)
            if isinstance(content, Outcome):
                self.outcomes[path] = content
            elif reason := naming.why_no_prediction(path, name):
                self.outcomes[path] = skipped(reason)
            elif is_trajectory(path):
                with self._recording(path):
                    trajectories[path] = content()
            else:
                with self._recording(path):
                    self._read_structures(path, name, content())
        for path, data in trajectories.items():
            with self._recording(path):
                frames = trajectory_frames(data, self._topology_of(path))
                self._keep(path, naming.name_model(path), {"is_experimental": False}, frames)

    def frame_rows(self) -> Iterator[dict[str, Any]]:
        for path, models in self._models.items():
            name = models.name
            beside = (
                self._container.side_metadata(side_file, side_path).get(key, {})
                for side_file, side_path, key in name.side_files(self._container.has)
            )
            shared = as_columns(name.folder_metadata(), *beside, models.header, name.metadata()) | {
                "path": path,
                "folder": name.folder,
                "tag": name.tag,
                "is_named": name.layout is not None,
                "is_alias": name.layout is not None and name.layout.is_alias,
            }
            yield from (shared | own | {"frame": n} for n, own in enumerate(models.frames, start=1))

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
        file = parse_structure_file(data, path)
        if file.first.has_plddt:
            refuse_unfinished_prediction(file.data, file.first.topology)
        self._keep(path, name, header_metadata(file), file.frames())
        if name.layout is None:
            self._topologies[path] = file.selection

    def _keep(
        self, path: str, name: naming.ModelName, header: Metadata, frames: Iterator[Structure]
    ) -> None:
        kept: list[dict[str, object]] = []
        for structure in frames:
            self._writer.add(structure)
            trace_id = fingerprint(*(chain.trace_id for chain in structure.chains.values()))
            kept.append(
                {
                    "structure_id": structure.id,
                    "trace_id": trace_id,
                    "has_plddt": structure.has_plddt,
                }
            )
        self._models[path] = _Models(name, header, kept)

    def _topology_of(self, trajectory: str) -> Selection | None:
        for path in naming.topology_paths(trajectory):
            if path in self._topologies:
                return self._topologies[path]
            with suppress(BadFileError):
                return read_structure_file(self._folder / path).selection
        return None
