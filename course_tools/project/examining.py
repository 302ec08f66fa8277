"""Mark a project from the record that `hand_in` left in its output. No code is run."""

from dataclasses import replace
from pathlib import Path

from course_lib.checks.messages import wrapped
from course_lib.study.answer import Answer, read_record
from course_lib.study.marking import mark
from course_lib.study.traps import reveal
from course_lib.study.truth import Truth, read_truth
from course_tools.errors import CourseError
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Record
from course_tools.grading.outcomes import FOR_THE_MARKER, Outcome, Run
from course_tools.grading.uploads import Upload
from course_tools.project.class_list import Person
from course_tools.project.roster import read_roster, truth_path

NO_RECORD = (
    "The notebook holds no answer from hand_in. Run all its cells until hand_in says RECORDED, "
    "save it with its outputs, and hand it in again. If it says MARKED, you worked on a practice "
    'study, and not on your own: open_study(".").'
)


class NoMark(Exception):
    """Says why, in words that the student may read."""

    def __init__(self, told: str, private: str = "") -> None:
        super().__init__(f"{told} {private}".strip())
        self.told = told


class Examiner:
    def __init__(self, folder: Path, project: ExerciseSet) -> None:
        self.folder, self.project, self.roster = folder, project, read_roster(folder)
        if not self.roster:
            raise CourseError(
                f"{folder} holds no studies. Give --out the folder that `course project` wrote."
            )

    def examine(self, upload: Upload, student: Record) -> Run:
        typed = {cell.source.strip() for cell in upload.cells if cell.kind == "code"}
        records = [record for cell in upload.cells for record in cell.records]
        if not records and typed <= {"", *self.project.demonstrations}:
            blank = Outcome(feedback="NOT ATTEMPTED. The plan is still blank.", blank=True)
            return Run({task.id: blank for task in self.project.tasks})
        try:
            return self._marked(records, Person(student.name, student.id, student.platform))
        except NoMark as why:
            outcome = replace(FOR_THE_MARKER, feedback=why.told)
            outcomes = {task.id: outcome for task in self.project.tasks}
            return Run(outcomes, failure=str(why), told=[why.told])

    def _marked(self, records: list[str], sender: Person) -> Run:
        if not records:
            raise NoMark(NO_RECORD)
        try:
            answer = read_record(records[-1])
        except ValueError as error:
            raise NoMark(f"The answer cannot be read: {error}. Run that cell again.") from None
        truth = self._truth_of(answer)
        parts, traps = mark(answer, truth), reveal(answer, truth)

        run, owner = Run(study=answer.code), self.roster[answer.code]
        alike = sender.candidates_among(self.roster.values())
        if alike and owner not in alike:
            points = ", ".join(f"{name} {part.points:g}" for name, part in parts.items())
            raise NoMark(
                f"The notebook answers study {answer.code}, which is not yours.",
                f"That study is {owner.label}'s. If it was a mix-up, give these marks by hand: "
                f"{points}.",
            )
        if len(alike) != 1:
            whose = "" if sender.platform == "Canvas anonymous" else f" It is {owner.label}'s."
            run.doubts.append(
                f"{len(alike) or 'No'} people on the class list fit this name and id, so check "
                f"that study {answer.code} is their own.{whose}"
            )
        if (count := len(set(records))) > 1:
            run.doubts.append(f"It holds {count} different answers. The lowest cell's was marked.")

        shown = {"decision": str(answer), "recall": str(answer.recall), "cost": str(answer.cost)}
        for name, part in parts.items():
            run.outcomes[f"17-{name}"] = Outcome(
                part.points, wrapped(part.reasons), code=shown[name]
            )
        run.traps = list(map(str, traps.values()))
        fallen = (name for name, trap in traps.items() if trap.verdict == "probably fell in")
        run.mistakes = {f"Trap: {name}": traps[name].title for name in fallen}
        return run

    def _truth_of(self, answer: Answer) -> Truth:
        if answer.code not in self.roster:
            raise NoMark(
                f"The notebook answers study {answer.code[:20]}, which is not this class's."
            )
        truth = read_truth(truth_path(self.folder, answer.code))
        if len(answer.flags) != len(truth.risk):
            raise NoMark(
                f"The answer has {len(answer.flags):,} flags for {len(truth.risk):,} future rows. "
                "Open the study again, and drop no row of study.future."
            )
        return truth
