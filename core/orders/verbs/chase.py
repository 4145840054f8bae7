"""Cut a target off, and catch it."""

from ...navigation.aims import Aim
from ...world.arrays import Ints
from ..finishing import arrive
from ..pursuit import pursue
from ..verb import Ends, Gaze, GoalItem, Verb, ordered_speed
from ..view import View

CAUGHT_GAP = 0.6  # girths between the two bodies


def _run(view: View, rows: Ints) -> Aim:
    gap, speed = CAUGHT_GAP * view.navigation.girth(rows), ordered_speed(view, rows, flat_out=True)
    aim, has_caught = pursue(view, rows, gap, speed, cuts_off=True)
    arrive(view, rows[has_caught])
    return aim


_GOAL = GoalItem(
    3, "Cut something off and catch it", "FORWARD", ("target", "start_frame", "duration", "speed")
)
CHASE = Verb(4, "chase", _run, Ends.ON_A_CATCH, gaze=Gaze.ALWAYS, goal=_GOAL)
