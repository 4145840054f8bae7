"""Go to one's own seat in an audience, along its row, and sit."""

import numpy as np

from ...navigation.aims import Aim, Course
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints
from ..finishing import finish
from ..interactions.filing import admit, being_left, file_of, files_of, without_the_shut_in
from ..order import Status
from ..verb import GoalItem, Needs, Verb, ordered_speed
from ..view import View

OUT_OF_THE_WAY = 1.2  # metres from the end of a row that others are leaving
HAS_NONE = "has no seat of its own. Set the crowd's Audience, or use Sit and pick a seat."


def _run(view: View, rows: Ints) -> Aim:
    """For those who are not in their rows yet."""
    has_one = view.interactions.own_seats.seat[rows] != NOTHING
    finish(view, rows[~has_one], Status.FAILED, HAS_NONE)
    if not len(coming := without_the_shut_in(view, rows[has_one])):
        return Aim(Course.STAND)
    own, place = file_of(view, coming), np.searchsorted(rows, coming)
    point, waits = view.bodies.position[rows], np.zeros(len(rows), dtype=bool)
    point[place], waits[place] = files_of(view).mouth[own], being_left(view)[own]
    admit(view, coming[~waits[place]])
    course = np.select(
        [view.bodies.is_held[rows], waits], [Course.STAND, Course.AWAY], Course.TO_POINT
    )
    return Aim(course, point, OUT_OF_THE_WAY * waits, speed=ordered_speed(view, rows), brakes=True)


_GOAL = GoalItem(
    30, "Go to its own seat in an audience, and sit", "ALIGN_BOTTOM", ("start_frame", "speed")
)
TAKE_SEAT = Verb(160, "take seat", _run, needs=Needs.NOTHING, goal=_GOAL)
