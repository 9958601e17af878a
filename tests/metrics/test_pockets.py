import itertools

import gemmi
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from foldaudit.metrics._kernels.pairwise import pairwise_rmsd
from foldaudit.metrics._kernels.pocket_volume import pocket_volumes
from foldaudit.metrics.clustering import default_radius, greedy_clusters
from foldaudit.metrics.metric import MeasurementSpec
from foldaudit.metrics.registry import BINDING_SITE, SIDE_CHAIN_RMSD
from foldaudit.metrics.sites import find_site_ligand
from foldaudit.simulation.conformers import real_chain
from foldaudit.simulation.proteins import cryptic_pocket
from harness import model, small_protein
from metrics.test_fold_scores import scipy_rmsd, values_of, with_region

SEQUENCE = small_protein().chain.sequence
POCKET = cryptic_pocket("p", real_chain("2gtl", "M", 110, start=100))


def side_chain(structure, number):
    reference = with_region(model(), str(number))
    return values_of(structure, MeasurementSpec(SIDE_CHAIN_RMSD, reference))


def swapped(number, *pairs):
    structure = model()
    residue = structure[0][0][number - 1]
    for first, second in pairs:
        a, b = residue[first][0], residue[second][0]
        a.name, b.name = second, first
    return structure


@pytest.mark.parametrize(
    ("letter", "pairs"),
    [(letter, [("CD1", "CD2"), ("CE1", "CE2")]) for letter in "FY"]
    + [("D", [("OD1", "OD2")]), ("E", [("OE1", "OE2")]), ("R", [("NH1", "NH2")])],
)
def test_the_other_naming_of_symmetric_atoms_changes_nothing(letter, pairs):
    number = SEQUENCE.index(letter, 5) + 1
    assert side_chain(swapped(number, *pairs), number)["rmsd_segment"] < 1e-6


def test_atoms_that_are_not_symmetric_are_not_exchanged():
    number = SEQUENCE.index("L") + 1
    assert side_chain(swapped(number, ("CD1", "CD2")), number)["rmsd_segment"] > 1


def test_a_missing_atom_or_another_residue_type_is_unscored_with_the_reason():
    number, structure = SEQUENCE.index("Y") + 1, model()
    structure[0][0][number - 1].remove_atom("OH", "*")
    assert side_chain(structure, number)["unscored_reason"] == f"it lacks OH of TYR {number}"
    structure[0][0][number - 1].name = "PHE"
    assert f"it has PHE {number}" in side_chain(structure, number)["unscored_reason"]


def test_a_moved_tail_does_not_disturb_the_fit():
    structure = model()
    for residue in structure[0][0][74:]:
        for atom in residue:
            atom.pos += gemmi.Position(2, 0, 1)
    assert side_chain(structure, 30)["rmsd_segment"] < 1e-6


def site(xyz, holder_turn, ligand_name="LIG"):
    bound = holder_turn.apply(np.concatenate([POCKET.conformations["open"][0], POCKET.ligand]))
    region = f"{POCKET.span.start + 1}-{POCKET.span.stop}"
    holder = with_region(POCKET.structure(bound, np.zeros(1)), region)
    ligand = find_site_ligand(holder.chain, holder.region.positions, "LIG")
    structure = POCKET.structure(xyz, np.zeros(1))
    structure.rename_residues("LIG", ligand_name)
    return values_of(structure, MeasurementSpec(BINDING_SITE, holder, (str(ligand),)))


@given(st.integers(0, 10_000))
def test_the_volume_is_the_same_however_the_chain_and_the_reference_are_turned(seed):
    xyz = POCKET.sample("open", np.random.default_rng(0))
    expected = site(xyz, Rotation.identity())["pocket_volume"]
    turned = site(Rotation.random(rng=seed).apply(xyz) + 30, Rotation.random(rng=seed + 1))
    # Files round coordinates to 0.001 Å, which can tip a few grid points of 0.4 Å³.
    assert expected > 30 and turned["pocket_volume"] == pytest.approx(expected, abs=5)


def test_an_additive_in_the_site_is_no_ligand():
    xyz = POCKET.sample("open", np.random.default_rng(0), is_bound=True)
    distances = [site(xyz, Rotation.identity(), name)["ligand_distance"] for name in ("ATP", "GOL")]
    assert distances[0] < 2 < distances[1]


@pytest.mark.parametrize("radius", [4.2, 4.6])
def test_a_hollow_sphere_has_its_volume_and_open_space_has_none(radius):
    directions = np.random.default_rng(0).normal(size=(3000, 3))
    shell = radius * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    inside, outside = pocket_volumes(np.stack([shell, shell + 50]), np.zeros((1, 3)))
    # The grid is coarse for so small a hollow.
    assert inside == pytest.approx(4 / 3 * np.pi * (radius - 1.7) ** 3, rel=0.3) and outside == 0


def test_pairwise_rmsd_is_scipys_across_blocks():
    random = np.random.default_rng(0)
    chains = random.normal(0, 12, (40, 3)) + random.normal(0, 1, (300, 40, 3)) * random.uniform(
        0.01, 4, (300, 1, 1)
    )
    chains[7] *= (1, 1, -1)
    rmsds = pairwise_rmsd(chains)
    for i, j in itertools.product([0, 7, 255, 256, 299], repeat=2):
        assert rmsds[i, j] == pytest.approx(scipy_rmsd(chains[i], chains[j]), abs=1e-5)
    assert (rmsds == rmsds.T).all()
    np.testing.assert_allclose(pairwise_rmsd(chains[:3], chains), rmsds[:3], atol=1e-5)


def test_clusters_are_taken_greedily():
    points = np.array([0, 1, 2, 3, 4, 10, 11, 20], np.float32)
    clusters, centres = greedy_clusters(np.abs(points[:, None] - points), 2)
    assert (clusters.tolist(), centres) == ([0, 0, 0, 0, 0, 1, 1, 2], [2, 5, 7])


@pytest.mark.parametrize("scale", [0.05, 5])
def test_the_default_radius_separates_two_states_at_any_scale(scale):
    random = np.random.default_rng(0)
    chains = np.repeat(
        random.normal(0, 9, (50, 3)) + random.normal(0, scale, (2, 50, 3)), [45, 5], axis=0
    )
    rmsds = pairwise_rmsd(chains + random.normal(0, scale / 4, chains.shape))
    assert greedy_clusters(rmsds, default_radius(rmsds))[0].tolist() == [0] * 45 + [1] * 5
