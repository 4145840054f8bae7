"""Move in a blend of styles. One that can be done, such as landing, ends the order."""

from ...navigation.aims import Aim
from ...world.arrays import Ints, Mask
from ..finishing import finish
from ..order import Status
from ..verb import Ends, GoalItem, Needs, Verb
from ..view import View


def _run(view: View, rows: Ints) -> Aim:
    orders = view.orders
    blends, distance = (orders.column(name, rows) for name in ("blend", "distance"))
    aim, is_done = view.styles.aim(rows, orders.index[rows], blends, distance)
    if is_done.any():
        finish(view, rows[is_done & ~orders.column("keeps_on", rows)], Status.DONE)
    return aim


def _due(view: View) -> Mask:
    return view.step % view.styles.ask_every == 0


_GOAL = GoalItem(
    9,
    "Move in a style, such as flocking",
    "MOD_PARTICLES",
    ("style", "target", "distance", "start_frame", "duration", "speed"),
)
STYLE = Verb(12, "style", _run, Ends.NEVER, Needs.TARGET_OR_NOT, goal=_GOAL, due=_due)
