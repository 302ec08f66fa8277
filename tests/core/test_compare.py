import math
import tracemalloc
from functools import lru_cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

from course_lib import compare, confusion, interval
from course_lib._engine.questions import RANKING
from course_lib.intervals import METRICS

MODEL_METRICS = [metric for metric in METRICS if metric != "prevalence"]
small_scores = st.integers(-2, 2)


def two_scores(rng, rows, shifts, correlation):
    y = np.arange(rows) % 20 == 0
    noise, own = rng.normal(size=(2, rows))
    a = noise + shifts[0] * y
    b = correlation * noise + math.sqrt(1 - correlation**2) * own + shifts[1] * y
    return y, a, b


def given_to(metric, shifts, y, a, b):
    return (y, a, b) if metric in RANKING else (y, a >= shifts[0] * 0.6, b >= shifts[1] * 0.6)


def two_models(metric, rng, rows=240, shifts=(2.0, 1.5), correlation=0.5):
    """One row in twenty is positive, so the default has a dozen."""
    return given_to(metric, shifts, *two_scores(rng, rows, shifts, correlation))


@lru_cache(maxsize=2)  # Every measure is tried on the same test sets.
def simulated(seed, repeats, rows, shifts, correlation):
    rng = np.random.default_rng(seed)
    return [two_scores(rng, rows, shifts, correlation) for _ in range(repeats)]


def value_of(y, predicted, metric):
    if metric in RANKING:
        return RANKING[metric](y, predicted)
    return getattr(confusion(y, predicted), metric)


def ends(found):
    return found.low, found.high


def simulate(metric, repeats, shifts, rows=240, correlation=0.5):
    rng = np.random.default_rng(2)
    found = (
        compare(*given_to(metric, shifts, *scores), metric, resamples=400, seed=rng)
        for scores in simulated(0, repeats, rows, shifts, correlation)
    )
    return np.array([ends(result) for result in found]).T


@pytest.mark.slow
@pytest.mark.parametrize("metric", MODEL_METRICS)
@pytest.mark.parametrize(("shift", "correlation"), [(1.0, 0.0), (2.5, 0.8)])
def test_equal_models_rarely_have_a_winner(metric, shift, correlation):
    low, high = simulate(metric, 500, shifts=(shift, shift), correlation=correlation)
    assert np.mean((low > 0) | (high < 0)) <= 0.08


@pytest.mark.slow
@pytest.mark.parametrize("metric", MODEL_METRICS)
def test_a_real_difference_is_covered_and_mostly_found(metric):
    (huge,) = simulated(1, 1, 400_000, (3, 1), 0.5)
    y, a, b = given_to(metric, (3, 1), *huge)
    difference = value_of(y, a, metric) - value_of(y, b, metric)
    low, high = simulate(metric, 400, rows=600, shifts=(3, 1))
    assert np.mean((low <= difference) & (difference <= high)) >= 0.93 - 2 * 0.013  # Its noise.
    if metric != "recall":  # It uses the 30 positives alone. The next test gives it a yardstick.
        assert np.mean(low > 0) > 0.8


@pytest.mark.slow
def test_recall_finds_more_real_winners_than_mcnemars_exact_test():
    rng, ours, theirs = np.random.default_rng(0), 0, 0
    for _ in range(300):
        y, a, b = two_models("recall", rng, 600, shifts=(3, 1))
        ours += compare(y, a, b, "recall", seed=rng).low > 0
        theirs += mcnemar(np.bincount(2 * a[y] + b[y], minlength=4).reshape(2, 2)).pvalue < 0.05
    assert ours > theirs > 0


@pytest.mark.parametrize(("only_a", "only_b"), [(3, 0), (4, 0), (5, 0), (6, 1), (8, 2), (20, 9)])
def test_recall_agrees_with_mcnemars_mid_p_test(only_a, only_b):
    a, b = (np.repeat(flags, [only_a, only_b, 5, 5]) for flags in ([1, 0, 1, 0], [0, 1, 1, 0]))
    coin = stats.binom(only_a + only_b, 0.5)
    p_value = 2 * coin.cdf(only_b) - coin.pmf(only_b)
    wider, narrower = (
        compare(np.ones(len(a)), a, b, "recall", level=1 - p_value * factor, resamples=50_000)
        for factor in (0.85, 1.15)
    )
    assert wider.low < 0 < narrower.low


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["f1", "mcc", *RANKING])
def test_with_many_positives_it_agrees_with_scipys_paired_bootstrap(metric):
    rows = two_models(metric, np.random.default_rng(0), 6000)
    expected = stats.bootstrap(
        rows,
        lambda y, a, b: value_of(y, a, metric) - value_of(y, b, metric),
        paired=True,
        vectorized=False,
        n_resamples=1500,
        batch=100,
        method="percentile",
        rng=0,
    )
    assert ends(compare(*rows, metric)) == pytest.approx(
        tuple(expected.confidence_interval), abs=0.3 * expected.standard_error
    )


@pytest.mark.parametrize("metric", ["recall", "roc_auc"])
def test_pairing_finds_a_winner_that_overlapping_intervals_hide(metric):
    y, a, b = two_models(metric, np.random.default_rng(0), 8000, (1.7, 1.5), correlation=1)
    assert interval(y, a, metric).low < interval(y, b, metric).high
    assert compare(y, a, b, metric).low > 0


def test_against_always_no_a_nearly_perfect_recall_stays_possible():
    found = compare([1] * 12, [1] * 11 + [0], [0] * 12, "recall")
    assert found.low > 0
    assert found.high > 0.99


@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(st.lists(st.tuples(st.booleans(), small_scores, small_scores), min_size=1, max_size=20))
def test_bounds_hold_the_estimate_and_stay_in_range(rows):
    y, *scores = map(np.array, zip(*rows, strict=True))
    for metric in METRICS:
        a, b = scores if metric in RANKING else np.greater(scores, 0)
        found = compare(y, a, b, metric, resamples=50)
        assert {type(found.estimate), type(found.low), type(found.high)} == {float}
        if math.isnan(expected := value_of(y, a, metric) - value_of(y, b, metric)):
            assert np.isnan([found.estimate, *ends(found)]).all()
        else:
            limit = 2 if metric == "mcc" else 1
            assert found.estimate == expected
            assert -limit <= found.low <= expected <= found.high <= limit


@pytest.mark.parametrize("metric", MODEL_METRICS)
def test_models_that_agree_on_every_row_seen_may_still_differ(metric):
    y, a, _ = two_models(metric, np.random.default_rng(0))
    found = compare(y, a, a, metric)
    assert found.low < found.estimate == 0 < found.high


@pytest.mark.parametrize("metric", METRICS)
def test_swapping_the_models_mirrors_the_interval(metric):
    y, a, b = two_models(metric, np.random.default_rng(0))
    one, other = (compare(y, *pair, metric, resamples=20_000) for pair in ((a, b), (b, a)))
    assert ends(one) == pytest.approx((-other.high, -other.low), abs=0.02)


@pytest.mark.parametrize("metric", METRICS)
def test_the_form_and_order_of_the_rows_do_not_matter(metric):
    rows = y, a, b = two_models(metric, np.random.default_rng(0))
    for array in rows:
        array.flags.writeable = False

    def recoded(yes, no):
        return [np.where(array, yes, no) if array.dtype == bool else array for array in rows]

    for given_rows, positive in [
        ((y.tolist(), a[:, None], pd.Series(b, index=range(len(b), 0, -1))), None),
        ([array[::-1] for array in rows], None),
        (recoded(1, -1), None),
        (recoded("sick", "well"), "sick"),
        (recoded(0, 1), 0),
    ]:
        found = compare(*given_rows, metric, positive=positive)
        assert ends(found) == pytest.approx(ends(compare(*rows, metric)))


def test_randomness_comes_from_the_seed():
    rows = two_models("f1", np.random.default_rng(0))
    first, other, from_generator = (
        compare(*rows, "f1", seed=seed) for seed in (1, 2, np.random.default_rng(1))
    )
    assert first == from_generator != other


@pytest.mark.parametrize("metric", ["recall", "average_precision"])
@pytest.mark.parametrize(
    ("y", "a", "b", "options", "message"),
    [
        ([1, 0, 0], [1, 0, 0], np.ones((3, 2)), {}, "b has two columns"),
        (["sick", "well"], [1, 0], [1, 0], {}, "y_true"),
        ([1, None], [1, 0], [1, 0], {}, "y_true has 1 missing"),
        ([1, 0], [1, np.nan], [1, 0], {}, "a has 1 missing"),
        ([], [], [], {}, "y_true is empty"),
        ([1, 0, 0], [1, 0, 0], [1, 0, 0, 0], {}, "b has 4 rows"),
        ([0, 1, 2], [0, 1, 1], [0, 1, 1], {}, "more than two classes"),
        ([1, 0], [1, 0], [1, 0], {"level": 95}, "level is 95"),
        ([1, 0], [1, 0], [1, 0], {"resamples": 2.5}, "resamples is 2.5"),
    ],
)
def test_bad_input_is_refused(y, a, b, options, message, metric):
    with pytest.raises(ValueError, match=message):
        compare(y, a, b, metric, **options)


def test_probabilities_as_labels_and_unknown_metrics_are_refused():
    with pytest.raises(ValueError, match=r"b holds 0\.9.*threshold"):
        compare([1, 0, 0], [1, 0, 0], [0.9, 0.1, 0.4], "f1")
    with pytest.raises(ValueError, match="metric is 'auc'"):
        compare([1, 0], [1, 0], [1, 0], "auc")


@pytest.mark.parametrize("metric", ["f1", *RANKING])
def test_memory_grows_with_rows_alone(metric):
    rows = two_models(metric, np.random.default_rng(0), 100_000)
    tracemalloc.start()
    compare(*rows, metric)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 150 * 100_000  # One byte for each resample and row would be 2,000 for a row.
