"""RCSB as a source: its search proposes candidates, which are downloaded into the lake."""

import io
import re
from pathlib import Path
from typing import Any

from foldaudit._base.errors import BadFileError
from foldaudit._base.fingerprints import file_stamp, fingerprint
from foldaudit._base.progress import Progress
from foldaudit._base.wording import counted
from foldaudit.lake import writing
from foldaudit.lake.paths import DOWNLOADS_FOLDER
from foldaudit.lake.store import Lake
from foldaudit.lake.tables import RCSB_ENTRIES, RCSB_QUERIES
from foldaudit.sources.discovery import Found, make_stamp
from foldaudit.sources.pdb.rcsb_client import RcsbClient
from foldaudit.sources.pdb.source import CANDIDATE_MARGIN, Holdings, PdbSourceError, entry_versions
from foldaudit.structures.alignment import align
from foldaudit.structures.formats import read_unpacked
from foldaudit.structures.header import read_header
from foldaudit.structures.ids import entry_id
from foldaudit.structures.parsing import parse_header
from foldaudit.study.schema import Pdb

# RCSB counts gaps against identity, so a chain with a fusion inside it scores far lower there.
_SEARCH_LENIENCE = 0.5
_DOWNLOADS_PER_CHECKPOINT = 100


class RcsbSource:
    origin = "rcsb"

    def __init__(self, settings: Pdb, lake: Lake, root: Path) -> None:
        self._settings, self._lake, self._root = settings, lake, root
        self._client = RcsbClient(settings)
        self._entries = {row["pdb_id"]: row for row in lake.latest(RCSB_ENTRIES).to_dicts()}

    def find_entry(self, pdb_id: str) -> Path | None:
        cached = self._lake.root / _path(pdb_id)
        return cached if cached.is_file() else self._download(pdb_id)

    def refresh(self, sequences: set[str]) -> Holdings:
        holdings = Holdings(self._root, Found())
        offered: dict[str, dict[str, str | None]] = {}
        progress = Progress("Asking RCSB about", len(sequences), "target")
        for sequence in sorted(sequences):
            try:
                offered[sequence] = self._candidates(sequence)
            except PdbSourceError as error:
                holdings.problems[sequence] = str(error)
            progress.advance(1)
        revisions = {i: revision for each in offered.values() for i, revision in each.items()}
        failures = self._fetch(revisions)
        for sequence, candidates in offered.items():
            if failed := sorted(candidates.keys() & failures):
                holdings.problems[sequence] = f"{failed[0]} can't be fetched: {failures[failed[0]]}"
        if not holdings.problems:
            try:
                self._mark_removed(self._entries.keys() - revisions.keys())
            except PdbSourceError as error:
                holdings.problems = dict.fromkeys(sequences, str(error))
        holdings.complete_for = self._note_complete(sequences, sequences - holdings.problems.keys())
        for pdb_id, entry in sorted(self._entries.items()):
            if stamp := file_stamp(file := self._root / _path(pdb_id)):
                holdings.files.stamps[_path(pdb_id)] = make_stamp(entry_versions(), stamp)
                holdings.files.sizes[_path(pdb_id)] = file.stat().st_size
            if entry["is_obsolete"]:
                holdings.obsolete.add(pdb_id)
        return holdings

    def describe(self, sequence: str | None) -> str:
        if sequence is None:
            return "not tried, since no target has a sequence"
        if not (candidates := self._candidates(sequence)):
            return "it answers, and has no entry for the first target"
        self._checked_download(min(candidates))
        count = counted(len(candidates), "candidate entry", "candidate entries")
        return f"search, data and download work; {count} for the first target"

    def _candidates(self, sequence: str) -> dict[str, str | None]:
        """Return the revision of each entry that is worth a download; None where it isn't known."""
        hits = self._client.search(sequence, _SEARCH_LENIENCE * self._settings.min_identity)
        entities = self._client.entities(hits)
        candidates = {}
        for hit in sorted(hits):
            if (pdb_id := entry_id(hit.rpartition("_")[0])) is None:
                raise PdbSourceError(f"RCSB's search gave '{hit[:40]}', which is no entity's id")
            entity = entities.get(hit.upper())
            if entity is None or not entity.sequence or self._is_close(sequence, entity.sequence):
                candidates[pdb_id] = entity.revision if entity else None
        return candidates

    def _is_close(self, sequence: str, other: str) -> bool:
        letters = re.sub("[^ACDEFGHIKLMNPQRSTVWY]", "X", "".join(other.split()))
        return align(sequence, letters).identity >= self._settings.min_identity - CANDIDATE_MARGIN

    def _fetch(self, revisions: dict[str, str | None]) -> dict[str, str]:
        """Download the new and the revised, and return why any failed."""
        due = {i: revision for i, revision in revisions.items() if self._is_due(i, revision)}
        failures, fetched = {}, []
        progress = Progress("Downloading", len(due), "PDB file")
        try:
            for pdb_id, revision in sorted(due.items()):
                try:
                    if self._download(pdb_id) is None:
                        raise PdbSourceError("RCSB has no file for it")
                    fetched.append({"pdb_id": pdb_id, "revision": revision, "is_obsolete": False})
                except PdbSourceError as error:
                    failures[pdb_id] = str(error)
                progress.advance(1)
                if len(fetched) == _DOWNLOADS_PER_CHECKPOINT:
                    self._record(fetched)
                    fetched = []
        finally:
            self._record(fetched)
        return failures

    def _is_due(self, pdb_id: str, revision: str | None) -> bool:
        entry = self._entries.get(pdb_id)
        if entry is None or entry["is_obsolete"] or not (self._root / _path(pdb_id)).is_file():
            return True
        return revision not in (None, entry["revision"])

    def _mark_removed(self, no_longer_offered: set[str]) -> None:
        """Absence from a search proves nothing, so ask about each entry."""
        current = (self._entries[i] for i in sorted(no_longer_offered))
        asked = (entry for entry in current if not entry["is_obsolete"])
        removed = [entry for entry in asked if self._client.is_removed(entry["pdb_id"])]
        self._record([entry | {"is_obsolete": True} for entry in removed])

    def _note_complete(self, sequences: set[str], finished: set[str]) -> set[str]:
        """Return the sequences for which some refresh, this or an earlier one, was whole."""
        ids = {
            sequence: fingerprint(sequence, self._settings.min_identity) for sequence in sequences
        }
        earlier = set(self._lake.read(RCSB_QUERIES)["query_id"])
        new = [{"query_id": each} for each in sorted({ids[s] for s in finished} - earlier)]
        self._lake.commit(append={RCSB_QUERIES: RCSB_QUERIES.from_rows(new)})
        return finished | {sequence for sequence in sequences if ids[sequence] in earlier}

    def _record(self, rows: list[dict[str, Any]]) -> None:
        self._lake.commit(append={RCSB_ENTRIES: RCSB_ENTRIES.from_rows(rows)})
        self._entries |= {row["pdb_id"]: row for row in rows}

    def _download(self, pdb_id: str) -> Path | None:
        if (data := self._checked_download(pdb_id)) is None:
            return None
        writing.write_file(self._root / _path(pdb_id), data)
        return self._root / _path(pdb_id)

    def _checked_download(self, pdb_id: str) -> bytes | None:
        """Make sure that what came is whole and is this entry: an error page can come instead."""
        if (data := self._client.download(pdb_id)) is None:
            return None
        try:
            file = parse_header(read_unpacked(io.BytesIO(data), ".gz"), ".cif")
        except BadFileError as error:
            raise PdbSourceError(f"the download is {error}") from error
        if (stated := read_header(file, "").pdb_id) not in (pdb_id, None):
            raise PdbSourceError(f"the download is entry {stated}")
        return data


def _path(pdb_id: str) -> str:
    return f"{DOWNLOADS_FOLDER}/{pdb_id}.cif.gz"
