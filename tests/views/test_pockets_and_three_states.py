"""Views on handwritten pocket, PDB and template rows, and on targets with three states."""

import itertools
import math

import numpy as np
import pytest

from views.handwritten import Scores

THREE = ("a", "b", "c")


@pytest.fixture
def scores():
    return Scores()


def test_a_pocket_is_in_a_state_within_half_the_distance_between_the_references(scores):
    scores.target("t", 4.0, kind="loop", states=("closed", "open"))
    # The references' points are (0, 4) and (4, 0), so the radius is 2.83.
    for point in [(0, 4), (2.8, 4), (2.9, 4), (4, 2.8), (9, 9)]:
        scores.model(point)
    scores.model((None, None), unscored_reason="it lacks an atom")
    states = scores.publish()("select state from model_states order by model_id")
    assert states == [("closed",), ("closed",), ("other",), ("open",), ("other",), (None,)]


def test_with_three_pocket_states_the_nearest_two_set_the_radius(scores):
    between = [[0, 2, 6], [2, 0, 5], [6, 5, 0]]
    scores.target("t", between, kind="loop", states=THREE)
    points = np.random.default_rng(0).normal(between * 10, 0.9).clip(0)
    for point in points.tolist():
        scores.model(point)
    query = scores.publish()
    spacing = min(itertools.starmap(math.dist, itertools.combinations(between, 2)))
    distances = np.linalg.norm(points[:, None] - between, axis=2)
    expected = [THREE[row.argmin()] if row.min() < spacing / 2 else "other" for row in distances]
    assert set(expected) == {*THREE, "other"}
    assert query("select state from model_states order by model_id") == [(s,) for s in expected]
    assert query("select spacing from internal.target_axes") == [(pytest.approx(spacing),)]


def test_success_needs_all_three_states_from_one_method_or_from_all(scores):
    scores.target("t", states=THREE)
    for method, states in {"two": "aab", "one": "c", "all": "abcc"}.items():
        for state in states:
            scores.model(state, method=method)
    query = scores.publish()
    assert query("select method, n_states_found, is_success from target_success order by 2") == [
        ("one", 1, False),
        ("two", 2, False),
        ("all", 3, True),
    ]
    assert query("select successful_methods from combined_success") == [(["all"],)]
    assert query("select count(*) from pair_separation") == [(3,)]
    chances = "select success_chance from budget_success where method = 'all' order by budget"
    assert query(chances) == [(0,), (0,)]


def test_populations_leave_out_obsolete_entries_and_training_sets_do_not(scores):
    scores.target("t", states=THREE)
    scores.references_released(a=2000, b=2005, c=2021)
    scores.weights("w", 2018)
    for state, year, is_obsolete in [
        ("a", 2000, False),
        ("a", 2001, True),
        ("b", 2005, False),
        ("c", 2021, False),
        ("other", 2022, False),
    ]:
        scores.entry(state, year, is_obsolete=is_obsolete)
    scores.model("c", weights="w")
    query = scores.publish()
    assert query("select n_pdb_chains, n_training_chains from populations order by state") == [
        (1, 2),
        (1, 1),
        (1, 0),
        (1, 0),
    ]
    assert query("select exposure from method_exposure order by state") == [
        ("seen",),
        ("seen",),
        ("unseen",),
    ]
    assert query("select verdict from target_verdicts") == [("an unseen state found",)]


def test_a_state_found_only_from_its_template_gives_no_verdict_but_a_composite(scores):
    scores.target("t", ground_state="fold1")
    scores.references_released(fold1=2000, fold2=2021)
    scores.weights("w", 2018)
    scores.entry("fold1", 2000)
    for state, tm in (("fold1", 0.9), ("fold2", 0.5)):
        scores.model(state, weights="w", ptm=0.5, params={"template": state}, tm_template=tm)
    query = scores.publish()
    assert query("select verdict, evidence from target_verdicts") == [
        ("cannot tell", "templates were on")
    ]
    assert query("select ground_composite, excited_composite from ground_state_ranking") == [
        pytest.approx((90 * 0.5 * 0.9, 90 * 0.5 * 0.5))
    ]
