"""Learning a behavior table from a program: watch it in varied trials, and fit rules to that."""

from .lesson import FEWEST_TRIALS, MOST_TRIALS, Lesson, lesson_from
from .syllabus import Syllabus, syllabus_for
from .trials import Observations, observe

__all__ = [
    "FEWEST_TRIALS",
    "MOST_TRIALS",
    "Lesson",
    "Observations",
    "Syllabus",
    "lesson_from",
    "observe",
    "syllabus_for",
]
