"""What each rate is divided by, and what counts as one."""

import pytest

from views.handwritten import Scores


@pytest.fixture
def scores():
    return Scores()


def succeed(scores, method, target, n_models, is_success=True):
    for number in range(n_models):
        state = "fold2" if is_success and number % 2 else "fold1"
        scores.model(state, target=str(target), method=method)


def test_a_method_with_few_models_of_hard_targets_does_not_win_at_a_large_budget(scores):
    for target in range(6):
        succeed(scores, "three", target, 20 if target < 3 else 2, is_success=target < 3)
        succeed(scores, "four", target, 20, is_success=target < 4)
    columns = "method, n_targets, n_short_targets, expected_success_rate"
    assert scores.publish()(
        f"select {columns} from success_by_budget where budget = 20 order by 1"
    ) == [
        ("four", 6, 0, pytest.approx(4 / 6)),
        ("three", 6, 3, pytest.approx(3 / 6)),
    ]


def test_methods_are_compared_on_the_targets_that_they_share_and_strangers_apart(scores):
    for method, targets in {"wide": "abc", "narrow": "ab", "stranger": "xyz"}.items():
        for target in targets:
            succeed(scores, method, target, 2, is_success=target != "c")
    columns = "method, n_targets, expected_success_rate, compared_methods"
    assert scores.publish()(
        f"select {columns} from success_by_budget where budget = 2 order by 1"
    ) == [
        ("narrow", 2, 1, ["narrow", "wide"]),
        ("stranger", 3, 1, ["stranger"]),
        ("wide", 2, 1, ["narrow", "wide"]),
    ]


def test_two_pilots_on_different_targets_leave_the_others_compared(scores):
    for method, targets in {"one": "abc", "two": "abc", "pilot a": "a", "pilot b": "b"}.items():
        for target in targets:
            succeed(scores, method, target, 2)
    columns = "distinct compared_methods, n_targets"
    assert scores.publish()(f"select {columns} from success_by_budget order by 1") == [
        (["one", "two"], 3),
        (["pilot a"], 1),
        (["pilot b"], 1),
    ]


def test_targets_without_ptm_are_not_lost_by_ranking_on_it(scores):
    for target in range(20):
        scores.model("fold1", target=str(target), ptm=0.8 if target % 2 else None)
    query, by_ptm = scores.publish(), "ranked_by = 'ptm' and top_k = '1' and tier = 'all'"
    shares = f"select state, share_of_targets, n_targets from confidence_selection where {by_ptm}"
    assert query(f"{shares} order by state") == [
        ("fold1", 1, 10),
        ("fold2", 0, 10),
        ("other", 0, 10),
    ]
    assert query("select min(p_value) from selection_tests") == [(1,)]


def test_targets_without_plddt_are_in_no_tiers_denominator(scores):
    for target in range(8):
        scores.model("fold1", target=str(target), plddt=[90] if target % 2 else None)
    chosen = "state = 'fold1' and ranked_by = 'plddt' and top_k = 'all' and tier in ('all', 'high')"
    query = (
        f"select n_targets, share_of_targets from confidence_selection where {chosen} order by 1"
    )
    assert scores.publish()(query) == [(4, 1), (8, 1)]


def test_a_state_is_divided_by_the_targets_that_have_it(scores):
    for target in "abc":
        scores.model("fold1", target=target)
    scores.target("pocket", kind="loop", states=("closed", "open"))
    scores.model("open", target="pocket")
    query, top = scores.publish(), "ranked_by = 'plddt' and top_k = '1' and tier = 'all'"
    shares = dict(query(f"select state, share_of_targets from confidence_selection where {top}"))
    assert shares == {"fold1": 1, "fold2": 0, "closed": 0, "open": 1, "other": 0}
    tested = dict(query(f"select state, n_targets from selection_tests where {top}"))
    assert tested == {"fold1": 3, "open": 1, "any": 4}


def test_a_model_given_a_state_as_template_enters_no_success_over_all_methods(scores):
    for state in ("fold1", "fold2"):
        scores.model(state, method="templated", params={"template": state})
    scores.model("fold1", method="unaided")
    query = scores.publish()
    assert query("select is_success, states_found from combined_success") == [(False, ["fold1"])]
    assert query("from unique_successes") == []
    own = "select n_successes, n_given_state from success_rates where method = 'templated'"
    assert query(own) == [(1, 2)]


def test_a_model_of_three_targets_is_one_model(scores):
    for target, state in zip("abc", ("fold1", "fold1", "other"), strict=True):
        scores.model(state, target=target, model_id="shared")
    query = scores.publish()
    assert query("select n_targets, n_models from success_rates") == [(3, 1)]
    assert query("select n_confident, n_false from false_positive_summary") == [
        pytest.approx((1, 1 / 3))
    ]


def test_a_cluster_has_the_state_of_most_of_its_chains(scores):
    for state in ("other", "fold2", "fold2", "fold2"):
        scores.model(state)
    scores.model("fold1", n_region_residues=1)
    scores.cluster(centre=0)
    assert scores.publish()("select n_chains, state, state_share, centre_state from clusters") == [
        (5, "fold2", 0.75, "other")
    ]


def test_a_controls_confident_model_in_the_other_fold_is_a_false_positive(scores):
    scores.target("t", only_state="fold1")
    for state, plddt in [("fold1", 90), ("fold2", 90), ("other", 90), ("fold2", 40), ("fold2", 40)]:
        scores.model(state, plddt=[plddt])
    query = scores.publish()
    assert query("select n_false, n_confident from false_positive_rates") == [(2, 3)]
    assert query("select n_false, n_models from control_false_positives") == [(3, 5)]
    assert query("from confidence_selection") == []


def test_one_state_has_false_positives_and_no_success_balance_or_majority(scores):
    scores.target("t", kind="domain", states=("known",))
    scores.entry("known", 2000)
    for chain in ("known", (9,)):
        scores.model(chain)
    query = scores.publish()
    assert query("select n_false, n_confident from false_positive_rates") == [(1, 2)]
    assert query("select is_success from target_success") == [(None,)]
    assert query("select minority_ratio from pdb_balance") == [(None,)]
    for view in ("combined_success", "success_by_budget", "rule_successes", "population_points"):
        assert query(f"from {view}") == []


def test_a_targets_own_rules_hold_for_it_alone(scores):
    scores.target("strict", rules={"tm_region": 0.9, "plddt": 95})
    for target in ("strict", "usual"):
        scores.model("fold1", target=target)
    query = scores.publish()
    assert query("select state, confident_share from model_states order by target") == [
        ("other", 0),
        ("fold1", 1),
    ]


def test_progress_and_between_are_those_of_a_triangle(scores):
    scores.target("t", 10, kind="domain")
    for sides in [(1, 9), (5, 5), (5, 6.4), (7, 7), (4, 13), (1, 1)]:
        scores.model(sides)
    query = scores.publish()
    assert query(
        "select state, round(progress, 2), is_between from model_states order by model_id"
    ) == [
        ("fold1", 0.1, False),
        ("other", 0.5, True),
        ("other", 0.42, True),
        ("other", 0.5, False),  # 4.9 Å off the line
        ("other", -0.27, False),
        (None, None, None),  # only a fragment can be near both
    ]
    assert query("select n_false, n_between from false_positive_summary") == [(4, 2)]
