"""Get to a safe distance from a target, and keep it."""

import numpy as np

from ...navigation.aims import Aim, Course
from ...world.arrays import Ints
from ..verb import Ends, Gaze, GoalItem, Verb, ordered_speed
from ..view import View

SAFE_ON_FOOT = 36.0  # radii
SAFE_ALOFT = (24.0, 2.0)  # girths, or seconds of its flight if that is further


def fleeing(view: View, rows: Ints) -> Aim:
    nav, bodies = view.navigation, view.bodies
    girth, asked = nav.girth(rows), view.orders.column("distance", rows)
    aloft = np.maximum(SAFE_ALOFT[0] * girth, SAFE_ALOFT[1] * bodies.speed[rows])
    safe = np.where(asked > 0, asked, np.where(bodies.aloft[rows], aloft, SAFE_ON_FOOT * girth))
    speed = ordered_speed(view, rows, flat_out=True)
    return Aim(Course.AWAY, nav.whereabouts(rows).point, safe, speed=speed)


_GOAL = GoalItem(
    4,
    "Keep away from something",
    "BACK",
    ("target", "distance", "start_frame", "duration", "speed"),
)
FLEE = Verb(5, "flee", fleeing, Ends.NEVER, gaze=Gaze.OVER_THE_SHOULDER, goal=_GOAL)
