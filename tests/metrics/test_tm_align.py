"""The kernel against tmtools."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from foldaudit.metrics.tm_scores import fixed_tm_score, tm_align
from foldaudit.simulation.conformers import real_chain


def trace(pdb_id, name):
    chain = real_chain(pdb_id, name)
    return chain.structure.xyz[chain.observed_ca_atoms]


TRACES = [trace("2gtl", name) for name in "ABCDMNO"] + [trace("7ok9", "A")]


def piece(random, shortest, longest):
    points = TRACES[random.integers(len(TRACES))]
    length = min(random.integers(shortest, longest + 1), len(points))
    start = random.integers(len(points) - length + 1)
    kept = points[start : start + length]
    if length > 30 and random.random() < 0.3:  # a missing loop
        kept = np.delete(kept, slice(length // 3, length // 3 + 6), axis=0)
    return kept


@pytest.mark.parametrize(
    ("shortest", "longest", "count"), [(9, 30, 400), (30, 150, 150), (140, 320, 25)]
)
def test_scores_agree_with_tmtools_on_pieces_of_real_chains(shortest, longest, count):
    random = np.random.default_rng(shortest)
    pairs = [
        (piece(random, shortest, longest)[None], piece(random, shortest, longest))
        for _ in range(count)
    ]
    differences = np.array(
        [np.abs(tm_align(*pair) - tm_align(*pair, "tmtools")).max() for pair in pairs]
    )
    # A near tie between two pairings falls the other way about once in 5,000 pairs.
    assert (differences > 1e-5).sum() <= 1


def test_scores_at_a_fixed_pairing_agree_with_tmtools():
    random = np.random.default_rng(0)
    for _ in range(60):
        first, second = piece(random, 9, 150), piece(random, 150, 150)
        count = min(len(first), len(second))
        models = np.stack([second[:count], first[:count] + random.normal(0, 2, (count, 3))])
        arguments = models, first[:count], count + random.integers(20)
        expected = fixed_tm_score(*arguments, "tmtools")
        assert fixed_tm_score(*arguments) == pytest.approx(expected, abs=1e-5)


def test_a_model_scores_the_same_alone_and_in_a_batch():
    models = np.stack([points[:100] for points in TRACES])
    alone = np.concatenate([tm_align(model[None], TRACES[0]) for model in models])
    assert (tm_align(models, TRACES[0]) == alone).all()


@given(st.integers(0, 10_000))
def test_a_chain_scores_one_against_itself_wherever_it_lies(seed):
    random = np.random.default_rng(seed)
    points = piece(random, 3, 120)
    moved = Rotation.random(rng=random).apply(points) + random.uniform(-3000, 3000, 3)
    assert tm_align(moved[None], points) == pytest.approx(np.ones((1, 2)), abs=1e-5)


@pytest.mark.parametrize(
    "points",
    [
        np.outer(np.arange(40), [3.8, 0, 0]),
        np.zeros((40, 3)),
        np.random.default_rng(0).uniform(-9999, 9999, (40, 3)),
        np.repeat([[0.0, 0, 0], [9000, 0, 0]], 20, axis=0),
    ],
    ids=["a line", "a point", "scattered", "two points"],
)
def test_degenerate_chains_get_a_low_score_and_do_not_hang(points):
    scores = np.concatenate(
        [tm_align(points[None], TRACES[0][:50]), tm_align(TRACES[0][None, :50], points)]
    )
    assert ((scores >= 0) & (scores < 0.4)).all()


def test_coordinates_that_would_hang_tmtools_are_refused():
    with pytest.raises(ValueError, match="coordinates"):
        tm_align(np.full((1, 20, 3), np.nan), TRACES[0])


def test_a_very_long_chain_is_scored():
    long = np.concatenate([TRACES[-1] + (90 * copy, 0, 0) for copy in range(4)])
    assert tm_align(long[None, 100:], long)[0] == pytest.approx([1, 1 - 100 / len(long)], abs=1e-4)


@pytest.mark.long
def test_narrow_vectors_agree_too(tmp_path):
    """This compiles the kernel as for a processor with no AVX."""
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    line = [sys.executable, "-m", "pytest", __file__, "-q", "-m", "not long"]
    assert subprocess.run(line, env=environment).returncode == 0
