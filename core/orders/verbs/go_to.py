"""Go to a target: to a slot of its own if that stands still, and up to it if it moves."""

import numpy as np

from ...motion.bodies import NOBODY
from ...navigation.aims import Aim, Course
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints
from ..finishing import arrive
from ..pursuit import pursue
from ..verb import Ends, Gaze, GoalItem, Verb, ordered_speed
from ..view import View

MEETING_GAP = 1.2  # times its reach, between the two bodies


def _run(view: View, rows: Ints) -> Aim:
    nav, things, about = view.navigation, view.things, view.orders.about.take(rows)
    moves = (np.arange(len(things)) < things.first_target) | things.velocity.any(axis=1)
    speed, meets = ordered_speed(view, rows), (about != NOTHING) & moves.take(about)
    if not meets.any():
        return Aim(Course.TO_TARGET, speed=speed, brakes=True, quarry=NOBODY)
    aim, is_there = pursue(view, rows, MEETING_GAP * (nav.girth(rows) + nav.spine(rows)), speed)
    arrive(view, rows[meets & is_there])
    assert aim.speed is not None
    course = np.where(meets, Course.TO_POINT, Course.TO_TARGET)
    return aim._replace(course=course, speed=np.where(meets, aim.speed, speed), brakes=~meets)


_GOAL = GoalItem(
    0,
    "Walk to an empty, up to a solid, or into a place",
    "TRACKER",
    ("target", "start_frame", "arrive_frame", "speed"),
)
GO_TO = Verb(1, "go to", _run, Ends.ON_ARRIVAL, gaze=Gaze.WHEN_NEAR, goal=_GOAL)
