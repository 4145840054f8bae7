"""How an order ends, and what is said about it."""

from collections.abc import Hashable

import numpy as np

from ..motion.bodies import NOBODY
from ..vocabulary.things import NOTHING
from ..world.arrays import Ints
from ..world.clock import STEP
from ..world.journal import Complaint, Entry
from ..world.messages import Fix, Level, Message, Remedy
from ..world.take import Event, Happened
from ..world.tracks import Locomotion
from .arbitration import CROWD_RANKS
from .order import Status
from .view import View

LATE = 2.5 * STEP  # seconds past an Arrive Frame, on foot
LATE_ALOFT = 0.3  # seconds
_ENTRIES = {None: Entry.FINISHED, Happened.ARRIVED: Entry.ARRIVED, Happened.FAILED: Entry.FAILED}


def finish(
    view: View, rows: Ints | int, status: Status, reason: str = "", event: Happened | None = None
) -> None:
    """The only way that an order ends. A failure raises `failed`. A reason follows the name."""
    orders, rows = view.orders, np.atleast_1d(rows)
    if not len(rows):
        return
    for row in one_of_each_cast(view, rows) if reason else ():
        complain(view, row, ("order", int(orders.index[row])), reason)
    # Members who keep up with a party finish an order at every look.
    is_news = ~orders.column("is_trial", rows) | (view.bodies.crowd[rows] == NOBODY)
    if event := Happened.FAILED if status == Status.FAILED else event:
        for row in rows[is_news].tolist():
            record(view, row, event)
    is_news |= ~view.arbiter.is_held_by(CROWD_RANKS, rows)
    view.note(rows[is_news], _ENTRIES[event])
    orders.status[rows] = status
    view.navigation.end(rows)


def fail(view: View, row: int, reason: str = "") -> None:
    finish(view, row, Status.FAILED, reason)


def arrive(view: View, rows: Ints) -> None:
    """For those at the end of their ways: done where that led all the way, and failed where not."""
    if not len(rows):
        return
    bodies, reaches = view.bodies, view.paths.reaches[rows]
    leeway = np.where(bodies.locomotion[rows] == Locomotion.WALK, LATE, LATE_ALOFT)
    is_late = reaches & (view.now > view.orders.column("arrive", rows) + leeway)
    # Some of a crowd are always kept waiting by the rest.
    is_late &= (bodies.crowd[rows] == NOBODY) | view.paths.started_late[rows]
    for row in one_of_each_cast(view, rows[is_late]):
        too_late(view, row, view.now)
    finish(view, rows[reaches], Status.DONE, event=Happened.ARRIVED)
    finish(view, rows[~reaches], Status.FAILED)


def record(view: View, row: int, kind: Happened) -> None:
    """Note that something has just happened to a row, about its order's target."""
    about = int(view.orders.about[row])
    view.log.add(Event(view.now, row, kind, "" if about == NOTHING else view.things.name(about)))


def too_late(view: View, row: int, earliest: float) -> None:
    """Of a crowd, the last to arrive says which frame would do."""
    order, clock = view.orders[row], view.stage.clock
    if order.origin.is_pinned:
        return
    frame, goal = clock.frame_by(earliest), order.origin.goal
    words = (
        f"cannot reach {view.target_name(row)} by frame {clock.frame_by(order.arrive)}: the "
        f"earliest is frame {frame}. Ask for that frame, raise its Speed or start it nearer."
    )
    view.log.retract(_topic(view, row, ("late", goal)))
    fix = Fix(Remedy.SET_ARRIVAL, (goal, frame)) if goal >= 0 else None
    complain(view, row, ("late", goal), words, fix)


def complain(view: View, row: int, topic: Hashable, words: str, fix: Fix | None = None) -> None:
    """Warn about a row's order, citing the line that gave it. The words follow the name."""
    origin, name = view.orders[row].origin, view.name(row)
    text = f"{origin.citation}: {name} {words}" if origin.citation else f"{name} {words}"
    frame = view.stage.clock.frame_by(view.now)
    message = Message(Level.WARNING, text, name, frame, fix, origin.source, origin.line)
    offer = (fix.remedy.value, fix.values) if fix else ()
    view.log.say(_topic(view, row, topic), message, Complaint(int(row), view.step, words, *offer))
    view.orders.is_explained[row] = True


def one_of_each_cast(view: View, rows: Ints) -> list[int]:
    """Every single character among some rows, and one member of each crowd."""
    return rows[np.unique(view.stage.casting[rows], return_index=True)[1]].tolist()


def _topic(view: View, row: int, topic: Hashable) -> Hashable:
    origin = view.orders[row].origin
    return topic, int(view.stage.casting[row]), origin.source, origin.line
