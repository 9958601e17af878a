"""Runs of residues within one chain id.

gemmi merges all residues of one chain, number and name, and forgets where TER stood. Giving each
run a label of its own keeps them apart. Whether a new run is a new chain is for `chain_parting`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

import gemmi
import numpy as np

_CA = np.frombuffer(b"CA".ljust(8, b"\0"), np.int64)  # as FlatStructure holds a name
# Alternate locations that have lost their letters repeat a few residues in place.
_LONGEST_ALTERNATE_STRETCH = 10


class Site(NamedTuple):
    """An atom's names, in a file of any format."""

    chain: Hashable
    residue: Hashable
    atom: Hashable  # with its alternate location
    segment: Hashable  # empty where the file gives none
    n_ters: int = 0  # before it


@dataclass
class _Run:
    number: int = 0
    segment: Hashable = None
    n_ters: int | None = None
    residues: dict[Hashable, tuple[int, set[Hashable]]] = field(default_factory=dict)


def number_runs(sites: Iterable[Site]) -> Iterator[int]:
    """Yield each atom's run. One starts at a TER, a new segment, or a residue that comes again."""
    runs: dict[Hashable, _Run] = defaultdict(_Run)
    for (chain, residue, n_ters), group in groupby(sites, lambda s: (s.chain, s.residue, s.n_ters)):
        own, run = list(group), runs[chain]
        atoms = {site.atom for site in own}
        segment = next((site.segment for site in own if site.segment), run.segment)
        place, known = run.residues.get(residue, (0, set()))
        # Programs that add hydrogens or OXT may write them after the rest of the chain.
        is_addition = bool(known) and known.isdisjoint(atoms)
        is_far_back = place == 0 or len(run.residues) - place > _LONGEST_ALTERNATE_STRETCH
        is_marked = run.n_ters not in (None, n_ters) or run.segment not in (None, segment)
        if not is_addition:
            if is_marked or (known and is_far_back):
                run = runs[chain] = _Run(run.number + 1)
            run.segment, run.n_ters = segment, n_ters
        run.residues.setdefault(residue, (len(run.residues), set()))[1].update(atoms)
        yield from [run.number] * len(own)


def has_mangled_residues(entry: gemmi.Structure, flat: gemmi.FlatStructure) -> bool:
    """Tell whether gemmi may have merged two residues, or parted one by its segment ids."""
    if not len(flat.resnums):
        return False
    is_new = (flat.resnums[1:] != flat.resnums[:-1]) | (flat.icodes[1:] != flat.icodes[:-1])
    changes = np.flatnonzero(is_new)
    is_ca = np.ascontiguousarray(flat.atom_names).view(np.int64)[:, 0] == _CA
    owners = np.searchsorted(changes, np.flatnonzero(is_ca & (flat.altlocs == 0)))
    # A chain may start with the number that the one before it ends with.
    chains = [chain for model in entry for chain in model if len(chain)]
    n_hidden = sum(a[-1].seqid == b[0].seqid for a, b in pairwise(chains))
    is_parted = sum(map(len, chains)) > len(changes) + 1 + n_hidden
    return is_parted or bool((owners[1:] == owners[:-1]).any())


def residue_runs(chain: gemmi.Chain) -> list[str]:
    """Return each residue's run; or nothing, and quickly, where the chain is all one."""
    is_one = not len(chain) or chain[0].segment == chain[-1].segment
    return [] if is_one else [residue.segment for residue in chain]
