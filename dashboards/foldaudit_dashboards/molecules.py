"""The coordinates that the 3D view is given, each chain with its fits on the references."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from foldaudit._base.arrays import Floats, Indices
from foldaudit.lake.measurement_specs import load_state_regions
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.metrics.comparison import Comparison, ReferenceRegion, UnmeasurableError
from foldaudit.metrics.measure import alike_groups
from foldaudit.metrics.segments import fit_outside_region
from foldaudit.metrics.superposition import Motion, superpose
from foldaudit.structures.model import BACKBONE, MISSING, STEPS_PER_B_FACTOR, Chain
from foldaudit.structures.regions import Region

# A residue takes about 17 bytes of the report.
RESIDUE_BUDGET = 300_000
MOST_CHAINS = 500  # of one target

_STEPS_PER_ANGSTROM = 10
_FEWEST_TO_FIT = 3

Row = Mapping[str, Any]


@dataclass
class Molecules:
    """`chains` are by their place in the list. Those that are alike share one of `layouts`."""

    layouts: list[dict[str, Any]] = field(default_factory=list)
    chains: dict[int, dict[str, Any]] = field(default_factory=dict)
    has_region: bool = False


def within_budget(chains: pl.DataFrame, targets: Mapping[str, Row]) -> pl.DataFrame:
    """Add `is_embedded`: the chain stands for something, or is in its target's share."""
    share = RESIDUE_BUDGET // max(chains["target"].n_unique(), 1)
    counts = {
        name: min(share // (row["n_residues"] or 1), MOST_CHAINS) for name, row in targets.items()
    }
    most = pl.col("target").replace_strict(counts, return_dtype=pl.Int64)
    return chains.with_columns(is_embedded=pl.col("is_always_shown") | (pl.col("place") <= most))


def embedded_molecules(
    lake: Lake, chains: pl.DataFrame, targets: Mapping[str, Row]
) -> Iterator[tuple[str, Molecules]]:
    """Yield each target's chains. A warehouse without its lake has no coordinates."""
    chosen = chains.sort("place")
    loaded = load_structures(lake, set(chosen["structure_id"]))
    structures = {each.id: each for each in loaded if not each.has_failed}
    regions = load_state_regions(lake)
    for (target,), rows in chosen.filter(pl.col("structure_id").is_in(list(structures))).group_by(
        "target"
    ):
        own = {state: region for (name, state), region in regions.items() if name == target}
        placed = {
            Chain(structures[row["structure_id"]], row["chain"]): row for row in rows.to_dicts()
        }
        yield str(target), _molecules(placed, own, targets[str(target)]["has_side_chains"])


def _molecules(
    chains: Mapping[Chain, Row], regions: dict[str, ReferenceRegion], has_side_chains: bool
) -> Molecules:
    """Fit each chain on its nearest state's reference, and that on the first."""
    first = next(iter(regions.values()), None) or _whole(next(iter(chains)))
    molecules = Molecules(
        has_region=len(first.placement.positions) < int(first.chain.is_observed.sum())
    )
    by_reference, facing = defaultdict(list), _facing(first)
    for chain, row in chains.items():
        by_reference[regions.get(row["nearest_state"], first)].append(chain)
    for reference, own in by_reference.items():
        onward = _fits(Comparison([reference.chain], first))[0] @ facing
        for alike in alike_groups(own):
            comparison = Comparison(alike, reference)
            layout, atoms = _layout(comparison, has_side_chains)
            molecules.layouts.append(layout)
            points = (comparison.xyz(atoms) * _STEPS_PER_ANGSTROM).round().astype(int)
            # Steps from atom to atom are small numbers, which pack well.
            steps = np.diff(points, axis=1, prepend=0).reshape(len(alike), -1)
            fits = (_fits(comparison) @ onward)[:, :, :, :3].round(4)
            for chain, own_steps, own_fits in zip(
                alike, steps.tolist(), fits.tolist(), strict=True
            ):
                molecules.chains[chains[chain]["place"]] = {
                    "layout": len(molecules.layouts) - 1,
                    "steps": own_steps,
                    "fits": dict(zip(("rest", "region"), own_fits, strict=True)),
                    "plddts": _plddts(chain),
                }
    return molecules


def _facing(reference: ReferenceRegion) -> Floats:
    """Return the 4 × 4 turn that shows a chain from its broadest side, with the region in front."""
    chain = reference.chain
    points = chain.structure.xyz[chain.observed_ca_atoms]
    region = chain.structure.xyz[chain.ca_atoms[reference.placement.positions]]
    centred = points - points.mean(axis=0)
    towards, _, across = np.linalg.eigh(centred.T @ centred)[1].T
    if (region - points.mean(axis=0)).sum(axis=0) @ towards < 0:
        towards = -towards
    turn = np.eye(4)
    turn[:3, :3] = np.column_stack([across, np.cross(towards, across), towards])
    return turn


def _whole(chain: Chain) -> ReferenceRegion:
    return ReferenceRegion(chain, Region(chain.sequence, ((0, len(chain.sequence)),)))


def _fits(comparison: Comparison) -> Floats:
    """Return the fits on the rest and on the region, as shape (chains, 2, 4, 4) for row vectors.

    A chain with too little of one takes the other, and with neither it stays where it is.
    """
    motions: list[Motion] = []
    with suppress(UnmeasurableError):
        motions.append(fit_outside_region(comparison))
    moving, fixed = comparison.paired_backbone(comparison.reference.placement.positions, ("CA",))
    if len(fixed) >= _FEWEST_TO_FIT:
        motions.append(superpose(moving, fixed))
    fits = np.tile(np.eye(4), (len(comparison.chains), 2, 1, 1))
    for index, motion in enumerate(motions[:1] + motions[-1:]):
        fits[:, index, :3, :3], fits[:, index, 3:, :3] = motion.rotation, motion.shift
    return fits


def _layout(comparison: Comparison, has_side_chains: bool) -> tuple[dict[str, Any], Indices]:
    """Return what alike chains share, and the atoms that are shown."""
    chain, region = comparison.chain, set(comparison.placement.positions.tolist())
    atoms: list[int] = []
    residues, backbone = [], chain.backbone_atoms.tolist()
    for position in np.flatnonzero(chain.is_observed).tolist():
        residue = chain.residue(position)
        assert residue is not None
        if has_side_chains and position in region:
            shown = {name: chain.find_atom(position, name) for name in residue.atom_names}
        else:
            pairs = zip(BACKBONE, backbone[position], strict=True)
            shown = {name: atom for name, atom in pairs if atom != MISSING}
        residues.append((position + 1, residue.name[:3], " ".join(shown), position in region))
        atoms += shown.values()
    return {"residues": residues}, np.array(atoms)


def _plddts(chain: Chain) -> list[int] | None:
    values = chain.structure.b_factors[chain.observed_ca_atoms] // STEPS_PER_B_FACTOR
    return values.tolist() if chain.structure.has_plddt else None
