"""Work out which statements to run for each answer.

Only what an answer needs is run. So a scratch cell cannot cost marks, and tasks stand apart.
"""

import builtins
from collections import defaultdict
from dataclasses import dataclass

from course_tools.grading import limits
from course_tools.grading.exercise_set import CHECK_CALL, ExerciseSet, Question
from course_tools.grading.statements import Statement, statements_in
from course_tools.grading.uploads import Cell


@dataclass(frozen=True)
class Recipe:
    """One way to get a student's function."""

    function: str
    steps: tuple[str, ...]
    shown: str  # The student's cells that hold the steps.
    repairs: tuple[str, ...]


class Program:
    """A student's statements in order, after any given ones that the notebook has lost."""

    def __init__(self, cells: list[Cell], exercises: ExerciseSet) -> None:
        own = [
            (s, cell) for cell in cells if cell.kind == "code" for s in statements_in(cell.source)
        ]
        kept = {statement.code for statement, _ in own}
        given = [s for c in exercises.cells if c.kind == "code" for s in statements_in(c.source)]
        lost = [(s, None) for s in given if s.code not in kept and not s.calls]
        pairs = [(s, cell) for s, cell in [*lost, *own] if s.kind != "stub"]
        self.statements = [statement for statement, _ in pairs]
        self.cells: list[Cell | None] = [cell for _, cell in pairs]
        self.given = {statement.code for statement in given}
        self.functions = {task.function for task in exercises.tasks}

        imported = {n for s in self.statements if s.kind == "import" for n in s.binds}
        defined = {n: s for s in self.statements if s.kind == "definition" for n in s.binds}
        self.provided = {*imported, *defined, *vars(builtins)}
        self.makers = defaultdict(list)
        for place, statement in enumerate(self.statements):
            changes = frozenset() if statement.kind == "definition" else statement.changes
            if statement.calls in defined and statement.calls not in {"check", *self.functions}:
                changes |= defined[statement.calls].changes | (statement.uses - self.provided)
            for name in statement.binds | (changes - imported):
                self.makers[name].append(place)

    def recipes(self, task: Question) -> list[Recipe]:
        """Return a recipe for each version of the answer, the likeliest first."""
        versions = self._versions(task)
        recipes: dict[tuple[str, ...], Recipe] = {}
        for unshadowed in (False, True):
            for name, place in versions:
                needed = self._needed(task, name, place, unshadowed)
                steps = tuple(self.statements[p].code for p in needed)
                own = [p for p in needed if self.statements[p].code not in self.given]
                cells = dict.fromkeys(c.source for p in own if (c := self.cells[p]))
                repairs = {
                    f"Tried {len(versions)} versions of the answer; the best counts.": (
                        len(versions) > 1
                    ),
                    f"Took {name} as the answer, for {task.function}.": name != task.function,
                    "Left out a line that reused the name of a function or module.": unshadowed,
                }
                made = tuple(repair for repair, applies in repairs.items() if applies)
                recipes.setdefault((name, *steps), Recipe(name, steps, "\n\n".join(cells), made))
        return list(recipes.values())

    def _versions(self, task: Question) -> list[tuple[str, int]]:
        checked = {
            name
            for statement in self.statements
            for task_id, name in CHECK_CALL.findall(statement.code)
            if task_id == task.id
        }
        named, renamed = [], []
        for place, statement in enumerate(self.statements):
            cell = self.cells[place]
            if cell is None or statement.code in self.given:
                continue
            if task.function in statement.binds:
                named.append((task.function, place))
            elif statement.kind == "definition":
                for name in statement.binds - self.functions:
                    if name in checked:
                        named.append((name, place))
                    elif cell.grade_id == task.answer_id and task.function not in cell.source:
                        renamed.append((name, place))
        latest = {self.statements[place].code: (name, place) for name, place in named or renamed}
        ranked = sorted(
            latest.values(), key=lambda v: (self.statements[v[1]].kind != "other", v[1])
        )
        return ranked[::-1][: limits.VERSIONS]

    def _needed(self, task: Question, function: str, place: int, unshadowed: bool) -> list[int]:
        checked_at = self._checked_at(task, place)
        needed = {place, *(p for p, s in enumerate(self.statements) if s.kind == "import all")}
        names, seen = set(self.statements[place].uses), set()
        while names:
            seen.add(name := names.pop())
            makers = self.makers[name]
            if unshadowed and name in self.provided:
                makers = [p for p in makers if self.statements[p].kind != "other"]
            earlier = [p for p in makers if p < (place if name == function else checked_at)]
            known = name == function or hasattr(builtins, name)
            # A name means what it meant at the check. Only if it is missing there, look below.
            if known or any(name in self.statements[p].binds for p in earlier):
                makers = earlier
            for maker in set(makers) - needed:
                needed.add(maker)
                names |= self.statements[maker].uses - seen
        return sorted(needed)

    def _checked_at(self, task: Question, place: int) -> int:
        """Where the student checked this version, or else went on to another task."""
        others = self.functions - {task.function}

        def ends(statement: Statement) -> bool:
            checks = statement.calls == "check" and task.id in statement.code
            return checks or bool(statement.binds & others)

        later = range(place + 1, len(self.statements))
        return next((p for p in later if ends(self.statements[p])), len(self.statements))
