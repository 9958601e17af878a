import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from foldaudit.metrics._kernels.clashes import count_clashes


@given(st.integers(0, 10_000), st.integers(1, 300), st.sampled_from([2, 6, 4000]))
def test_clashes_are_those_of_comparing_every_pair(seed, n_atoms, spread):
    random = np.random.default_rng(seed)
    chains = random.uniform(-spread, spread, (2, n_atoms, 3))
    residues = np.sort(random.integers(40, size=n_atoms))
    is_apart = residues[:, None] - residues >= 3
    expected = [(is_apart & (cdist(xyz, xyz) <= 1)).sum() for xyz in chains]
    assert count_clashes(chains, residues, 1.0, 3).tolist() == expected
