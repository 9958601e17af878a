import csv

import pytest
from scipy.stats import binomtest

from views.handwritten import Scores


@pytest.fixture
def scores():
    return Scores()


def test_a_state_needs_more_than_the_threshold_and_ties_go_by_name(scores):
    for pair in [(0.6, 0.1), (0.601, 0.1), (0.7, 0.7), (0.7, 0.71)]:
        scores.model(pair)
    states = scores.publish()("select state from model_states order by model_id")
    assert states == [("other",), ("fold1",), ("fold1",), ("fold2",)]


def test_an_unscored_chain_is_never_other_and_enters_no_denominator(scores):
    scores.model("other")
    scores.model("fold1", n_region_residues=19)
    scores.model("fold2", n_region_residues=4)
    scores.model((0.9, None))
    scores.model("fold1", target="u", n_region_residues=4)
    query = scores.publish()
    assert query("select count(state), count(unscored_reason) from model_states") == [(1, 4)]
    assert query("select n_confident, false_positive_rate from false_positive_rates") == [(1, 1)]
    assert query("select n_models, is_success from target_success order by target") == [
        (1, False),
        (0, None),
    ]
    assert query("select n_targets from success_rates") == [(1,)]


def test_a_complex_weighs_one_and_any_chain_finds_a_state(scores):
    scores.model("fold1", "fold2", "other", "other")
    scores.model("fold1")
    query = scores.publish()
    assert query("select n_models, is_success from target_success") == [(2, True)]
    assert query("select n_confident, n_false from false_positive_rates") == [(2, 0.5)]
    assert query("select n_models from state_counts order by state") == [(1.25,), (0.25,), (0.5,)]


@pytest.mark.parametrize(("successes", "targets"), [(0, 3), (3, 3), (32, 92)])
def test_the_interval_is_wilsons(scores, successes, targets):
    for number in range(targets):
        scores.model("fold1", "fold2" if number < successes else "other", target=str(number))
    expected = binomtest(successes, targets).proportion_ci(method="wilson")
    (row,) = scores.publish()("select success_rate, ci_low, ci_high from success_rates")
    assert row == pytest.approx((successes / targets, expected.low, expected.high))


def test_methods_succeed_together_or_alone(scores):
    for target, method, states in [
        ("split", "a", ["fold1"]),
        ("split", "b", ["fold2"]),
        ("only a", "a", ["fold1", "fold2"]),
        ("only a", "b", ["fold1"]),
        ("both", "a", ["fold1", "fold2"]),
        ("both", "b", ["fold1", "fold2"]),
        ("none", "a", ["other"]),
    ]:
        scores.model(*states, target=target, method=method)
    query = scores.publish()
    assert query("select n_targets, n_successes from combined_success_rate") == [(4, 3)]
    assert query("select target, method from unique_successes") == [("only a", "a")]


def test_false_positives_are_averaged_and_pooled(scores):
    for state in ("other", "fold1", "fold1", "fold1"):
        scores.model(state, plddt=[70], region_plddt=69 if state == "other" else 70)
    scores.model("other", target="u", rmsd_region=2.0, region_plddt=80)
    scores.model("other", target="unsure", plddt=[69.99])
    scores.model("other", target="without pLDDT", plddt=None)
    query = scores.publish()
    rates = query(
        "select false_positive_rate, false_positive_rate_region from false_positive_rates order by target"
    )
    assert rates == [(0.25, 0), (1, 1), (None, None), (None, None)]
    summary = "select mean_false_positive_rate, pooled_false_positive_rate, n_near_misses"
    assert query(f"{summary} from false_positive_summary") == [(0.625, 0.4, 1)]


def test_the_dominant_state_counts_models_that_are_in_no_state(scores):
    for pair in [(0.9, 0.1), (0.2, 0.3), (0.2, 0.4)]:
        scores.model(pair)
    assert scores.publish()("select state, n_models, is_tied from dominant_states") == [
        ("fold2", 2, False)
    ]


def test_separation_marks_complex_pairs_and_those_of_one_fold(scores):
    for target, separation, rmsd in [
        ("a", 0.49, 10.1),
        ("b", 0.5, 15),
        ("c", 0.2, 10),
        ("d", 0.61, 1),
    ]:
        scores.target(target, separation, rmsd)
        scores.model("fold1", "fold2", target=target)
    rows = scores.publish()(
        "select difficulty, is_indistinct from target_difficulty order by target"
    )
    assert rows == [("complex", False), ("easy", False), ("easy", False), ("easy", True)]


def test_ranking_goes_by_confident_share_then_mean_or_by_ptm(scores):
    scores.model("other", plddt=[100] * 8 + [69] * 2, ptm=0.5)
    scores.model("fold2", plddt=[71] * 10, ptm=0.9)
    scores.model("fold1", plddt=[72] * 10, ptm=0.1)
    scores.model("other", plddt=None)
    query = scores.publish()
    chosen = "select ranked_by, state from confidence_selection where top_k = '1' and tier = 'all'"
    assert query(f"{chosen} and n_models > 0 order by all") == [
        ("plddt", "fold1"),
        ("ptm", "fold2"),
    ]
    tiers = "select tier, sum(n_models) from confidence_selection where top_k = 'all' and ranked_by = 'plddt'"
    assert dict(query(f"{tiers} group by tier")) == {"all": 4, "medium": 3, "good": 3, "high": 2}


def read_csv(file):
    with file.open() as stream:
        return list(csv.DictReader(stream))


def test_the_published_scores_are_77_percent_other(scores, data):
    for row in read_csv(data / "published/afcluster_region_tm.csv"):
        scores.model(tuple(map(float, row.values())))
    selection = "tier = 'all' and top_k = 'all' and ranked_by = 'plddt' and state = 'other'"
    ((share,),) = scores.publish()(
        f"select share_of_models from confidence_selection where {selection}"
    )
    assert round(share, 3) == 0.773


def models_from_counts(scores, data, tier):
    """Make models with one tier's published counts of hits in the top 1, the top 10 and all."""
    for row in read_csv(data / "published/afcluster_counts.csv"):
        if row["tier"] != tier:
            continue
        ranked, taken = [], {"fold1": 0, "fold2": 0}
        for top, size in (("top1", 1), ("top10", 10), ("all", 0)):
            for state in taken:
                more = max(min(int(row[f"{state}_{top}"]), 12) - taken[state], 0)
                ranked += [state] * more
                taken[state] += more
            ranked += ["other"] * (size - len(ranked))
        for rank, state in enumerate(ranked):
            scores.model(state, target=row["fold1"], plddt=[99 - rank / 2])
    return scores.publish()


@pytest.mark.parametrize(
    ("tier", "top_k", "fold1", "fold2"),
    [("all", "all", 46, 21), ("high", "all", 31, 7), ("all", "1", 35, 10)],
)
def test_the_published_counts_give_the_fractions_of_figure_2a(
    scores, data, tier, top_k, fold1, fold2
):
    query = models_from_counts(scores, data, tier)
    selection = f"tier = '{tier}' and top_k = '{top_k}' and ranked_by = 'plddt'"
    shares = dict(
        query(f"select state, share_of_targets from confidence_selection where {selection}")
    )
    expected = {"fold1": fold1, "fold2": fold2, "other": 92 - fold1 - fold2}
    assert shares == pytest.approx({state: count / 92 for state, count in expected.items()})


def test_the_published_counts_have_13_targets_with_both_folds(scores, data):
    query = models_from_counts(scores, data, "all")
    assert query("select n_successes, n_targets from success_rates") == [(13, 92)]
    assert query("select count(*) from target_success where n_states_found > 0") == [(54,)]
