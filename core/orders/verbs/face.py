"""Turn towards a target."""

import numpy as np

from ...navigation.aims import Aim, Course
from ...world.arrays import Ints, angle_of, shortest_turn
from ..finishing import finish
from ..order import Status
from ..verb import Gaze, GoalItem, Verb
from ..view import View

SQUARE_TO = np.radians(1.5)


def _run(view: View, rows: Ints) -> Aim:
    heading = angle_of(view.navigation.whereabouts(rows).point - view.bodies.position[rows])
    faces = np.abs(shortest_turn(heading - view.bodies.heading[rows])) < SQUARE_TO
    finish(view, rows[faces & ~view.orders.column("keeps_on", rows)], Status.DONE)
    return Aim(Course.STAND, heading=heading)


_GOAL = GoalItem(8, "Turn towards something", "HIDE_OFF", ("target", "start_frame", "duration"))
FACE = Verb(7, "face", _run, gaze=Gaze.ALWAYS, stays_put=True, goal=_GOAL)
