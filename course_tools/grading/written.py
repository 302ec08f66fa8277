"""Find the written answers, wherever the student typed them."""

import re
from typing import NamedTuple

from course_tools.blanks import TEXT_STUB
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.repairs import letters, parse
from course_tools.grading.uploads import Cell

QUOTED = 25  # A run of this many letters from the released notebook is not the student's own.
# This many letters of prose among code may be an answer: under the question, and elsewhere.
PHRASE, SENTENCE = 10, 40

COMMENT_OR_STRING = re.compile(r"""#[^\n]*|"{3}.*?"{3}|'{3}.*?'{3}|"[^"\n]*"|'[^'\n]*'""", re.S)
FUNCTION = re.compile(r"^(#.*\n)*(def|class) .*(\n([ \t].*|#.*(?=\n[ \t])|$))*", re.M)
CODE = re.compile(
    r"^[\s#]*((def|import|from|return|for|while|if|with) |[%!@]|[\w.]+[(\[]|[\w., ]+[-+*/]?=)"
)
SHOWING = re.compile(r"\b(print|display|Markdown|[fr])\b|^\w+ *=", re.M)


class Text(NamedTuple):
    typed: str
    pictures: tuple[str, ...]
    under: int  # The released cell that it is in or under.
    origin: int | None


def written_answers(
    cells: list[Cell], origins: list[int | None], exercises: ExerciseSet
) -> tuple[dict[str, str], dict[str, list[str]], list[str]]:
    """Return each written answer, empty if there is none, its pictures, and the repairs."""
    questions = [question for question in exercises.questions if not question.function]
    released = "\n".join(cell.source for cell in exercises.cells)
    lines, whole = {letters(line) for line in released.splitlines()} - {""}, letters(released)

    def is_given(text: str) -> bool:
        return (core := letters(text)) in lines or (len(core) >= QUOTED and core in whole)

    texts = []
    under = 0
    for cell, origin in zip(cells, origins, strict=True):
        under = under if origin is None else origin
        asked = any(under in question.cells for question in questions)
        source = "" if is_given(cell.source) else without_data(cell.source).replace(TEXT_STUB, "")
        if cell.kind == "code" and not asked:
            source = FUNCTION.sub("", source)  # Its comments are about a code task.
        typed = "\n".join(line for line in source.splitlines() if not is_given(line)).strip()
        in_place = any(origin == question.cells[-1] for question in questions)
        close = asked or under >= exercises.questions[-1].cells.stop
        if letters(typed) and (in_place or _is_prose(cell, typed, whole, close, origin is None)):
            texts.append(Text(typed, cell.pictures, under, origin))
        elif cell.pictures:
            texts.append(Text("[picture]", cell.pictures, under, origin))

    answers, pictures, repairs = {}, {}, []
    for question in questions:
        near = [text for text in texts if text.under in question.cells]
        # Unless the answer cell is filled in, any other text may be the answer. A marker decides.
        if not any(text.origin == question.cells[-1] for text in near):
            near += [text for text in texts if not any(text.under in q.cells for q in questions)]
        answers[question.id] = "\n\n".join(dict.fromkeys(text.typed for text in near))
        if pasted := [picture for text in near for picture in text.pictures]:
            pictures[question.id] = list(dict.fromkeys(pasted))
        if any(text.origin != question.cells[-1] for text in near):
            repairs.append(f"{question.id}: Gathered the answer from the student's other text.")
    return answers, pictures, repairs


def without_data(text: str) -> str:
    """Some editors paste a picture into the text itself, as pages of base64."""
    return re.sub(r"data:image/[\w+.-]+;base64,[\w+/=]+", "pasted picture", text)


def _is_prose(cell: Cell, typed: str, released: str, close: bool, own: bool) -> bool:
    """Prose in a code cell is a comment, a string, or a sentence that is not Python."""
    if cell.kind != "code":
        return True
    code = COMMENT_OR_STRING.sub("", typed)
    if close and not re.search(r"[^\W\d]", SHOWING.sub("", code)):
        return True
    if own and not letters(code):
        return True
    looks_like_code = any(map(CODE.match, typed.splitlines()))
    if (close or (own and not looks_like_code)) and not parse(cell.source):
        return True
    pieces = [*COMMENT_OR_STRING.findall(typed), *re.findall(r"^\w.*", code, re.M)]
    new = [letters(p) for p in pieces if not CODE.match(p) and letters(p) not in released]
    return len("".join(new)) >= (PHRASE if close else SENTENCE)
