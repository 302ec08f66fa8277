"""Run a student's answers on the hidden cases, each task apart from the others."""

import threading
from contextlib import closing
from dataclasses import dataclass, field

from course_tools.grading import limits
from course_tools.grading.exercise_set import Question
from course_tools.grading.kernel import Kernel, KernelLost, NoKernel
from course_tools.grading.recipes import Recipe

# The imports come first, so that their time is charged to no answer.
WARM_UP = """
import os, sys
import course_lib.checks.marking
_ = course_lib.checks.catalogue.tasks_of("{lesson}")
sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")
"""
FRESH_START = """
for _name in [_name for _name in globals() if _name[0] != "_" and _name != "get_ipython"]:
    del globals()[_name]
def input(prompt=""):
    raise EOFError("nobody can answer input() while a notebook is graded")
exit = quit = __import__("sys").exit
__import__("random").seed(0)
__import__("numpy").random.seed(0)
"""
# Never the notebook's own `check`, which the student may have changed.
MARK = """
from course_lib.checks.marking import mark_by_id as _mark
_mark({task!r}, {function}, {seed})
"""
LONGEST_FEEDBACK = 5_000


@dataclass
class Outcome:
    points: float = 0.0
    feedback: str = "NOT ATTEMPTED. The notebook holds no answer to this task."
    mistake: str = ""
    code: str = ""
    crashed: bool = False
    repairs: list[str] = field(default_factory=list)


def run_answers(
    recipes: dict[Question, list[Recipe]], lesson: str, seed: int, cancelled: threading.Event
) -> tuple[dict[str, Outcome], str]:
    """Return each task's outcome and, if no kernel would start, the cause."""
    outcomes, failure = {}, ""
    with closing(Kernel(WARM_UP.format(lesson=lesson), cancelled)) as kernel:
        runner = Runner(kernel, seed)
        for task, versions in recipes.items():
            try:
                if not failure:
                    outcomes[task.id] = runner.best(task, versions)
            except NoKernel as error:
                failure = f"No kernel would start: {error}"
            if failure:
                code = versions[0].shown if versions else ""
                outcomes[task.id] = Outcome(feedback="NOT GRADED YET.", code=code, crashed=True)
    return outcomes, failure


class Runner:
    def __init__(self, kernel: Kernel, seed: int) -> None:
        self.kernel, self.seed = kernel, seed
        self.fatal: dict[str, str] = {}  # Statements that cost a kernel, and what they did.
        self.stops = 0

    def best(self, task: Question, recipes: list[Recipe]) -> Outcome:
        self.stops = 0
        outcomes = []
        for recipe in recipes:
            outcomes.append(self._try(task, recipe))
            if outcomes[-1].points >= task.points or self.stops >= limits.STOPS:
                break
        return max(outcomes, key=lambda outcome: outcome.points, default=Outcome())

    def _try(self, task: Question, recipe: Recipe) -> Outcome:
        outcome = Outcome(code=recipe.shown, repairs=list(recipe.repairs))
        retried = False
        while True:
            self.running = ""
            try:
                self._mark(task, recipe, outcome)
                return outcome
            except KernelLost as error:
                self.stops += 1
                reason = str(error)
            deed = reason or "ended the Python process"
            if self.stops >= limits.STOPS:
                break
            if self.running:
                self.fatal[self.running] = deed
            elif retried or reason.endswith("seconds"):
                break
            else:  # An earlier task may have filled or broken this kernel.
                retried = True
        outcome.crashed = not reason
        outcome.feedback = f"STOPPED. Your code {deed}. This cost no other task its points."
        outcome.repairs.append(f"Stopped the answer, which {deed}.")
        return outcome

    def _mark(self, task: Question, recipe: Recipe, outcome: Outcome) -> None:
        self.kernel.run(FRESH_START)
        problems = self._run_steps(recipe.steps)
        result = self.kernel.run(
            MARK.format(task=task.id, function=recipe.function, seed=self.seed)
        )
        if result and (details := result.get("data", {}).get("application/json")):
            outcome.points = min(float(result.data["text/plain"]), task.points)
            outcome.feedback, outcome.mistake = details["feedback"], details["mistake"]
        elif problems:
            outcome.feedback = f"ERROR. The function {recipe.function} could not be made."
        else:  # The error's message might quote a hidden case.
            outcome.feedback = f"ERROR. Your code raised {(result or {}).get('ename', 'an error')}."
        if outcome.points < task.points:
            outcome.feedback = "\n".join([outcome.feedback, *problems])[:LONGEST_FEEDBACK]
        outcome.repairs += [f"Carried on. {problem}" for problem in problems]

    def _run_steps(self, steps: tuple[str, ...]) -> list[str]:
        """Run the statements, and describe those that failed."""
        failed = {step: self.fatal[step] for step in steps if step in self.fatal}
        waiting = [step for step in steps if step not in failed]
        while waiting:
            unready = []  # In reordered cells, a name may be made below its first use.
            for step in waiting:
                self.running = step
                output = self.kernel.run(step)
                failed.pop(step, None)
                if output and output.output_type == "error":
                    failed[step] = f"raised {output.ename}: {output.evalue[:200]}"
                    unready += [step] * (output.ename == "NameError")
            waiting = unready if len(unready) < len(waiting) else []
        self.running = ""
        first_lines = {step: step.strip().partition("\n")[0][:80] for step in failed}
        return [f"`{first_lines[step]}` {deed}." for step, deed in failed.items()]
