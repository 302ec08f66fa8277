"""Tasks on comparing models."""

from functools import cache

import numpy as np
from numpy.random import Generator

from course_lib import average_precision, compare, interval
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task
from course_lib.datasets import load

METRIC = "average_precision"


def _two_sets_of_flags(rng: Generator) -> Case:
    rows = int(rng.integers(60, 120))
    y = rng.permutation(np.arange(rows) < rng.integers(12, 30)).astype(int)
    a, b = (rng.random((2, rows)) < np.where(y, 0.65, 0.15)).astype(int)
    return y, a, b


@task(
    "11-recall-game",
    points=1,
    examples=[
        ([1, 1, 1, 1, 0, 0], [1, 1, 1, 0, 0, 1], [1, 0, 0, 1, 1, 1]),
        ([1, 1, 0], [1, 0, 1], [1, 0, 0]),
        ([1, 0], [0, 0], [1, 0]),
    ],
    draw=_two_sets_of_flags,
    from_scratch=True,
)
def recall_game(y: Array, a: Array, b: Array) -> tuple[int, int]:
    return int(np.sum(y * (a > b))), int(np.sum(y * (b > a)))


@recall_game.mistake(
    "That is the game for accuracy: you counted the negatives too. Recall looks only at positives."
)
def game_for_accuracy(y: Array, a: Array, b: Array) -> tuple[int, int]:
    return int(np.sum((a == y) & (b != y))), int(np.sum((b == y) & (a != y)))


@recall_game.mistake(
    "Those are all the positives that each model finds. Leave out the ones that both find."
)
def shared_finds_counted(y: Array, a: Array, b: Array) -> tuple[int, int]:
    return int(np.sum(y * a)), int(np.sum(y * b))


@recall_game.mistake("You counted false alarms as wins. A model wins a row only if y is 1 there.")
def labels_ignored(y: Array, a: Array, b: Array) -> tuple[int, int]:
    return int(np.sum(a > b)), int(np.sum(b > a))


@recall_game.mistake("The two counts are swapped. Give the positives that only a finds first.")
def models_swapped(y: Array, a: Array, b: Array) -> tuple[int, int]:
    return int(np.sum(y * (b > a))), int(np.sum(y * (a > b)))


def _published_counts(rng: Generator) -> Case:
    positives = int(rng.integers(20, 200))
    return positives, *rng.integers(positives // 8, positives, size=2).tolist()


@task(
    "11-possible-disagreements",
    points=2,
    examples=[(10, 8, 7), (10, 2, 3), (10, 10, 6), (10, 5, 5), (10, 0, 0)],
    draw=_published_counts,
)
def possible_disagreements(positives: int, found_a: int, found_b: int) -> tuple[int, int]:
    found = found_a + found_b
    return abs(found_a - found_b), min(found, 2 * positives - found)


@possible_disagreements.mistake(
    "You assumed that the models can always find different positives. When they find more than "
    "all the positives between them, some finds must be shared."
)
def finds_never_shared(positives: int, found_a: int, found_b: int) -> tuple[int, int]:
    return abs(found_a - found_b), found_a + found_b


@possible_disagreements.mistake(
    "You assumed that the models can always miss different positives. When they miss more than "
    "all the positives between them, some misses must be shared."
)
def misses_never_shared(positives: int, found_a: int, found_b: int) -> tuple[int, int]:
    return abs(found_a - found_b), 2 * positives - found_a - found_b


@possible_disagreements.mistake(
    "Two models that find different numbers of positives cannot agree on every one."
)
def full_agreement_assumed(positives: int, found_a: int, found_b: int) -> tuple[int, int]:
    return 0, possible_disagreements.answer(positives, found_a, found_b)[1]


@possible_disagreements.mistake(
    "A count cannot be negative. Model b may be the one that finds more."
)
def a_assumed_better(positives: int, found_a: int, found_b: int) -> tuple[int, int]:
    return found_a - found_b, possible_disagreements.answer(positives, found_a, found_b)[1]


def _contest(rng: Generator) -> Case:
    models = int(rng.integers(4, 9))
    y_val, y_test = (rng.permutation(np.arange(120) < 15).astype(int) for _ in range(2))
    val, test = (
        (1.5 * y + rng.normal(0, 0.8, 120) + rng.normal(0, 0.6, (models + 1, 120))).round(2)
        for y in (y_val, y_test)
    )
    return y_val, val[1:], y_test, test[1:], test[0]


@task(
    "11-mend-the-contest",
    points=2,
    examples=[
        (
            [1, 1, 0, 0],
            [[9, 8, 2, 1], [9, 2, 8, 1]],
            [1, 1, 1, 0, 0, 0],
            [[9, 8, 4, 5, 2, 1], [9, 8, 7, 3, 2, 1]],
            [9, 4, 3, 8, 5, 1],
        ),
        ([1, 0], [[2, 1]], [1, 1, 1, 0, 0], [[5, 4, 2, 3, 1]], [5, 4, 2, 3, 1]),
    ],
    draw=_contest,
)
def mended_gain(
    y_val: Array, val_scores: Array, y_test: Array, test_scores: Array, old: Array
) -> tuple[float, float]:
    return _paired(y_test, test_scores[_best(y_val, val_scores)], old)


def _best(y: Array, models: Array) -> int:
    return int(np.argmax([average_precision(y, scores) for scores in models]))


def _paired(y: Array, a: Array, b: Array) -> tuple[float, float]:
    gap = compare(y, a, b, METRIC)
    return gap.low, gap.high


def _ends_subtracted(y: Array, a: Array, b: Array) -> tuple[float, float]:
    first, second = interval(y, a, METRIC), interval(y, b, METRIC)
    return first.low - second.low, first.high - second.high


@mended_gain.mistake(
    "That is what your colleague's code returns. Which rows choose the winner, and which judge it?"
)
def both_bugs_left(
    y_val: Array, val_scores: Array, y_test: Array, test_scores: Array, old: Array
) -> tuple[float, float]:
    return _ends_subtracted(y_test, test_scores[_best(y_test, test_scores)], old)


@mended_gain.mistake(
    "The interval is paired now, but the test set still chooses the winner, and so flatters it."
)
def chosen_on_the_test_set(
    y_val: Array, val_scores: Array, y_test: Array, test_scores: Array, old: Array
) -> tuple[float, float]:
    return _paired(y_test, test_scores[_best(y_test, test_scores)], old)


@mended_gain.mistake(
    "The choice is fair now, but subtracting the ends of two intervals gives no interval for the "
    "difference. That takes a paired comparison."
)
def ends_still_subtracted(
    y_val: Array, val_scores: Array, y_test: Array, test_scores: Array, old: Array
) -> tuple[float, float]:
    return _ends_subtracted(y_test, test_scores[_best(y_val, val_scores)], old)


@mended_gain.mistake("That is old minus winner. compare gives its first model minus its second.")
def gain_reversed(
    y_val: Array, val_scores: Array, y_test: Array, test_scores: Array, old: Array
) -> tuple[float, float]:
    return _paired(y_test, old, test_scores[_best(y_val, val_scores)])


@cache
def _blood_tests() -> tuple[Array, Array]:
    """Low values are the sign of illness, so each score is minus the value."""
    data = load("thyroid")
    values = data.X[["fti", "tt4", "t3"]].to_numpy()
    complete = ~np.isnan(values).any(axis=1)
    return data.y[complete], -values[complete]


def _laboratory(rng: Generator) -> Case:
    y, scores = _blood_tests()
    rows = rng.choice(len(y), int(rng.integers(800, 2000)), replace=False)
    margins = np.sort(rng.choice(np.arange(1, 70), size=8, replace=False)) / 100
    return y[rows], scores[rows, 0], scores[rows, rng.integers(1, 3)], margins


@task(
    "11-switch-or-keep",
    points=3,
    examples=[
        ([1, 1, 0, 0], [4, 3, 2, 1], [4, 3, 2, 1], [0.05]),
        ([1] * 8 + [0] * 16, list(range(24, 0, -1)), list(range(24)), [0.1, 0.8]),
    ],
    draw=_laboratory,
)
def advice(y: Array, current: Array, cheap: Array, margins: Array) -> list[str]:
    loss = compare(y, current, cheap, METRIC)
    return _verdicts(loss.low, loss.high, margins)


def _verdicts(low: float, high: float, margins: Array) -> list[str]:
    return ["switch" if high < m else "keep" if low > m else "cannot tell" for m in margins]


@advice.mistake(
    "You judged by the estimate alone. The true loss may lie anywhere in the interval, and on "
    "either side of the margin."
)
def estimate_alone(y: Array, current: Array, cheap: Array, margins: Array) -> list[str]:
    loss = compare(y, current, cheap, METRIC).estimate
    return _verdicts(loss, loss, margins)


@advice.mistake(
    "You switch whenever the loss might be small. But 'not shown to be worse' is not 'shown to "
    "be good enough'. To switch, even the upper end must be below the margin."
)
def no_proof_as_proof(y: Array, current: Array, cheap: Array, margins: Array) -> list[str]:
    low = compare(y, current, cheap, METRIC).low
    return _verdicts(low, low, margins)


@advice.mistake(
    "You compared the interval with 0. A loss can be real and still be small enough to accept. "
    "Compare it with each margin."
)
def margin_ignored(y: Array, current: Array, cheap: Array, margins: Array) -> list[str]:
    loss = compare(y, current, cheap, METRIC)
    return _verdicts(loss.low, loss.high, 0 * margins)


@advice.mistake("You measured cheap minus current. The loss is current minus cheap.")
def loss_reversed(y: Array, current: Array, cheap: Array, margins: Array) -> list[str]:
    gain = compare(y, cheap, current, METRIC)
    return _verdicts(gain.low, gain.high, margins)


@advice.mistake(
    "You built the range from two separate intervals. It is too wide, because both tests share "
    "the luck of the same patients. Use the paired interval."
)
def separate_intervals(y: Array, current: Array, cheap: Array, margins: Array) -> list[str]:
    first, second = interval(y, current, METRIC), interval(y, cheap, METRIC)
    return _verdicts(first.low - second.high, first.high - second.low, margins)
