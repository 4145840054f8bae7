"""Go along a curve. The order's distance is how far a crowd may spread to either side."""

from ...navigation.aims import Aim, Course
from ...world.arrays import Ints
from ..verb import Ends, GoalItem, Needs, Verb, ordered_speed
from ..view import View


def _run(view: View, rows: Ints) -> Aim:
    half_width = view.orders.column("distance", rows)
    return Aim(Course.ALONG_CURVE, distance=half_width, speed=ordered_speed(view, rows))


_GOAL = GoalItem(
    1,
    "Walk along a curve",
    "CURVE_PATH",
    ("target", "laps", "start_frame", "arrive_frame", "speed"),
)
FOLLOW_PATH = Verb(2, "follow path", _run, Ends.ON_ARRIVAL, Needs.CURVE, goal=_GOAL)
