"""Your own study: a simulated client's problem, marked against its truth."""

from course_lib.study.handout import Study
from course_lib.study.session import hand_in, open_study

__all__ = ["Study", "hand_in", "open_study"]
