"""A gauge: one reference chain with its region, against which any chain can be measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldaudit.arrays import Floats, Indices, Integers
from foldaudit.fingerprints import fingerprint, logic_version
from foldaudit.metrics.tm_scores import Engine
from foldaudit.structures.alignment import Alignment, align
from foldaudit.structures.model import (
    BACKBONE,
    MISSING,
    STEPS_PER_ANGSTROM,
    STEPS_PER_B_FACTOR,
    Chain,
)
from foldaudit.structures.regions import Placement, Region


class UnmeasurableError(Exception):
    """A chain lacks what a gauge measures. The message is why it is unscored."""


def metric_version() -> str:
    """Identify the code and libraries that define a measurement."""
    names = ("alignment", "amino_acids", "ligands", "model", "regions")
    definitions = (f"structures/{name}.py" for name in names)
    return logic_version("metrics", "simd", *definitions, libraries=("tmtools", "pyopal"))


@dataclass(frozen=True, eq=False)
class Gauge:
    """`kind` says what is measured: see `measure`. `details` is whatever else that kind needs."""

    kind: str
    reference: Chain
    region: Region
    tm_engine: Engine = "numba"
    details: tuple[str, ...] = ()

    @cached_property
    def id(self) -> str:
        """A hash of all that defines a measurement: never a name or a threshold."""
        reference = (self.reference.structure.id, self.reference.name)
        return fingerprint(
            self.kind,
            *reference,
            repr((self.region, self.tm_engine, self.details)),
            metric_version(),
        )

    @cached_property
    def placement(self) -> Placement:
        """Where the region lies in the reference."""
        return self.region.locate(self.reference)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Chains that share a topology and its breaks, paired with a gauge's reference."""

    gauge: Gauge
    chains: Sequence[Chain]

    @property
    def chain(self) -> Chain:
        """Stands for all of them in whatever is not a coordinate."""
        return self.chains[0]

    @property
    def reference(self) -> Chain:
        return self.gauge.reference

    @cached_property
    def pairs(self) -> Alignment:
        """Positions in the reference (`first`) and their partners in the chains (`second`)."""
        reference, chain = self.reference, self.chain
        return align(reference.sequence, chain.sequence, reference.breaks, chain.breaks)

    @cached_property
    def placement(self) -> Placement:
        """Where the region lies in the chains."""
        return self.gauge.region.locate(self.chain)

    def xyz(self, atoms: Indices) -> Floats:
        """Return these atoms' positions in every chain, shape (chains, atoms, 3)."""
        return np.take(self._coordinates, atoms, axis=1) / STEPS_PER_ANGSTROM

    @cached_property
    def _coordinates(self) -> Integers:
        return np.stack([chain.structure.coordinates for chain in self.chains])

    def paired_backbone(
        self, positions: Indices, names: tuple[str, ...] = BACKBONE
    ) -> tuple[Floats, Floats]:
        """Return the backbone atoms that both sides have at these positions of the reference."""
        is_wanted = np.isin(self.pairs.first, positions)
        theirs = self.reference.backbone_atoms[self.pairs.first[is_wanted]]
        ours = self.chain.backbone_atoms[self.pairs.second[is_wanted]]
        is_shared = (theirs != MISSING) & (ours != MISSING) & np.isin(BACKBONE, names)
        return self.xyz(ours[is_shared]), self.reference.structure.xyz[theirs[is_shared]]

    def region_plddt(self) -> Floats:
        """Return each chain's mean pLDDT over the region's CA atoms; NaN where there is none."""
        atoms = self.chain.ca_atoms[self.placement.positions]
        return np.array(
            [
                chain.structure.b_factors[atoms].sum() / (len(atoms) * STEPS_PER_B_FACTOR)
                if chain.structure.has_plddt and len(atoms)
                else np.nan
                for chain in self.chains
            ]
        )
