"""The fold-switch scores of Chakravarty et al., Nat. Commun. 2024, 15:7296."""

from foldaudit.arrays import Floats, Indices
from foldaudit.metrics.gauge import Comparison
from foldaudit.metrics.superposition import fitted_rmsd
from foldaudit.metrics.tm_scores import tm_align


def fold_scores(comparison: Comparison) -> dict[str, Floats]:
    """Return `tm_region`, `tm_chain` and `tm_chain_by_model` for each chain."""
    chain, reference = comparison.chain, comparison.reference
    whole = tm_align(
        comparison.xyz(chain.observed_ca_atoms),
        reference.structure.xyz[reference.observed_ca_atoms],
        comparison.gauge.tm_engine,
    )
    region = tm_align(
        comparison.xyz(chain.ca_atoms[comparison.placement.positions]),
        reference.structure.xyz[reference.ca_atoms[_reachable_region(comparison)]],
        comparison.gauge.tm_engine,
        is_by_model_wanted=False,
    )
    return {"tm_region": region[:, 1], "tm_chain": whole[:, 1], "tm_chain_by_model": whole[:, 0]}


def backbone_rmsds(comparison: Comparison) -> dict[str, Floats]:
    """Return `rmsd_region` and `rmsd_chain` in Å, each fitted on the atoms that it measures."""
    region = comparison.paired_backbone(comparison.gauge.placement.positions)
    whole = comparison.paired_backbone(comparison.pairs.first)
    return {"rmsd_region": fitted_rmsd(*region), "rmsd_chain": fitted_rmsd(*whole)}


def _reachable_region(comparison: Comparison) -> Indices:
    """Return the reference's region, less what lies beyond the ends of the chains' sequence."""
    positions, pairs = comparison.gauge.placement.positions, comparison.pairs
    if not pairs.n_aligned:
        return positions[:0]
    start = pairs.first[0] - pairs.second[0]
    stop = pairs.first[-1] + len(comparison.chain.sequence) - pairs.second[-1]
    return positions[(positions >= start) & (positions < stop)]
