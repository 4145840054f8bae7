"""Stand still, or stay seated."""

from ...navigation.aims import Aim, Course
from ...world.arrays import Ints, Mask
from ..order import STAND_BY
from ..verb import Ends, GoalItem, Needs, Verb
from ..view import View


def _run(view: View, rows: Ints) -> Aim:
    return Aim(Course.STAND)


def _once(view: View) -> Mask:
    return view.navigation.aims.is_fresh


_GOAL = GoalItem(6, "Stand still", "PAUSE", ("start_frame", "duration"))
WAIT = Verb(
    STAND_BY, "wait", _run, Ends.NEVER, Needs.NOTHING, stays_put=True, goal=_GOAL, due=_once
)
