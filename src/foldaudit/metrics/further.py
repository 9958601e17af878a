"""Three smaller measurements of Chakravarty et al.: to a template, between residues, and of B."""

import numpy as np

from foldaudit.arrays import Floats, Indices
from foldaudit.metrics.gauge import Comparison, UnmeasurableError
from foldaudit.metrics.superposition import squared_distances
from foldaudit.metrics.tm_scores import fixed_tm_score
from foldaudit.structures.alignment import align
from foldaudit.structures.model import MISSING


def template_scores(comparison: Comparison) -> dict[str, Floats]:
    """Return TM-scores with residues paired by sequence, as AF2Rank scores against a template."""
    reference = comparison.reference

    def score(positions: Indices) -> Floats:
        moving, fixed = comparison.paired_backbone(positions, ("CA",))
        return fixed_tm_score(moving, fixed, len(positions))

    return {
        "tm_template": score(np.flatnonzero(reference.is_observed)),
        "tm_template_region": score(comparison.gauge.placement.positions),
    }


def residue_distance(comparison: Comparison) -> dict[str, Floats]:
    """Return the `distance` in Å between the gauge's two atoms, named in its details."""
    region, chain = comparison.gauge.region, comparison.chain
    pairs = align(region.anchor, chain.sequence, region.breaks, chain.breaks)
    partners = dict(zip(pairs.first.tolist(), pairs.second.tolist(), strict=True))
    atoms = [
        chain.find_atom(partners[position], name) if position in partners else MISSING
        for (position, _), name in zip(region.spans, comparison.gauge.details, strict=True)
    ]
    if MISSING in atoms:
        raise UnmeasurableError("it lacks one of the two atoms")
    xyz = comparison.xyz(np.array(atoms))
    return {"distance": np.sqrt(squared_distances(xyz[:, 0], xyz[:, 1]))}


def b_factor_scores(comparison: Comparison) -> dict[str, Floats]:
    """Return the CA B-factors as z-scores within each chain: `region_b_scores`, `rest_b_scores`."""
    chain = comparison.chain
    values = np.stack(
        [each.structure.b_factors[chain.observed_ca_atoms] for each in comparison.chains]
    )
    spread = values.std(axis=1, keepdims=True)
    # NMR entries fill the column with one number.
    scores = (values - values.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, np.nan)
    is_region = np.isin(np.flatnonzero(chain.is_observed), comparison.placement.positions)
    return {"region_b_scores": scores[:, is_region], "rest_b_scores": scores[:, ~is_region]}
