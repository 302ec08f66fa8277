"""Is the project fair? Simulated students work many studies."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import pandas as pd

from benchmarks.analysts import careful_choices, careless, follow
from benchmarks.tables import table
from course_lib.study.marking import POINTS, mark
from course_lib.study.simulator import make_study
from course_lib.study.traps import reveal

STUDIES = 200
MOST = sum(POINTS.values())


def records_of(number: int, series: str = "benchmark") -> list[dict[str, object]]:
    study, truth = make_study(f"{series} {number}", str(number))
    neighbour, _ = make_study(f"{series} {number + 1}", "")
    answers = {
        "careful": follow(study, careful_choices(study)),
        "careless, logistic regression": careless(study, boosting=False),
        "careless, boosting": careless(study, boosting=True),
        "another student's choices": follow(study, careful_choices(neighbour)),
    }
    for trap in truth.traps:
        answers[f"overlooks {trap}"] = follow(study, careful_choices(study, overlooked=trap))
    records = []
    for student, answer in answers.items():
        parts = mark(answer, truth)
        records.append(
            {
                "student": student,
                "story": study.brief.partition(":")[0].strip("# "),
                "share": sum(part.points for part in parts.values()) / MOST,
                **{f"{name} share": parts[name].points / POINTS[name] for name in parts},
                **{name: trap.verdict for name, trap in reveal(answer, truth).items()},
            }
        )
    return records


def _marks(groups: dict[str, pd.Series]) -> Iterator[list[object]]:
    for name, share in groups.items():
        shares = [*share.quantile([0.1, 0.5, 0.9]), (share >= 0.85).mean(), (share <= 0.4).mean()]
        yield [name, len(share), *(f"{value:.0%}" for value in shares)]


def report(found: pd.DataFrame) -> None:
    header = [
        "Studies",
        "10th percentile",
        "Median",
        "90th percentile",
        "85% or more",
        "40% or less",
    ]
    table(["Student", *header], _marks(dict(list(found.groupby("student")["share"]))))

    careful, traps = found[found.student == "careful"], sorted(found.columns[6:])
    kinds = dict(list(careful.groupby("story")["share"]))
    kinds |= {f"With {trap}": careful.share[careful[trap].notna()] for trap in traps}
    table(["The careful student", *header], _marks(kinds))

    rows = []
    for trap in traps:
        others = found.student.str.startswith("overlooks") & (found.student != f"overlooks {trap}")
        cases = [found.student == f"overlooks {trap}", found.student == "careful", others]
        told = [(found[trap][case].dropna() == "probably fell in").mean() for case in cases]
        rows.append([trap, *(f"{share:.0%}" for share in told)])
    table(['Told "probably fell in"', "Overlooked it", "Careful", "Overlooked another"], rows)


def run() -> None:
    with ProcessPoolExecutor() as pool:
        report(pd.DataFrame([r for found in pool.map(records_of, range(STUDIES)) for r in found]))
