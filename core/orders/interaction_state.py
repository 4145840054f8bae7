"""Who holds what, who sits where, how the doors stand, and how far each has got with its order."""

from dataclasses import dataclass

import numpy as np

from ..motion.bodies import Bodies
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, angle_of, cross, direction_of, length, shifted
from ..world.clips import NO_CLIP
from ..world.interactions import Act
from ..world.stage import Stage

AJAR = np.radians(92)
GRIPS = (0.88, 0.55, 0.3)
"""Shares of a door's width from its hinge: the handle, and where else it may be pulled."""
HANDLE_HEIGHT = 1.0  # metres
WALK_THROUGH = 1.4  # metres high, at least


@dataclass(eq=False)
class Door:
    hinge: Floats
    """At its foot."""
    leaf: Floats
    """Flat: from the hinge to the other edge, when it is shut."""
    height: float
    angle: float = 0.0
    still_from: int = 0

    @property
    def is_a_way(self) -> bool:
        """Whether people walk through it. A cupboard's door is too small."""
        return self.height > WALK_THROUGH

    def edge(self, angle: Floats | float) -> Floats:
        return direction_of(np.asarray(angle_of(self.leaf) + angle)) * length(self.leaf)

    def handle(self, grip: float = GRIPS[0]) -> Floats:
        point = shifted(self.hinge, self.edge(self.angle) * grip)
        point[2] += min(HANDLE_HEIGHT, self.height / 2)
        return point

    def opening_for(self, point: Floats) -> float:
        """A way through opens away from whoever is at a point, and a cupboard towards them."""
        side = 1 if cross(self.leaf, (point - self.hinge)[:2]) > 0 else -1
        return float(AJAR * (-side if self.is_a_way else side))


def _doors_of(stage: Stage) -> dict[int, Door]:
    """By target."""
    doors = {}
    for index, target in enumerate(stage.targets if stage.semantics.things else ()):
        thing = stage.semantics.named.get(target.name)
        if thing and thing.hinge is not None and target.is_prop:
            leaf = 2 * (thing.centre - thing.hinge)[:2]
            doors[index] = Door(np.append(thing.hinge[:2], target.position[2]), leaf, target.height)
    return doors


class Interactions:
    """Times are steps, and infinite where nothing is due."""

    def __init__(self, stage: Stage) -> None:
        count = len(stage.casting)
        self.holds = np.full(count, NOTHING)
        """An index into the Stage's targets."""
        self.stowed: dict[int, list[int]] = {}
        """What each carries on its left arm, from the bottom up."""
        self.doors = _doors_of(stage)
        self.is_begun = bool(self.doors)
        """Most crowds handle nothing, and should not pay for it at every step."""
        self.dropped_from: dict[int, Floats] = {}
        """For props that lie in a container: the point of its mouth that they went in by."""
        self.hips = np.zeros((count, 3))
        """On the seat."""
        self.approaching = np.zeros(count, dtype=bool)
        self.aim = np.zeros((count, 3))
        """The prop, the place for it, the one to be given it, or the seat."""
        self.normal = np.zeros((count, 3))
        """Of the surface there, or the way along a bed."""
        self.planned_at = np.zeros(count)
        self.seated = np.zeros(count, dtype=bool)
        self.seat = np.full(count, NOTHING)
        """The target that it is sitting on."""
        self.busy_until = np.full(count, np.inf)
        """When it will have finished reaching, sitting down or standing up."""
        self.rises_at = np.full(count, np.inf)
        self.done_at = np.full(count, np.inf)
        self.sitting = np.full(count, NOTHING)
        """Its place among the log's sittings."""
        self.posture = np.full(count, NO_CLIP, dtype=np.int16)
        """The purpose of the clip that it sits or rises with."""
        self.postures: dict[int, tuple[Act, int]] = {}
        """By row: the act that lasts, and its place in the log."""
        self.is_down = np.zeros(count, dtype=bool)
        """In such a posture, and on no seat: kneeling, leaning or lying."""
        self.steps_over = np.zeros(count, dtype=bool)
        """It has found no way round someone who lies on the floor."""

    def is_settled(self, row: int) -> bool:
        """Whether it would have to get up to go anywhere."""
        return bool(self.seated[row] or self.is_down[row])

    def leave_to_keys(self, row: int) -> None:
        self.approaching[row], self.rises_at[row] = False, np.inf

    def whereabouts(self, bodies: Bodies) -> Floats:
        """The ground under each one's trunk, which is behind its feet while it sits."""
        points, settled = bodies.position.copy(), self.seated | self.is_down
        points[settled, :2] = self.hips[settled, :2]
        return points

    def holder_of(self, prop: int) -> int:
        """The row that has it in a hand or on its arm, or NOTHING."""
        rows = [row for row, props in self.stowed.items() if prop in props]
        return int(next(iter([*np.flatnonzero(self.holds == prop), *rows]), NOTHING))
