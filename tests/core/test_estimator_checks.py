"""scikit-learn's own checks of a classifier, and the few that we fail on purpose."""

import pytest
from sklearn.utils.estimator_checks import check_estimator, estimator_checks_generator

from course_lib import ConstantClassifier, LogisticClassifier

# Inheriting would make scikit-learn an import of the library.
pytestmark = pytest.mark.filterwarnings("ignore:.*does not inherit from:UserWarning")

# Labels such as 1 and 2 do not say which class is rare, and we do not guess.
ONE_AND_TWO = ["check_estimators_dtypes", "check_classifier_data_not_an_array"]
ONE_AND_TWO += ["check_fit2d_1feature"]
UNNAMED = dict.fromkeys([*ONE_AND_TWO, "check_classifiers_classes"], "rare class with positive=")
READING = {
    # All bad input raises a ValueError here. For a dict in X, the check wants a TypeError.
    "check_dtype_object": "holds several values in one row",
    # A single column of labels has one meaning, so it gets no warning.
    "check_supervised_y_2d": "expected 1 DataConversionWarning",
}


@pytest.mark.parametrize(
    ("model", "refusals"),
    [(ConstantClassifier(), UNNAMED), (LogisticClassifier(), UNNAMED | READING)],
    ids=["constant", "logistic"],
)
def test_only_the_deliberate_refusals_fail(model, refusals):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {r["check_name"]: str(r["exception"]) for r in results if r["status"] == "failed"}
    assert failed.keys() == refusals.keys()
    assert all(refusals[name] in message for name, message in failed.items())
    assert sum(r["status"] == "passed" for r in results) > 35


@pytest.mark.parametrize("model", [ConstantClassifier, LogisticClassifier])
def test_the_checks_with_labels_one_and_two_pass_once_the_positive_is_named(model):
    ran = set()
    for estimator, check in estimator_checks_generator(model(positive=2)):
        if (name := getattr(check, "func", check).__name__) in ONE_AND_TWO:
            check(estimator)
            ran.add(name)
    assert ran == set(ONE_AND_TWO)
