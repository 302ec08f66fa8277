"""The feedback pages and the class report. Jinja escapes everything that a student typed."""

from collections import Counter
from statistics import mean, median
from urllib.parse import quote

import jinja2

from course_lib.checks.catalogue import tasks_of
from course_lib.display.pictures import Picture, show
from course_lib.display.style import BLUE, ORANGE, SKY, new_plot
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Record
from course_tools.grading.results import Result

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("course_tools.grading"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.filters |= {"number": lambda value: f"{round(value, 2):g}", "link": quote}

SHARES = {"Full points": BLUE, "Some": SKY, "None": ORANGE, "No mark yet": "#D0D0D0"}


def feedback_page(
    result: Result, record: Record, comments: dict[str, str], exercises: ExerciseSet
) -> str:
    # The template is handed no rubric, so no edit to it can show one.
    questions = [
        {
            "title": question.title,
            "most": question.points,
            "points": result.points.get(question.id),
            "is_code": bool(question.function),
            "answer": record.answers.get(question.id, ""),
            "feedback": record.feedback.get(question.id, ""),
            "comment": comments.get(question.answer_id, ""),
        }
        for question in exercises.questions
    ]
    return TEMPLATES.get_template("feedback.html").render(
        title=exercises.title, most=exercises.points, result=result, questions=questions
    )


def class_report(results: list[Result], exercises: ExerciseSet, notices: list[str]) -> str:
    scored = [result for result in results if result.total is not None]
    totals = [result.total for result in results if result.total is not None]
    rows, shares = [], {}
    for question in exercises.questions:
        points = [r.points[question.id] for r in scored if question.id in r.points]
        full, none = sum(p >= question.points for p in points), sum(p <= 0 for p in points)
        shares[question.id] = [full, len(points) - full - none, none, len(scored) - len(points)]
        rows.append((question, mean(points) if points else None, shares[question.id]))
    hints = {(t.id, m.name): m.hint for t in tasks_of(exercises.lesson) for m in t.mistakes}
    counts = Counter(pair for result in scored for pair in result.mistakes.items())
    return TEMPLATES.get_template("report.html").render(
        title=exercises.title,
        most=exercises.points,
        results=results,
        statuses=Counter(result.status for result in results),
        median=median(totals) if totals else None,
        chart=_chart(shares) if scored else None,
        shares=list(SHARES),
        rows=rows,
        mistakes=[(*pair, count, hints.get(pair, "")) for pair, count in counts.most_common()],
        notices=notices,
    )


def _chart(shares: dict[str, list[int]]) -> Picture:
    ax = new_plot("Students", "", height=1.3 + 0.4 * len(shares))
    for column, (label, colour) in enumerate(SHARES.items()):
        widths = [counts[column] for counts in shares.values()]
        left = [sum(counts[:column]) for counts in shares.values()]
        bars = ax.barh(
            list(shares), widths, left=left, color=colour, label=label, edgecolor="white"
        )
        ink = "white" if colour in (BLUE, ORANGE) else "black"
        ax.bar_label(bars, [str(w or "") for w in widths], label_type="center", color=ink)
    ax.invert_yaxis()
    ax.grid(visible=False)
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(SHARES))
    return show(
        ax, alt="Students with full, some and no points, by task. The table has the counts."
    )
