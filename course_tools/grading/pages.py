"""The feedback pages and the class report. Jinja escapes everything that a student typed."""

import re
from collections import Counter, defaultdict
from statistics import mean, median
from textwrap import fill
from typing import Any
from urllib.parse import quote

import jinja2

from course_lib.display.pictures import Picture, show
from course_lib.display.style import BLUE, ORANGE, SKY, new_plot
from course_lib.study.traps import TRAPS
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Record
from course_tools.grading.rebuilding import WRAPPED, build, past_markdown
from course_tools.grading.results import Result

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("course_tools.grading"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.filters |= {"number": lambda value: f"{round(value, 2):g}", "link": quote}

URGENCY = ["unreadable", "crashed", "needs_marking", "graded"]
SHARES = {"Full points": BLUE, "Some": SKY, "None": ORANGE, "No mark yet": "#D0D0D0"}


def feedback_notebook(
    result: Result, record: Record, comments: dict[str, str], exercises: ExerciseSet
) -> Any:
    """The feedback page as text cells, for a platform that returns only notebooks."""
    page = feedback_page(result, record, comments, exercises, in_notebook=True)
    # Every < and > is the template's own, since those in a value are escaped.
    main = page.partition("<main>")[2].partition("</main>")[0].replace(">\n", ">").strip()
    parts = re.split("(?=<h2>)", main)
    cells = [build.new_markdown_cell(past_markdown(f"<div>{part}</div>")) for part in parts]
    return build.new_notebook(cells=cells)


def outdated_comments(
    record: Record, comments: dict[str, str], exercises: ExerciseSet
) -> list[str]:
    """The questions whose comment has not been edited since the answer changed."""
    return [
        question.id
        for question in exercises.questions
        if record.outdated_comments.get(question.id) == comments.get(question.answer_id, "")
    ]


def feedback_page(
    result: Result,
    record: Record,
    comments: dict[str, str],
    exercises: ExerciseSet,
    in_notebook: bool = False,
) -> str:
    # The template is handed no rubric and no notice, so no edit to it can show one.
    outdated = outdated_comments(record, comments, exercises)
    questions = [
        {
            "title": question.title,
            "most": question.points,
            "points": result.points.get(question.id),
            "automatic": result.overruled.get(question.id),
            "extra": result.extra.get(question.id),
            "is_code": bool(question.function),
            "answer": record.answers.get(question.id, ""),
            "pictures": record.pictures.get(question.id, []),
            "feedback": record.feedback.get(question.id, ""),
            "comment": comments.get(question.answer_id, ""),
            "comment_is_old": question.id in outdated,
        }
        for question in exercises.questions
    ]
    return TEMPLATES.get_template("feedback.html").render(
        title=exercises.title,
        most=exercises.points,
        result={key: getattr(result, key) for key in ("name", "id", "status", "total", "told")},
        questions=questions,
        is_project=exercises.is_project,
        traps=record.traps,
        in_notebook=in_notebook,
        wrapped=WRAPPED,
    )


def class_report(results: list[Result], exercises: ExerciseSet, notices: list[str]) -> str:
    scored = [result for result in results if result.total is not None]
    totals = [result.total for result in results if result.total is not None]
    rows = []
    for question in exercises.questions:
        points = [r.points[question.id] for r in scored if question.id in r.points]
        full, none = sum(p >= question.points for p in points), sum(p <= 0 for p in points)
        counts = [full, len(points) - full - none, none, len(scored) - len(points)]
        rows.append((question, mean(points) if points else None, counts))
    hints = {(t.id, m.name): m.hint for t in exercises.checks for m in t.mistakes}
    hints |= {(f"Trap: {name}", trap.title): trap.advice for name, trap in TRAPS.items()}
    holders = defaultdict(list)
    for result in scored:
        for pair in result.mistakes.items():
            holders[pair].append(result)
    commonest = sorted(holders, key=lambda pair: -len(holders[pair]))

    empty = [r for r in scored if {q.id for q in exercises.questions} <= set(r.blank)]
    groups = [("Late", "", [r for r in results if r.late == "yes"]), ("All blank", "", empty)]
    for q in exercises.questions:
        groups.append(("Blank", q.id, [r for r in scored if q.id in r.blank and r not in empty]))
    for q in exercises.tasks:
        groups.append(("Out of time or memory", q.id, [r for r in results if q.id in r.stopped]))

    titles = {question.id: question.title for question in exercises.questions}

    def titled(text: str) -> str:
        return re.sub(r"[\w-]+", lambda word: titles.get(word[0], word[0]), text)

    return TEMPLATES.get_template("report.html").render(
        title=exercises.title,
        most=exercises.points,
        results=sorted(results, key=lambda result: URGENCY.index(result.status)),
        statuses=Counter(result.status for result in results),
        median=median(totals) if totals else None,
        chart=_chart([(q.title, counts) for q, _, counts in rows]) if scored else None,
        shares=list(SHARES),
        rows=rows,
        mistakes=[(*pair, holders[pair], hints.get(pair, "")) for pair in commonest],
        groups=[group for group in groups if group[2]],
        titled=titled,
        notices=notices,
    )


def _chart(shares: list[tuple[str, list[int]]]) -> Picture:
    ax = new_plot("Students", "", height=1.3 + 0.45 * len(shares))
    titles = [fill(title, 28) for title, _ in shares]
    for column, (label, colour) in enumerate(SHARES.items()):
        widths = [counts[column] for _, counts in shares]
        left = [sum(counts[:column]) for _, counts in shares]
        bars = ax.barh(titles, widths, left=left, color=colour, label=label, edgecolor="white")
        ink = "white" if colour in (BLUE, ORANGE) else "black"
        ax.bar_label(bars, [str(w or "") for w in widths], label_type="center", color=ink)
    ax.invert_yaxis()
    ax.grid(visible=False)
    ax.locator_params(axis="x", integer=True)
    ax.figure.legend(loc="outside upper right", ncols=len(SHARES))
    return show(
        ax, alt="Students with full, some and no points, by task. The table has the counts."
    )
