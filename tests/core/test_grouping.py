"""Splitting by groups, against trying every choice of groups."""

from itertools import combinations

import numpy as np
import pytest
from core.strategies import close, seeds, shuffled_series
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedGroupKFold

from course_lib import split
from course_lib._engine import grouping

# A group is written as its (negatives, positives).
counts = st.integers(1, 5) | st.integers(1, 300)
one_group = (
    st.tuples(counts, st.just(0)) | st.tuples(st.just(0), counts) | st.tuples(counts, counts)
)


def rows_of(table):
    table = np.array(table)
    y = np.repeat(np.tile([0, 1], len(table)), table.ravel())
    return y, np.repeat(range(len(table)), table.sum(axis=1))


def with_both_classes_thrice(most):
    lists = st.lists(one_group, min_size=3, max_size=most).map(np.array)
    return lists.filter(lambda table: np.count_nonzero(table, axis=0).min() >= 3)


def every_choice(table, leave, rare, holders):
    """The (negatives, positives) of each choice that has both, and leaves groups with both.

    Just `holders` of the chosen groups have the class `rare`.
    """
    chosen = np.indices([2] * len(table)).reshape(len(table), -1).T
    allowed = (chosen @ table > 0) & ((1 - chosen) @ (table > 0) >= leave)
    return chosen[allowed.all(axis=1) & (chosen @ (table[:, rare] > 0) == holders)] @ table


def faults(held, pool, whole, shares):
    """By what factor, as a log, a part and the rest miss their sizes and the true odds."""
    factors = []
    for rows, share in zip([held, pool - held], shares, strict=True):
        factors.append(rows.sum(axis=-1) / (share * whole.sum()))
        factors.append(rows[..., 1] / rows[..., 0] / (whole[1] / whole[0]))
    return np.abs(np.log(np.stack(factors, axis=-1)))


@given(with_both_classes_thrice(40), st.floats(0.01, 0.5), st.floats(0.01, 0.45), seeds)
def test_groups_stay_whole_and_no_part_lacks_a_class(table, test, validation, seed):
    y, groups = rows_of(table)
    parts = vars(split(y, groups=groups, test=test, validation=validation, seed=seed)).values()
    assert np.array_equal(np.sort(np.concatenate(list(parts))), np.arange(len(y)))
    assert sum(len(set(groups[rows])) for rows in parts) == len(table)
    assert all(set(y[rows]) == {0, 1} for rows in parts)


@given(with_both_classes_thrice(12), st.floats(0.05, 0.4), st.floats(0.05, 0.4))
def test_with_few_groups_only_the_seeds_slack_is_lost_to_the_best_choice(table, test, validation):
    y, groups = rows_of(table)
    parts = split(y, groups=groups, test=test, validation=validation)
    whole, untested = table.sum(axis=0), np.delete(table, groups[parts.test], axis=0)
    rare, weights = whole.argmin(), [1, 4, 1, 4]  # An error in prevalence counts double.
    for rows, pool, leave, shares in [
        (parts.test, table, 2, (test, 1 - test)),
        (parts.validation, untested, 1, (validation, 1 - test - validation)),
    ]:
        choices = every_choice(pool, leave, rare, len(set(groups[rows][y[rows] == rare])))
        ours = faults(np.bincount(y[rows]), pool.sum(axis=0), whole, shares)
        others = faults(choices, pool.sum(axis=0), whole, shares)
        assert ours**2 @ weights <= np.min(others**2 @ weights) + grouping.SLACK + 1e-6


@pytest.mark.slow
def test_with_too_many_groups_to_try_the_search_comes_near_the_best_choice(monkeypatch):
    monkeypatch.setattr(grouping, "SLACK", 0)  # Judge the search, not what a seed may give up.
    rng, shortfalls = np.random.default_rng(0), []
    for _ in range(30):
        sizes = np.ceil(rng.lognormal(3, 1, size=15)).astype(int)
        positives = rng.binomial(sizes, 0.15)
        table = np.column_stack([sizes - positives, positives])
        y, groups = rows_of(table)
        rows = split(y, groups=groups, test=0.2, seed=rng).test
        held, holders = np.bincount(y[rows]), len(set(groups[rows][y[rows] == 1]))
        context = table.sum(axis=0), table.sum(axis=0), (0.2, 0.8)
        best = faults(every_choice(table, 2, 1, holders), *context).max(axis=1).min()
        shortfalls.append(faults(held, *context).max() - best)
    assert np.mean(shortfalls) < 0.02
    assert max(shortfalls) < 0.1


@pytest.mark.parametrize(
    ("table", "sizes"),
    [
        pytest.param([(5, 0)] * 300 + [(0, 5)] * 20, (0.7, 0.2, 0.1), id="all-positive groups"),
        pytest.param([(1, 0)] * 950 + [(0, 1)] * 50, (0.7, 0.2, 0.1), id="groups of one"),
        pytest.param(
            [(3000, 100)] * 3 + [(5, 0)] * 100 + [(4, 1)] * 20, (0.63, 0.31, 0.06), id="three huge"
        ),
        pytest.param(
            [(30_000, 900)] * 3 + [(1, 0)] * 10_000 + [(0, 1)] * 300,
            (0.6, 0.3, 0.1),
            id="three huge among thousands",
        ),
        pytest.param(
            [(0, 60)] + [(0, 1)] * 40 + [(10, 0)] * 200, (0.7, 0.2, 0.1), id="one outbreak"
        ),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_awkward_groups(table, sizes, seed):
    y, groups = rows_of(table)
    parts = vars(split(y, groups=groups, seed=seed)).values()
    assert [len(rows) / len(y) for rows in parts] == close(sizes, abs=0.011)
    assert [y[rows].mean() for rows in parts] == close([y.mean()] * 3, rel=0.04)


def test_sizes_give_way_to_prevalence_when_each_part_must_hold_a_third_of_the_positives():
    y, groups = rows_of([(5, 0)] * 300 + [(0, 5)] * 3)
    parts = vars(split(y, groups=groups)).values()
    # Keeping to the sizes would put the test part at 3.3 times the true prevalence.
    assert [y[rows].mean() for rows in parts] == close([y.mean()] * 3, rel=0.3)
    assert np.all(np.diff([len(rows) for rows in parts]) < 0)


def test_prevalence_is_at_least_as_near_as_scikit_learns():
    rng, ours, theirs = np.random.default_rng(0), [], []
    for _ in range(10):
        groups = rng.integers(60, size=600)
        y = rng.random(600) < rng.beta(0.3, 3, size=60)[groups]
        folds = StratifiedGroupKFold(5).split(y, y, groups)
        theirs += [abs(y[rows].mean() - y.mean()) for _, rows in folds]
        ours.append(abs(y[split(y, groups=groups, test=0.2).test].mean() - y.mean()))
    assert np.mean(ours) <= np.mean(theirs)


def test_the_seed_can_put_any_group_in_the_test_part():
    y, groups = rows_of([(4, 0)] * 20 + [(3, 1)] * 10)
    tested = [groups[split(y, groups=groups, test=0.3, seed=seed).test] for seed in range(40)]
    assert set(np.concatenate(tested)) == set(groups)


@given(seeds)
def test_many_classes_reach_every_part(seed):
    rng = np.random.default_rng(seed)
    groups, y = rng.integers(40, size=200), rng.choice(4, size=200, p=[0.6, 0.25, 0.1, 0.05])
    assume(min(len(set(groups[y == label])) for label in range(4)) >= 3)
    assert all(set(y[rows]) == {0, 1, 2, 3} for rows in vars(split(y, groups=groups)).values())


@pytest.mark.parametrize("dtype", ["object", "str", "string", "category"])
def test_group_names_may_be_text(dtype):
    y, groups = rows_of([(4, 0)] * 20 + [(3, 1)] * 10)
    names = shuffled_series([f"patient {group:02}" for group in groups], dtype)
    assert np.array_equal(split(y, groups=names).test, split(y, groups=groups).test)


def test_positives_in_too_few_groups_are_refused():
    y, groups = rows_of([(5, 0)] * 20 + [(0, 10)] * 2)
    with pytest.raises(ValueError, match=r"class 1 in only 2 group.*needs at least 3"):
        split(y, groups=groups)
    assert y[split(y, groups=groups, validation=0).test].sum() == 10


def test_classes_that_cannot_all_be_shared_out_are_refused():
    # Each pair of three classes shares one group, so two parts cannot both hold all three.
    with pytest.raises(ValueError, match=r"would have no row of y = .*more groups"):
        split([0, 1, 1, 2, 2, 0], groups=[0, 0, 1, 1, 2, 2], validation=0)


def patients(spread):
    """42 patients of about 140 rows each, of whom 7 are positive."""
    sizes = np.ceil(140 * np.random.default_rng(0).lognormal(0, spread, 42)).astype(int)
    groups = np.repeat(range(42), sizes)
    return groups < 7, groups


@pytest.mark.parametrize("spread", [0, 0.3, 0.8])
def test_few_positive_groups_are_shared_out_and_seeds_differ(spread):
    y, groups = patients(spread)
    tested = set()
    for seed in range(8):
        parts = split(y, groups=groups, test=0.3, seed=seed)
        train, validation, test = (set(groups[rows][y[rows]]) for rows in vars(parts).values())
        assert (len(train), len(validation), len(test)) in [(4, 1, 2), (3, 2, 2)]
        assert len(parts.left_out) == 0
        tested.add(frozenset(test))
    assert len(tested) > 1


def test_one_large_positive_group_does_not_stand_in_for_many():
    # The first group alone has the right size and prevalence for the test part.
    y, groups = rows_of([(270, 30)] + [(27, 3)] * 23 + [(9, 1)])
    parts = split(y, groups=groups, test=0.3, validation=0)
    assert len(set(groups[parts.test])) >= 7


@pytest.mark.parametrize("stay", [1000, 100], ids=["groups stay", "groups come and go"])
@pytest.mark.parametrize("validation", [0, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_groups_and_time_test_on_later_rows_of_unseen_groups(stay, validation, seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(40, size=2000)
    time = rng.integers(1001 - stay, size=40)[groups] + rng.integers(stay, size=2000)
    y = (groups < 20) & (rng.random(2000) < 0.2)
    options = {"groups": groups, "time": time, "test": 0.3, "seed": seed}
    parts = split(y, validation=validation, **options)

    used = [parts.train, parts.validation, parts.test] if validation else [parts.train, parts.test]
    for earlier, later in combinations(used, 2):
        assert time[earlier].max() < time[later].min()
        assert set(groups[earlier]).isdisjoint(groups[later])
    assert all(set(y[rows]) == {0, 1} for rows in used)
    assert np.array_equal(np.sort(np.concatenate([*used, parts.left_out])), np.arange(2000))
    assert f"left_out={len(parts.left_out):,} rows" in repr(parts)
    assert np.array_equal(parts.test, split(y, validation=0.1, **options).test)
    if not validation:
        assert len(parts.test) / (2000 - len(parts.left_out)) == close(0.3, abs=0.03)
        # If all groups stay throughout, the best cut keeps 1 / (1 + 2 * sqrt(0.3 * 0.7)), or 52%.
        assert len(parts.left_out) / 2000 < (0.52 if stay == 1000 else 0.1)


def test_groups_that_follow_each_other_in_time_lose_no_row():
    rows = np.arange(1000)
    parts = split(rows % 5 == 0, groups=rows // 50, time=rows // 50)
    assert [len(part) for part in vars(parts).values()] == [700, 200, 100, 0]


def test_groups_and_time_are_refused_when_only_the_first_moment_has_positives():
    rows = np.arange(200)
    with pytest.raises(ValueError, match=r"gave no test part.*more groups"):
        split(rows < 20, groups=rows % 20, time=rows // 20)
