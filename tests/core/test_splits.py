"""Splitting by row and by time, and what holds for every kind of split."""

import datetime
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from core.strategies import seeds, shuffled_series
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare
from sklearn.model_selection import train_test_split

from course_lib import split

tests = st.floats(0.01, 0.55)
validations = st.just(0) | st.floats(0.01, 0.4)


@st.composite
def labels(draw):
    sizes = draw(st.lists(st.integers(3, 60), min_size=2, max_size=4))
    return np.random.default_rng(draw(seeds)).permutation(np.repeat(range(len(sizes)), sizes))


@given(labels(), tests, validations, seeds)
def test_every_row_is_in_one_part_and_every_class_in_each(y, test, validation, seed):
    parts = split(y, test=test, validation=validation, seed=seed)
    assert sorted([*parts.train, *parts.validation, *parts.test]) == list(range(len(y)))
    assert set(y[parts.train]) == set(y[parts.test]) == set(y)
    assert set(y[parts.validation]) == (set(y) if validation else set())
    assert all(np.all(np.diff(rows) > 0) for rows in vars(parts).values())


@given(labels(), tests, validations)
def test_each_class_gives_its_share_to_within_a_row(y, test, validation):
    parts = split(y, test=test, validation=validation)
    for rows, share in [(parts.test, test), (parts.validation, validation)]:
        found = np.bincount(y[rows], minlength=y.max() + 1)
        assert np.abs(found - share * np.bincount(y)).max() <= 1


def test_counts_match_scikit_learns_stratified_split():
    y = np.repeat([0, 1, 2], [900, 60, 40])
    _, theirs = train_test_split(y, test_size=0.15, stratify=y, random_state=0)
    assert sorted(y[split(y, test=0.15).test]) == sorted(theirs)


@pytest.mark.parametrize("by", ["row", "few groups", "many groups", "time"])
@given(test=tests, validation=validations, seed=seeds)
def test_the_test_part_does_not_depend_on_validation(by, test, validation, seed):
    y = np.arange(200) % 4 == 0
    blocks = np.sort(np.random.default_rng(seed).integers(8 if by == "few groups" else 25, size=50))
    name = "time" if by == "time" else "groups"
    options = {"test": test, "seed": seed} | ({} if by == "row" else {name: blocks.repeat(4)})
    assert np.array_equal(
        split(y, validation=validation, **options).test, split(y, validation=0.2, **options).test
    )


def test_every_row_is_equally_likely_to_be_tested_or_validated():
    y, rng = np.arange(50) < 10, np.random.default_rng(0)
    splits = [split(y, seed=rng) for _ in range(300)]
    for name in ("test", "validation"):
        drawn = np.concatenate([getattr(parts, name) for parts in splits])
        assert chisquare(np.bincount(drawn, minlength=50)).pvalue > 0.001


@pytest.mark.slow
def test_ten_million_labels_split_96_2_2():
    y = np.arange(10_000_000, dtype=np.int32) % 100 < 6
    parts = split(y, test=0.02, validation=0.02)
    found = [(len(rows), y[rows].sum()) for rows in (parts.train, parts.validation, parts.test)]
    assert found == [(9_600_000, 576_000), (200_000, 12_000), (200_000, 12_000)]


def test_two_positives_are_enough_for_two_parts():
    y = np.arange(100) < 2
    parts = split(y, validation=0)
    assert y[parts.train].sum() == y[parts.test].sum() == 1


@pytest.mark.parametrize("by", ["row", "groups", "time"])
def test_memory_grows_with_the_rows_and_not_with_rows_times_classes(by):
    rows = np.arange(100_000)
    y, options = rows % 1000, {} if by == "row" else {by: rows // 200}
    tracemalloc.start()
    try:
        parts = split(y, **options)
        assert tracemalloc.get_traced_memory()[1] < 200 * len(y)  # A flag for each class is 1,000.
    finally:
        tracemalloc.stop()
    assert all(len(np.unique(y[part])) == 1000 for part in vars(parts).values())


@pytest.mark.parametrize(
    ("y", "options", "validation", "test"),
    [
        (np.arange(30) % 5 == 0, {}, [1, 2, 4, 7, 20, 28], [5, 19, 24]),
        (
            list("cab") * 8,
            {"seed": 7, "test": 0.25},
            [0, 2, 4, 17, 18, 22],
            [3, 14, 15, 16, 19, 20],
        ),
        (
            np.arange(36) % 9,
            {"seed": 1},
            [0, 3, 11, 14, 15, 16, 26, 28, 31],
            [4, 5, 8, 9, 19, 29, 30, 33, 34],
        ),
        ([0, 1] * 15, {"time": np.arange(30) // 2 * 7 % 15}, [8, 9, 12, 13, 16, 17], [4, 5]),
    ],
)
def test_a_seed_gives_the_rows_of_the_first_release(y, options, validation, test):
    parts = split(y, **options)
    assert (parts.validation.tolist(), parts.test.tolist()) == (validation, test)


def test_row_numbers_given_as_labels_are_refused_without_a_square_table():
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="y has class 0 in only 1 row"):
            split(np.arange(20_000))
        assert tracemalloc.get_traced_memory()[1] < 20_000**2 / 10
    finally:
        tracemalloc.stop()


@given(st.lists(st.integers(2, 30), min_size=3, max_size=15), tests, validations, seeds)
def test_time_cuts_between_timestamps_as_near_the_shares_as_it_can(sizes, test, validation, seed):
    time = np.repeat(range(len(sizes)), sizes)
    y = np.diff(time, prepend=-1)  # The first row of each timestamp is positive.
    order = np.random.default_rng(seed).permutation(len(y))
    y, time = y[order], time[order]
    parts = split(y, time=time, test=test, validation=validation)

    assert sorted([*parts.train, *parts.validation, *parts.test]) == list(range(len(y)))
    end = len(sizes)
    for rows, share, leave in [(parts.test, test, 2), (parts.validation, validation, 1)]:
        if share:
            start = time[rows].min()
            assert np.array_equal(rows, np.flatnonzero((start <= time) & (time < end)))
            best = min(abs(sum(sizes[cut:end]) - share * len(y)) for cut in range(leave, end))
            assert abs(len(rows) - share * len(y)) == best
            end = start


DAYS = pd.Timestamp("2024-12-25") + pd.to_timedelta(np.arange(40)[::-1] // 4, unit="D")


@pytest.mark.parametrize(
    "time",
    [
        DAYS,
        DAYS.to_numpy(),
        shuffled_series(DAYS),
        shuffled_series(DAYS.tz_localize("Europe/Paris")),
        shuffled_series(DAYS, "category"),
        DAYS.to_period("D"),
        DAYS - DAYS[0],
        list(DAYS.date),
        list(DAYS.to_pydatetime()),
        2**62 + np.arange(40)[::-1] // 4,
        np.arange(40)[::-1] // 4 / 10,
    ],
)
def test_time_may_be_any_kind_of_date_or_number(time):
    parts = split([0, 1] * 20, time=time)
    assert (parts.test.tolist(), parts.validation.tolist()) == ([0, 1, 2, 3], list(range(4, 12)))


@pytest.mark.parametrize(
    ("time", "message"),
    [
        (DAYS.strftime("%d/%m/%Y"), "time holds text.*to_datetime"),
        (DAYS.insert(0, pd.NaT)[:40], "time has 1 missing"),
        (DAYS.insert(0, pd.NaT)[:40].tz_localize("UTC"), "time has 1 missing"),
        ([datetime.date(2025, 1, 1), *range(39)], "time mixes"),
        ([DAYS[0].tz_localize("UTC"), *DAYS[1:]], "time cannot be sorted"),
        ([1, 2] * 20, "time has 2 distinct"),
        (np.arange(40) % 2 * 100 + np.arange(40), "test part would have no row of y = 0"),
    ],
)
def test_unusable_times_are_refused(time, message):
    with pytest.raises(ValueError, match=message):
        split([0, 1] * 20, time=time)
