"""Keep behind a target."""

import numpy as np

from ...motion.bodies import NOBODY
from ...navigation.aims import Aim
from ...world.arrays import Ints
from ..pursuit import pursue
from ..verb import Ends, Gaze, GoalItem, Verb, ordered_speed
from ..view import View

GAP = 3.5  # times its reach, between the two bodies


def _run(view: View, rows: Ints) -> Aim:
    nav, speed = view.navigation, ordered_speed(view, rows, flat_out=True)
    aim, _ = pursue(view, rows, GAP * nav.bulk(rows), speed, eases=True)
    assert aim.quarry is not None
    # Those in front of a crowd would be pressed onto a leader whom they did not avoid.
    is_member = (view.bodies.crowd[rows] != NOBODY) & ~view.bodies.aloft[rows]
    return aim._replace(quarry=np.where(is_member, NOBODY, aim.quarry), in_ranks=True)


_GOAL = GoalItem(
    2,
    "Keep behind something that moves",
    "LINKED",
    ("target", "distance", "start_frame", "duration", "speed"),
)
FOLLOW = Verb(3, "follow", _run, Ends.NEVER, gaze=Gaze.ALWAYS, goal=_GOAL)
