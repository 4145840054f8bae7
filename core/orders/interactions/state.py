"""Who holds what, who sits where, and how far each has got with its order."""

from typing import TYPE_CHECKING

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import Floats
from ...world.interactions import Handover, Sitting
from ...world.messages import Level
from ...world.take import Happened
from ..order import Status
from ..view import Situation

if TYPE_CHECKING:
    from .doors import Door


class Interactions:
    """Times are steps, and infinite where nothing is due."""

    def __init__(self, count: int) -> None:
        self.holds = np.full(count, NOTHING)
        """An index into the Stage's targets."""
        self.stowed: dict[int, list[int]] = {}
        """What each carries on its left arm, from the bottom up."""
        self.doors: dict[int, Door] = {}
        """By target."""
        self.dropped_from: dict[int, Floats] = {}
        """For props that lie in a container: the point of its mouth that they went in by."""
        self.hips = np.zeros((count, 3))
        """On the seat."""
        self.approaching = np.zeros(count, dtype=bool)
        self.aim = np.zeros((count, 3))
        """The prop, the place for it, the one to be given it, or the seat."""
        self.planned_at = np.zeros(count)
        self.seated = np.zeros(count, dtype=bool)
        self.seat = np.full(count, NOTHING)
        """The target that it is sitting on."""
        self.busy_until = np.full(count, np.inf)
        """When it will have finished reaching, sitting down or standing up."""
        self.rises_at = np.full(count, np.inf)
        self.done_at = np.full(count, np.inf)
        self.followed = np.zeros(count, dtype=bool)
        """Who is where its own keys put it: a hero, or one that is locked or polished."""
        self.handovers: list[Handover] = []
        self.sittings: list[Sitting] = []

    def occupy(self, situation: Situation, row: int, steps: int) -> None:
        """Hold a character on its spot. Meanwhile the others treat it as they treat a hero."""
        bodies = situation.bodies
        bodies.kinematic[row], bodies.velocity[row], bodies.turning[row] = True, 0, 0
        self.busy_until[row] = situation.step + steps

    def whereabouts(self, situation: Situation) -> Floats:
        """The ground under each one's trunk, which is behind its feet while it sits."""
        points = situation.bodies.position.copy()
        points[self.seated, :2] = self.hips[self.seated, :2]
        return points

    def holder_of(self, prop: int) -> int:
        """The row that has it in a hand or on its arm, or NOTHING."""
        rows = [row for row, props in self.stowed.items() if prop in props]
        return int(next(iter([*np.flatnonzero(self.holds == prop), *rows]), NOTHING))


def target_of(situation: Situation, row: int) -> int:
    return int(situation.orders.target[row])


def fail(situation: Situation, row: int, reason: str = "") -> None:
    """End an order, with a reason that follows the character's name, unless one has been given."""
    if reason:
        topic = "business", int(situation.orders.index[row])
        situation.say(topic, Level.WARNING, row, f"{situation.name(row)} {reason}")
    situation.record(row, Happened.FAILED)
    situation.end_orders(np.array([row]), Status.FAILED)
