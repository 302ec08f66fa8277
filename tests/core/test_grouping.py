"""Splitting by groups, against trying every choice of groups."""

import numpy as np
import pytest
from core.strategies import close, seeds, shuffled_series
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedGroupKFold

from course_lib import split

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


def every_choice(table, leave):
    """The (negatives, positives) of each choice that has both, and leaves groups with both."""
    chosen = np.indices([2] * len(table)).reshape(len(table), -1).T
    allowed = (chosen @ table > 0) & ((1 - chosen) @ (table > 0) >= leave)
    return chosen[allowed.all(axis=1)] @ table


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
def test_with_few_groups_no_other_choice_is_nearer_in_size_and_prevalence(table, test, validation):
    y, groups = rows_of(table)
    parts = split(y, groups=groups, test=test, validation=validation)
    whole, untested = table.sum(axis=0), np.delete(table, groups[parts.test], axis=0)
    for rows, pool, leave, shares in [
        (parts.test, table, 2, (test, 1 - test)),
        (parts.validation, untested, 1, (validation, 1 - test - validation)),
    ]:
        ours = faults(np.bincount(y[rows]), pool.sum(axis=0), whole, shares)
        others = faults(every_choice(pool, leave), pool.sum(axis=0), whole, shares)
        assert not np.any((others <= ours).all(axis=1) & (others < ours - 1e-6).any(axis=1))


@pytest.mark.slow
def test_with_too_many_groups_to_try_the_search_comes_near_the_best_choice():
    rng, shortfalls = np.random.default_rng(0), []
    for _ in range(30):
        sizes = np.ceil(rng.lognormal(3, 1, size=15)).astype(int)
        positives = rng.binomial(sizes, 0.15)
        table = np.column_stack([sizes - positives, positives])
        y, groups = rows_of(table)
        held = np.bincount(y[split(y, groups=groups, test=0.2, seed=rng).test])
        context = table.sum(axis=0), table.sum(axis=0), (0.2, 0.8)
        best = faults(every_choice(table, 2), *context).max(axis=1).min()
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
