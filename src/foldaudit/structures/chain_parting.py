"""Telling several chains under one id from one chain with missing loops.

A chain is parted only where the file marks a seam, or at a linker. A broken backbone alone is no
reason: that is as likely an exploded model, or a frame cut by its box.
"""

import re
import string
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, count, pairwise, product
from typing import NamedTuple

import msgspec
import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit._base.errors import BadFileError
from foldaudit.structures.alignment import align
from foldaudit.structures.model import LONGEST_CA_STEP, MISSING, Protein, Residue, Topology

_LONGEST_PEPTIDE_BOND = 2.5  # Å, from C to N
_LONGEST_MISSING_LOOP = 150  # residues; ColabFold and RoseTTAFold number 200 on between chains
_SHORTEST_COPY = 10  # residues that must agree, unless two pieces are wholly equal
_SURE_COPY = 50  # residues that show a copy wherever in the protein they start
_LONGEST_CUT = 20  # residues that a circular permutant may lack where it was opened
_SAME_PROTEIN = 0.9
_SPACER = re.compile("[GSX]{5,}")
# Longer than the (GGGGS)4 of a single-chain antibody.
_LONG_LINKER = re.compile("G{20,}|X{20,}|G(?:G|(?<=G)S){20,}")
_SHORTEST_LINKED = 5  # residues on each side of a linker
_CLASH = 3.0  # Å, between CA atoms
_MOST_CLASHING = 0.1
_SAMPLED_RESIDUES = 200


class Origin(Enum):
    """What made a model, which decides how likely a gap is to be a missing loop."""

    EXPERIMENT = auto()
    PREDICTION = auto()
    SIMULATION = auto()  # or anything else with an empty B-factor column


class Seam(NamedTuple):
    """A position before which the numbering jumps, or the file starts a new run of residues."""

    position: int
    starts_run: bool  # by TER, a segment id, or a residue that comes again


class _Piece(NamedTuple):
    start: int
    stop: int
    is_linker: bool = False


def has_spacer(sequence: str) -> bool:
    return _SPACER.search(sequence) is not None


def part_chains(
    topology: Topology, seams: dict[str, tuple[Seam, ...]], xyz: Floats, origin: Origin
) -> Topology:
    """Return the topology with an id for each chain, given the seams of those that may be several.

    The first chain under an id keeps it, and the others take the first letters that are free.
    """
    parted = []
    for name, own in seams.items():
        protein = topology.proteins[name]
        starts = _SeamJudge(topology, protein, xyz, origin).chain_starts(own)
        pieces = [_Piece(*ends) for ends in pairwise([0, *starts, len(protein.sequence)])]
        if origin != Origin.EXPERIMENT:
            pieces = [each for piece in pieces for each in _at_linkers(protein.sequence, piece)]
        if len(pieces) > 1:
            parted.append((name, tuple(pieces)))
    return _renamed(topology, tuple(parted)) if parted else topology


class _SeamJudge:
    """Decides which of one id's seams lie between chains."""

    def __init__(self, topology: Topology, protein: Protein, xyz: Floats, origin: Origin) -> None:
        self._topology, self._protein, self._xyz, self._origin = topology, protein, xyz, origin

    def chain_starts(self, seams: Sequence[Seam]) -> list[int]:
        broken = [seam for seam in seams if self._is_broken(seam.position)]
        stops = [*(seam.position for seam in broken), len(self._protein.sequence)][1:]
        starts = [0]
        for seam, stop in zip(broken, stops, strict=True):
            before, after = range(starts[-1], seam.position), range(seam.position, stop)
            if self._starts_chain(seam, before, after):
                starts.append(seam.position)
        return starts[1:]

    def _starts_chain(self, seam: Seam, before: range, after: range) -> bool:
        last, first = self._residue(before[-1]), self._residue(after[0])
        n_missing = first.number - last.number - 1
        if n_missing < 0 and not self._labels(before).isdisjoint(self._labels(after)):
            self._refuse_overlap(before, after)
            return True
        sequence = self._protein.sequence
        if _are_copies(sequence[before.start : before.stop], sequence[after.start : after.stop]):
            return True
        if n_missing < 0 and not seam.starts_run:
            # A fusion partner is numbered apart, and a circular permutant as its parent is.
            n_cut = self._residue(before[0]).number - self._residue(after[-1]).number - 1
            closes_circle = 0 <= n_cut <= _LONGEST_CUT
            return first.number <= 1 and not closes_circle and self._origin != Origin.EXPERIMENT
        if self._is_insertion(after, last.number, first.number):
            return False
        # A simulation caps the ends of a missing loop as it does those of a chain.
        if "OXT" in last.atom_names and self._origin != Origin.SIMULATION:
            return True
        # A crystal may lack a loop of any length. Only where it has lost its ids do marks count.
        if self._origin == Origin.EXPERIMENT and (last.chain or not seam.starts_run):
            return False
        return n_missing > _LONGEST_MISSING_LOOP or (seam.starts_run and n_missing <= 0)

    def _is_insertion(self, after: range, last: int, first: int) -> bool:
        """Tell whether the numbering later goes on from where it left off, as after 1001-1161."""
        later = (self._residue(p).number for p in range(after.start, len(self._protein.sequence)))
        return last < next((number for number in later if number < first), last)

    def _is_broken(self, position: int) -> bool:
        if (bond := self._distance(position - 1, "C", position, "N")) is not None:
            return bond > _LONGEST_PEPTIDE_BOND
        return (self._distance(position - 1, "CA", position, "CA") or 0) > LONGEST_CA_STEP

    def _refuse_overlap(self, before: range, after: range) -> None:
        earlier = self._trace(before)
        later = self._trace(after[:: len(after) // _SAMPLED_RESIDUES + 1])
        nearest = np.linalg.norm(later[:, None] - earlier, axis=2).min(axis=1, initial=np.inf)
        if np.count_nonzero(nearest < _CLASH) > _MOST_CLASHING * len(later):
            raise BadFileError(
                f"the residues of chain '{self._residue(before[0]).chain}' are there twice, in "
                "one place. If these are several models, put a line with END after each"
            )

    def _residue(self, position: int) -> Residue:
        index = self._protein.residues[position]
        assert index is not None  # a chain with unmodelled residues has no seams
        return self._topology.residues[index]

    def _labels(self, positions: range) -> set[str]:
        return {self._residue(position).label for position in positions}

    def _atom(self, position: int, name: str) -> int:
        return self._topology.find_atom(self._protein.residues[position], name)

    def _trace(self, positions: range) -> Floats:
        return self._xyz[[atom for p in positions if (atom := self._atom(p, "CA")) != MISSING]]

    def _distance(self, first: int, first_name: str, second: int, second_name: str) -> float | None:
        one, other = self._atom(first, first_name), self._atom(second, second_name)
        if MISSING in (one, other):
            return None
        return float(np.linalg.norm(self._xyz[one] - self._xyz[other]))


@lru_cache(maxsize=1024)
def _are_copies(first: str, second: str) -> bool:
    """Tell whether two stretches are copies of one protein: long, or from about its start."""
    shorter = min(len(first), len(second))
    if shorter < _SHORTEST_COPY:
        return first == second and shorter >= _SHORTEST_COPY / 2
    words = (second[i : i + _SHORTEST_COPY // 2] for i in range(0, shorter, _SHORTEST_COPY // 2))
    if sum(word in first for word in words) * _SHORTEST_COPY < shorter:  # saves an alignment
        return False
    pairs = align(first, second)
    is_from_start = max(pairs.first[0], pairs.second.min()) <= 2 * _SHORTEST_COPY
    is_sure = is_from_start or shorter >= _SURE_COPY
    return bool(is_sure and pairs.n_identical >= _SAME_PROTEIN**2 * shorter)


@lru_cache(maxsize=256)
def _at_linkers(sequence: str, piece: _Piece) -> tuple[_Piece, ...]:
    """Part a piece at a long linker, and at any spacer between two copies of one protein."""
    own = sequence[piece.start : piece.stop]
    # What a protein's own ends hold of these letters shows at the ends of the whole.
    head, tail = len(own) - len(own.lstrip("GS")), len(own) - len(own.rstrip("GS"))
    for spacer in _SPACER.finditer(own):
        before, after = own[: spacer.start()], own[spacer.end() :]
        if min(len(before), len(after)) < _SHORTEST_LINKED:
            continue
        is_copy = len(before) >= 2 * _SHORTEST_COPY and len(after) >= _SAME_PROTEIN * len(before)
        if is_copy and _are_copies(before, after) and head + tail < len(spacer[0]):
            start, stop = spacer.start() + tail, spacer.end() - head
        elif linker := _LONG_LINKER.search(own, *spacer.span()):
            start, stop = linker.span()
        else:
            continue
        start, stop = piece.start + start, piece.start + stop
        rest = _at_linkers(sequence, _Piece(stop, piece.stop))
        return (_Piece(piece.start, start), _Piece(start, stop, is_linker=True), *rest)
    return (piece,)


@lru_cache(maxsize=64)
def _renamed(topology: Topology, parted: tuple[tuple[str, tuple[_Piece, ...]], ...]) -> Topology:
    """A linker's atoms stay in the structure, under an id of their own that is no protein's."""
    residues, proteins = list(topology.residues), dict(topology.proteins)
    free = _free_names({residue.chain for residue in residues})
    for name, pieces in parted:
        whole = proteins[name] if name else proteins.pop(name)
        for start, stop, is_linker in sorted(pieces, key=lambda piece: piece.is_linker):
            own = name if name and start == 0 else next(free)
            indices = [index for index in whole.residues[start:stop] if index is not None]
            for index in indices:
                residues[index] = msgspec.structs.replace(residues[index], chain=own)
            if not is_linker and any("CA" in residues[index].atom_names for index in indices):
                proteins[own] = Protein(whole.sequence[start:stop], whole.residues[start:stop])
            else:
                proteins.pop(own, None)
    return Topology(tuple(residues), proteins) if proteins else topology


def _free_names(taken: set[str]) -> Iterator[str]:
    spellings = chain.from_iterable(product(string.ascii_uppercase, repeat=n) for n in count(1))
    return (name for letters in spellings if (name := "".join(letters)) not in taken)
