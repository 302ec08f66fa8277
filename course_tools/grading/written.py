"""Find the written answers, wherever the student typed them."""

import ast
import re

from course_tools.blanks import TEXT_STUB
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.repairs import letters
from course_tools.grading.statements import parse
from course_tools.grading.uploads import Cell

QUOTED = 25  # A run of this many letters from the released notebook is not the student's own.


def written_answers(
    cells: list[Cell], origins: list[int | None], exercises: ExerciseSet
) -> tuple[dict[str, str], list[str]]:
    """Return the answer to each written question, empty if there is none, and the repairs."""
    questions = [question for question in exercises.questions if not question.function]
    released = "\n".join(cell.source for cell in exercises.cells)
    lines, whole = {letters(line) for line in released.splitlines()} - {""}, letters(released)

    def is_given(text: str) -> bool:
        return (core := letters(text)) in lines or (len(core) >= QUOTED and core in whole)

    texts = []  # Each with the released cell that it is in or under, and its own origin.
    under = 0
    for cell, origin in zip(cells, origins, strict=True):
        under = under if origin is None else origin
        in_place = any(origin == question.cells[-1] for question in questions)
        if (in_place or _is_prose(cell, origin)) and not is_given(cell.source):
            typed = cell.source.replace(TEXT_STUB, "").splitlines()
            text = "\n".join(line for line in typed if not is_given(line)).strip()
            if letters(text):
                texts.append((text, under, origin))

    answers, repairs = {}, []
    for question in questions:
        near = [entry for entry in texts if entry[1] in question.cells]
        # Unless the answer cell is filled in, any other text may be the answer. A marker decides.
        if not any(origin == question.cells[-1] for _, _, origin in near):
            others = [other for other in questions if other is not question]
            near += [t for t in texts if not any(t[1] in q.cells for q in [question, *others])]
        answers[question.id] = "\n\n".join(dict.fromkeys(text for text, _, _ in near))
        if any(origin != question.cells[-1] for _, _, origin in near):
            repairs.append(f"{question.id}: Gathered the answer from the student's other text.")
    return answers, repairs


def _is_prose(cell: Cell, origin: int | None) -> bool:
    """Prose in a code cell is a comment, a bare string, or a sentence that is not Python."""
    if cell.kind != "code":
        return True
    if origin is not None:
        return False
    if tree := parse(cell.source):
        return all(
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            for node in tree.body
        )
    return not re.search(r"^\s*(def |import |[\w.]+\(|[\w.]+ *=)", cell.source, re.MULTILINE)
