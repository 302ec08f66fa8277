"""Tasks on many classes."""

import numpy as np
from numpy.random import Generator

from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task
from course_lib.metrics import ratio


def _counts(rng: Generator) -> Array:
    classes = int(rng.integers(4, 9))
    sizes = rng.choice([8, 20, 60, 200], classes)
    shares = rng.dirichlet(np.ones(classes), classes) + np.diag(rng.uniform(0.3, 3, classes))
    rows = rng.multinomial(sizes, shares / shares.sum(axis=1, keepdims=True))
    return np.asarray(rows + np.eye(classes, dtype=int))


def _recalls(counts: Array) -> Array:
    return np.asarray(ratio(counts.diagonal(), counts.sum(axis=1)))


def _f1s(counts: Array) -> Array:
    return np.asarray(2 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1)))


@task(
    "12-worst-class",
    points=1,
    examples=[
        ([[80, 2, 8], [3, 2, 0], [0, 0, 1]],),
        ([[4, 0, 0], [1, 1, 0], [2, 0, 2]],),
        ([[0, 0, 0], [1, 5, 0], [0, 2, 2]],),
        ([[3, 0], [0, 3]],),
    ],
    draw=lambda rng: (_counts(rng),),
)
def worst_class(counts: Array) -> int:
    return int(np.nanargmin(_recalls(counts)))


@worst_class.mistake(
    "That class has the lowest precision: you divided by the columns. A true class is a row."
)
def lowest_precision(counts: Array) -> int:
    return int(np.nanargmin(_recalls(counts.T)))


@worst_class.mistake(
    "That is the class with the most misses, which is often just the largest. Compare shares."
)
def most_misses(counts: Array) -> int:
    return int(np.argmax(counts.sum(axis=1) - counts.diagonal()))


@worst_class.mistake(
    "That is the class with the fewest found, which is often just the smallest. Divide by its size."
)
def fewest_found(counts: Array) -> int:
    return int(np.argmin(counts.diagonal()))


@worst_class.mistake("You chose a class with no true rows. Its recall is undefined: leave it out.")
def empty_class_chosen(counts: Array) -> int:
    return int(np.argmin(_recalls(counts)))


@worst_class.mistake("That is the lowest recall. Return the number of the class that has it.")
def recall_for_class(counts: Array) -> float:
    return float(np.nanmin(_recalls(counts)))


@task(
    "12-mend-macro-f1",
    points=2,
    examples=[
        ([[2, 8], [0, 2]],),
        ([[15, 1, 0], [1, 3, 1], [1, 2, 1]],),
        ([[8, 1, 0], [1, 4, 0], [2, 1, 0]],),
        ([[5, 0], [0, 1]],),
    ],
    draw=lambda rng: (_counts(rng),),
    from_scratch=True,
)
def macro_f1(counts: Array) -> float:
    return float(_f1s(counts).mean())


@macro_f1.mistake(
    "That is what your colleague's code returns: the F1 of two averages. Compute each class's F1 "
    "first, then average."
)
def f1_of_the_averages(counts: Array) -> float:
    precision, recall = _recalls(counts.T).mean(), _recalls(counts).mean()
    return float(2 * precision * recall / (precision + recall))


@macro_f1.mistake("That is the weighted F1. In a macro average, every class has one vote.")
def weighted_for_macro(counts: Array) -> float:
    return float(np.average(_f1s(counts), weights=counts.sum(axis=1)))


@macro_f1.mistake("That is the micro F1, or accuracy: you added up the classes before dividing.")
def micro_for_macro(counts: Array) -> float:
    return float(counts.trace() / counts.sum())


@macro_f1.mistake(
    "A class that is never found made your whole mean undefined. Its F1 is 0. Compute F1 from the "
    "counts, not from precision and recall."
)
def undefined_precision_spreads(counts: Array) -> float:
    return float(np.where(counts.diagonal() > 0, _f1s(counts), np.nan).mean())


@macro_f1.mistake(
    "You left out a class that is never found, which rewards the model for giving up. Its F1 is 0."
)
def lost_class_left_out(counts: Array) -> float:
    return float(_f1s(counts)[counts.diagonal() > 0].mean())


def _counts_and_urgent(rng: Generator) -> Case:
    counts = _counts(rng)
    return counts, rng.choice(len(counts), rng.integers(2, len(counts)), replace=False)


@task(
    "12-urgent-counts",
    points=2,
    examples=[
        ([[15, 1, 0], [1, 3, 1], [1, 2, 1]], [1, 2]),
        ([[15, 1, 0], [1, 3, 1], [1, 2, 1]], [2]),
        ([[4, 1], [2, 3]], [1, 0]),
    ],
    draw=_counts_and_urgent,
)
def urgent_counts(counts: Array, urgent: Array) -> tuple[int, int, int]:
    found = int(counts[np.ix_(urgent, urgent)].sum())
    return found, int(counts[urgent].sum()) - found, int(counts[:, urgent].sum()) - found


@urgent_counts.mistake(
    "You added up each urgent class against the rest. But a patient who is given the wrong urgent "
    "disease still goes to hospital, and is found."
)
def classes_added_up(counts: Array, urgent: Array) -> tuple[int, int, int]:
    found = int(counts.diagonal()[urgent].sum())
    return found, int(counts[urgent].sum()) - found, int(counts[:, urgent].sum()) - found


@urgent_counts.mistake(
    "Misses and false alarms have changed places. Misses lie in the urgent rows, and false alarms "
    "in the urgent columns."
)
def rows_for_columns(counts: Array, urgent: Array) -> object:
    return urgent_counts.answer(counts.T, urgent)


@urgent_counts.mistake(
    "Your found patients are only those on the diagonal. Add the whole block of urgent rows and "
    "urgent columns. In numpy, counts[urgent, urgent] picks only its diagonal."
)
def diagonal_for_block(counts: Array, urgent: Array) -> tuple[int, int, int]:
    _, misses, false_alarms = urgent_counts.answer(counts, urgent)
    return int(counts.diagonal()[urgent].sum()), misses, false_alarms


def _probabilities_and_costs(rng: Generator) -> Case:
    classes = int(rng.integers(3, 5))
    costs = rng.integers(1, 20, (classes, classes)) * (1 - np.eye(classes, dtype=int))
    # Sixty-fourths are exact in floating point, so a tie is a tie in any order of adding.
    return rng.multinomial(64, rng.dirichlet(np.ones(classes), 12)) / 64, costs


@task(
    "12-cheapest-answers",
    points=3,
    examples=[
        ([[0.8, 0.2], [0.95, 0.05]], [[0, 1], [10, 0]]),
        ([[0.7, 0.2, 0.1], [0.5, 0.1, 0.4], [1.0, 0.0, 0.0]], [[0, 1, 4], [3, 0, 3], [20, 8, 0]]),
        ([[0.75, 0.25], [0.25, 0.75]], [[0, 1], [3, 0]]),
    ],
    draw=_probabilities_and_costs,
)
def cheapest_answers(probabilities: Array, costs: Array) -> Array:
    return np.asarray((probabilities @ costs).argmin(axis=1))


@cheapest_answers.mistake(
    "That is the most likely class. A less likely one can be the cheaper answer, when missing it "
    "costs a lot."
)
def costs_ignored(probabilities: Array, costs: Array) -> Array:
    return np.asarray(probabilities.argmax(axis=1))


@cheapest_answers.mistake(
    "You read the costs the wrong way round. A row is the truth, and a column is the answer."
)
def costs_transposed(probabilities: Array, costs: Array) -> Array:
    return np.asarray((probabilities @ costs.T).argmin(axis=1))


@cheapest_answers.mistake("That is the most expensive answer. With costs, take the lowest.")
def highest_cost(probabilities: Array, costs: Array) -> Array:
    return np.asarray((probabilities @ costs).argmax(axis=1))


@cheapest_answers.mistake("Those are the lowest costs. Return the answers that have them.")
def costs_for_answers(probabilities: Array, costs: Array) -> Array:
    return np.asarray((probabilities @ costs).min(axis=1))
