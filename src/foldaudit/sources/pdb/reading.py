"""A worker's jobs: index a batch of PDB files by their headers, or store them whole."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from foldaudit._base.errors import BadFileError, UnreadableFileError
from foldaudit.lake.parts import Part
from foldaudit.lake.structures import StructureWriter, sequence_id
from foldaudit.sources.outcomes import Outcome, rejected, skipped
from foldaudit.structures.formats import read_ahead, read_file, structure_stem
from foldaudit.structures.header import declared_sequences, read_header
from foldaudit.structures.ligands import ligand_codes
from foldaudit.structures.parsing import StructureFile, parse_header, parse_structure_file


@dataclass(frozen=True)
class EntryTask:
    base: Path
    stamps: dict[str, str]
    lake: Path | None  # where to store the structures; None to index them only


@dataclass
class EntryResult:
    index: list[dict[str, Any]] = field(default_factory=list)  # rows for `pdb_index`
    stored: list[dict[str, Any]] = field(default_factory=list)  # rows for `pdb_ledger`
    sequences: set[str] = field(default_factory=set)
    unreadable: dict[str, Outcome] = field(default_factory=dict)  # to be tried again next time
    written: list[tuple[Part, pa.Table]] = field(default_factory=list)


def read_entries(task: EntryTask) -> EntryResult:
    result = EntryResult()
    writer = StructureWriter(task.lake) if task.lake else None
    for path in task.stamps:
        read_ahead(task.base / path)
    for path, stamp in task.stamps.items():
        row: dict[str, Any] = {"path": path, "stamp": stamp}
        try:
            file, sequences = _read(task.base / path, is_whole=writer is not None)
        except UnreadableFileError as error:
            result.unreadable[path] = rejected(error)
            continue
        except BadFileError as error:
            result.index.append(row | rejected(error)._asdict())
            continue
        name = Path(path).name
        header = read_header(file, name)
        row |= asdict(header) | {"pdb_id": header.pdb_id or structure_stem(name)}
        row["is_obsolete"] |= "obsolete" in Path(path).parts[:-1]
        is_computed = not file.experiment and (
            file.declared_method or (writer and not header.pdb_id and file.first.has_plddt)
        )
        if is_computed:
            result.index.append(row | skipped("a computed model, not an experiment")._asdict())
            continue
        result.sequences |= sequences
        row["sequence_ids"] = sorted(map(sequence_id, sequences))
        result.index.append(row)
        if writer:
            writer.add(file.first)
            ligands = ligand_codes(file.first.topology)
            result.stored.append(row | {"structure_id": file.first.id, "ligands": ligands})
    result.written = writer.finish() if writer else []
    return result


def _read(path: Path, is_whole: bool) -> tuple[StructureFile, set[str]]:
    """Parse a file as far as is needed for its protein sequences."""
    data = read_file(path)
    if not is_whole:
        file = parse_header(data, path.name)
        if any(entity.full_sequence for entity in file.entry.entities):
            return file, declared_sequences(file)
    file = parse_structure_file(data, path.name)
    if file.experiment and file.has_several_entries:
        raise BadFileError("it holds several entries, one after another. Give each its own file")
    return file, declared_sequences(file) | {c.sequence for c in file.first.chains.values()}
