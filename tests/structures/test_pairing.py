"""Constructs are spliced from real sequences, so the right pairs are known."""

import numpy as np
import pytest

from foldaudit.simulation.conformers import real_chain
from foldaudit.structures.alignment import align
from foldaudit.structures.local_alignment import align_locally
from foldaudit.structures.regions import Region
from structures.pdb_lines import atoms, read, renumbered, residues

HOST = real_chain("7ok9", "A").sequence[:300]
DOMAIN = real_chain("2gtl", "A").sequence


def pairs(first, second, *breaks):
    found = align(first, second, *breaks)
    return list(zip(found.first.tolist(), found.second.tolist(), strict=True))


@pytest.mark.parametrize("n_replaced", [0, 8, 35, 70])
@pytest.mark.parametrize("start", [0, 14, 90, 150, 215])
def test_a_fusion_partner_pairs_with_nothing(start, n_replaced):
    stop = start + n_replaced
    fusion = HOST[:start] + DOMAIN + HOST[stop:]
    shift = len(DOMAIN) - n_replaced
    true = {(i, i + shift * (i >= stop)) for i in range(300) if not start <= i < stop}
    for found in ({*pairs(HOST, fusion)}, {pair[::-1] for pair in pairs(fusion, HOST)}):
        # A junction's residue may equal the native one by chance.
        assert len(found - true) <= 2 and len(true - found) <= 1
        assert all(HOST[i] == fusion[j] for i, j in found)


def test_a_chain_break_settles_a_junction():
    insertion = HOST[100] + DOMAIN + HOST[99]
    fusion, breaks = HOST[:100] + insertion + HOST[100:], (100, 100 + len(insertion))
    true = [(i, i + len(insertion) * (i >= 100)) for i in range(300)]
    assert pairs(HOST, fusion, (), breaks) == true


def test_a_mutation_beside_a_fusion_is_still_one():
    fusion = HOST[:96] + "W" + HOST[97:100] + DOMAIN + HOST[130:]
    assert [i for i, j in pairs(HOST, fusion) if HOST[i] != fusion[j]] == [96]


@pytest.mark.parametrize("linker", ["", "GGSGGT"])
@pytest.mark.parametrize("cut", [8, 60, 150, 285])
def test_a_circular_permutant_pairs_with_everything(cut, linker):
    permutant = HOST[cut:] + linker + HOST[:cut]
    assert pairs(HOST, permutant) == [(i, (i - cut) % len(permutant)) for i in range(300)]


def test_tags_at_opposite_ends_are_no_permutation():
    found = pairs("MHHHHHHHHHHENLYFQG" + HOST, HOST + "ENLYFQGHHHHHHHHHH")
    assert found == [(i + 18, i) for i in range(300)]


def test_a_shared_tag_does_not_make_two_proteins_one():
    tag = "MGSSHHHHHHSSGLVPRGSH"
    assert align(tag + "GMTEYK" + HOST, tag + "ALDQFR" + DOMAIN).identity < 0.9


@pytest.mark.parametrize(("first", "second"), ["AB", "AC", "BD", "MN", "NO"])
def test_homologs_keep_their_local_alignment(first, second):
    one, other = real_chain("2gtl", first).sequence, real_chain("2gtl", second).sequence + HOST
    assert pairs(one, other) == list(zip(*align_locally(one, other)[:2], strict=True))


def test_the_related_half_of_a_chimera_stays_paired():
    one, other = HOST + DOMAIN + "A" * 50, HOST + real_chain("2gtl", "C").sequence
    assert align(one, other).n_aligned > len(HOST) + 100


def test_a_region_leaves_out_an_inserted_domain_and_keeps_its_order_in_a_permutant():
    lines = atoms()
    region = Region(read(*lines).chains["A"].sequence, ((20, 60),))
    head, tail = residues(lines, 1, 40), residues(lines, 41, 80)
    fusion = read(*head, *renumbered(atoms(protein="M"), 1000), *tail).chains["A"]
    assert (region.locate(fusion).positions == np.r_[20:40, 120:140]).all()
    assert (region.locate(read(*tail, *head).chains["A"]).positions == np.r_[60:80, 0:20]).all()
