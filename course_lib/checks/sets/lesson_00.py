"""The practice task in the first notebook, which shows how checks work."""

import numpy as np
from numpy.random import Generator

from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _patients(rng: Generator) -> Case:
    rows = int(rng.integers(20, 200))
    return (rng.permutation(np.arange(rows) < rng.integers(1, 10)).astype(int),)


@task("00-share-ill", points=1, examples=[([1, 0, 0, 0],), ([0, 0],), ([1],)], draw=_patients)
def share_ill(y: Array) -> float:
    return float(y.mean())


@share_ill.mistake("That is the number of ill patients. Divide it by the number of all patients.")
def count_for_share(y: Array) -> int:
    return int(y.sum())


@share_ill.mistake("That is the share of healthy patients. The ill ones are marked 1.")
def share_of_the_other_class(y: Array) -> float:
    return float(1 - y.mean())
