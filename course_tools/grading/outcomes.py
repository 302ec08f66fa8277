"""What running a notebook found."""

from dataclasses import dataclass, field

from course_tools.grading.exercise_set import Question


@dataclass(frozen=True)
class Outcome:
    points: float = 0.0
    feedback: str = ""
    mistake: str = ""
    code: str = ""  # The student's cells that made the answer.
    source: str = ""  # Which version of the answer this is, in words.
    error: str = ""  # The name of what it raised.
    doubt: str = ""
    crashed: bool = False  # It has no mark.
    stopped: bool = False
    blank: bool = False

    @property
    def rank(self) -> tuple[float, bool, bool]:
        return self.points, self.crashed, not self.blank


NO_ANSWER = Outcome(
    feedback="NOT ATTEMPTED. The notebook holds no answer to this task.", blank=True
)
FOR_THE_MARKER = Outcome(feedback="NOT GRADED YET. Your marker will look at it.", crashed=True)


@dataclass(frozen=True)
class Problem:
    source: str
    deed: str
    error: str = ""  # Empty if the cell was stopped.

    def __str__(self) -> str:
        first_line = self.source.strip().partition("\n")[0][:80]
        return f"the cell `{first_line}` {self.deed}."


@dataclass
class Sitting:
    checked: dict[str, Outcome] = field(default_factory=dict)  # At each task's last check.
    others: dict[str, list[Outcome]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def best(self, task: Question) -> Outcome:
        found = [self.checked.get(task.id), *self.others.get(task.id, [])]
        return max(filter(None, found), key=lambda outcome: outcome.rank, default=NO_ANSWER)


@dataclass
class Run:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)  # The instructor should read these.
    repairs: list[str] = field(default_factory=list)
    mistakes: dict[str, str] = field(default_factory=dict)
    failure: str = ""
    told: list[str] = field(default_factory=list)  # What the student may read of the failure.
    study: str = ""  # These two are the project's.
    traps: list[str] = field(default_factory=list)
