"""An interaction: walk up to something, turn to it, and then do the thing."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

from ...motion.bodies import NOBODY, Bodies, Control
from ...navigation.aims import Aim, Course
from ...world.arrays import Ints, Mask, angle_of, length, shortest_turn
from ...world.clock import STEPS_PER_SECOND
from ...world.journal import Entry
from ...world.work import Progress, Work
from ..order import HOME, Status
from ..view import View

FACING = np.radians(3)
STEADY = 0.03  # of its speed
THINK_AGAIN = 2 * STEPS_PER_SECOND  # steps of getting nowhere


def _never(view: View, row: int) -> bool:
    return False


def _everyone(view: View, rows: Ints) -> Mask:
    return np.ones(len(rows), dtype=bool)


@dataclass(frozen=True)
class Interaction:
    approach: Callable[[View, int], Work[None]]
    """Note what a row is to face as its `aim`, and set it off for there; or fail."""
    perform: Callable[[View, int], None]
    """It stands ready. Unless this occupies it or ends the order, it approaches again."""
    seated: Callable[[View, int], bool] = _never
    """Do it, or wait to, without getting up. Returns whether it could."""
    is_awaited: Callable[[View, Ints], Mask] = _everyone
    """Called at each step for those who approach: whether their partners are ready."""
    backs_in: bool = False
    is_for_one: bool = True
    """Of a crowd that is told to, one member does it, and the rest go on to what comes next."""
    is_done_in_place: bool = False
    """`seated` is tried with no prop named, and by one who is down too."""

    def attend(self, view: View, rows: Ints) -> Generator[Progress | None, None, Aim]:
        """Move some rows on by a step."""
        bodies, paths, interactions = view.bodies, view.paths, view.interactions
        attentive = paths.yields_to[rows] == NOBODY
        for row in rows[attentive & _needs_a_way(view, rows)].tolist():
            yield from self.set_off(view, row)

        stands_at = paths.mark[rows] if self.backs_in else bodies.position[rows]
        heading = angle_of(interactions.aim[rows] - stands_at) + np.pi * self.backs_in
        approaching = interactions.approaching[rows]
        ready = approaching & attentive & paths.reaches[rows] & paths.is_still[rows]
        ready &= view.navigation.is_on_mark(rows) & is_at_rest(bodies, rows)
        ready &= np.abs(shortest_turn(heading - bodies.heading[rows])) < FACING
        ready[approaching] &= self.is_awaited(view, rows[approaching])
        for row in rows[ready].tolist():
            if not bodies.kinematic[row]:  # an earlier row may just have begun to give it something
                self.begin(view, row)
        return Aim(Course.STAND, heading=np.where(approaching, heading, np.nan), is_exact=True)

    def set_off(self, view: View, row: int) -> Work[None]:
        view.note(row, Entry.APPROACHED)
        yield from self.approach(view, row)
        view.interactions.approaching[row] = view.orders.status[row] == Status.RUNNING
        view.interactions.planned_at[row] = view.step

    def begin(self, view: View, row: int) -> None:
        view.note(row, Entry.PERFORMED)
        view.interactions.approaching[row] = False
        self.perform(view, row)


def is_at_rest(bodies: Bodies, rows: Ints) -> Mask:
    return length(bodies.velocity[rows]) < STEADY * bodies.speed[rows]


def _needs_a_way(view: View, rows: Ints) -> Mask:
    paths, interactions = view.paths, view.interactions
    stranded = paths.is_still[rows] & ~view.navigation.is_on_mark(rows)
    has_waited = view.step - interactions.planned_at[rows] >= THINK_AGAIN
    is_lost = paths.stale[rows] | ((stranded | (view.bodies.stalled[rows] > 0)) & has_waited)
    return is_lost | ~interactions.approaching[rows]


def occupy(view: View, row: int, steps: int) -> None:
    """Hold a character on its spot. Meanwhile the others treat it as they treat a hero."""
    view.bodies.take_control(row, Control.INTERACTION)
    view.interactions.busy_until[row], view.interactions.is_begun = view.step + steps, True


def target_of(view: View, row: int) -> int:
    """Its order's, among the Stage's targets. HOME for none, and for a body."""
    return max(int(view.orders.about[row]) - view.things.first_target, HOME)


def partner_of(view: View, row: int) -> int:
    """The row that its order is about, or NOBODY."""
    about = int(view.orders.about[row])
    return about if about < len(view.bodies) else NOBODY
