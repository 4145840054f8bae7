"""Doors that characters swing: when told to, and whenever one is shut across their way."""

from dataclasses import dataclass

import numpy as np

from ...motion.bodies import Preferred
from ...navigation.paths import Mode
from ...world.arrays import (
    Floats,
    angle_of,
    cross,
    direction_of,
    dot,
    flat_distance,
    fraction_along,
    length,
    shifted,
)
from ...world.interactions import Manner, Use, as_point
from ...world.stage import STEP, Stage
from ...world.take import Event, Happened
from ...world.work import Work
from ..order import Status, Verb
from ..view import Situation
from .approach import Spots, go_or_fail, spots_to_handle
from .state import Interactions, target_of

AJAR = np.radians(92)
REACH, SWING = 12, 22  # steps
GRIPS = (0.88, 0.55, 0.3)
"""Shares of the width from the hinge: the handle, and where else an open door may be pulled."""
HANDLE_HEIGHT = 1.0  # metres
WALK_THROUGH = 1.4  # metres high, at least
STAND_BACK = 0.62  # metres from a door that it must open
BRAKING = 3.5  # metres a second, each second
NOTICED_FROM = 3.0  # metres
AT_REST = 0.05  # metres a second
LEAF_POSES = np.linspace(0, 1, 7)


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


def doors_of(stage: Stage) -> dict[int, Door]:
    """By target."""
    doors = {}
    for index, target in enumerate(stage.targets if stage.semantics.things else ()):
        thing = stage.semantics.named.get(target.name)
        if thing and thing.hinge is not None and target.is_prop:
            leaf = 2 * (thing.centre - thing.hinge)[:2]
            doors[index] = Door(np.append(thing.hinge[:2], target.position[2]), leaf, target.height)
    return doors


def go_to_door(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    index, opens = target_of(situation, row), situation.orders.verb[row] == Verb.OPEN
    door, here = interactions.doors.get(index), situation.bodies.position[row]
    if door is None:  # it mimes
        target = situation.stage.targets[index]
        base = situation.base_of(index) + np.array([0, 0, min(HANDLE_HEIGHT, target.height / 2)])
        corners = target.triangles.reshape(-1, 3) + (base - target.position)
        nearest = corners[flat_distance(corners, here).argmin()] if len(corners) else base
        interactions.aim[row] = np.append(nearest[:2], base[2])
        spots = spots_to_handle(situation, row, interactions.aim[row])
    elif (door.angle != 0) == opens:
        situation.end_orders(np.array([row]), Status.DONE)
        return
    else:
        interactions.aim[row], spots = _where_to_work(situation, row, door)
    complaint = f"cannot reach the handle of {situation.target_name(row)}. Clear the floor by it."
    yield from go_or_fail(situation, row, spots, complaint)


def work_door(situation: Situation, interactions: Interactions, row: int) -> None:
    index, opens = target_of(situation, row), bool(situation.orders.verb[row] == Verb.OPEN)
    _touch(situation, interactions, row, interactions.aim[row])
    if index in interactions.doors:
        _swing(situation, interactions, row, index, opens)
    else:
        _record(situation, row, index, opens)
    interactions.done_at[row] = interactions.busy_until[row] = situation.step + REACH + SWING


def open_doors_in_the_way(
    situation: Situation, interactions: Interactions, preferred: Preferred
) -> None:
    """Whoever is about to walk through a shut door stops and opens it. Its order waits."""
    bodies = situation.bodies
    for index, door in interactions.doors.items():
        if not door.is_a_way or (door.angle != 0 and situation.step >= door.still_from):
            continue
        near = flat_distance(bodies.position, shifted(door.hinge, door.leaf / 2)) < NOTICED_FROM
        near &= np.abs(bodies.position[:, 2] - door.hinge[2]) < door.height / 2
        near &= bodies.walking & (situation.paths.mode != Mode.STILL)
        for row in np.flatnonzero(near).tolist():
            if not _is_about_to_cross(situation, row, door):
                continue
            preferred.velocity[row], preferred.remaining[row] = 0, 0
            is_free = door.angle == 0 and situation.step >= door.still_from
            if is_free and length(bodies.velocity[row]) < AT_REST:
                if row < len(situation.stage.characters):
                    _touch(situation, interactions, row, door.handle())
                _swing(situation, interactions, row, index, True)


def _is_about_to_cross(situation: Situation, row: int, door: Door) -> bool:
    bodies = situation.bodies
    speed = float(length(bodies.velocity[row]))
    stopping = max(STAND_BACK, 2 * bodies.radius[row]) + speed**2 / (2 * BRAKING)
    gap = abs(cross(door.leaf, (bodies.position[row] - door.hinge)[:2])) / length(door.leaf)
    if gap > stopping + (STAND_BACK / 2 if speed < bodies.speed[row] / 2 else 0):
        return False
    way = situation.paths.ahead(row, bodies, situation.surface, 2 * stopping)
    offsets = (np.vstack([bodies.position[row], way]) - door.hinge)[:, :2]
    sides, along = cross(door.leaf, offsets), dot(offsets, door.leaf) / dot(door.leaf, door.leaf)
    return bool(((sides[1:] * sides[:-1] <= 0) & (along[1:] > 0) & (along[1:] < 1)).any())


def _where_to_work(situation: Situation, row: int, door: Door) -> tuple[Floats, Spots]:
    """A point of the door, and places to reach it from: out of its swing, and on this side."""
    here, choices = situation.bodies.position[row], []
    for grip in GRIPS if door.angle else GRIPS[:1]:
        spots = spots_to_handle(situation, row, door.handle(grip))
        offsets = (spots.points - door.hinge)[:, None, :2]
        swings = np.array([door.angle or door.opening_for(point) for point in spots.points])
        leaves = door.edge(swings.reshape(-1, 1) * LEAF_POSES)
        nearest = leaves * fraction_along(offsets, np.zeros(2), leaves)[..., None]
        clear = length(offsets - nearest).min(axis=1, initial=np.inf) > situation.bodies.radius[row]
        this_side = cross(door.leaf, offsets[:, 0]) * cross(door.leaf, (here - door.hinge)[:2]) > 0
        for rank, wanted in enumerate((clear & (this_side | (not door.is_a_way)), clear, ~clear)):
            kept = Spots(spots.points[wanted], spots.costs[wanted])
            choices.append(((not wanted.any(), rank), door.handle(grip), kept))
    return min(choices, key=lambda choice: choice[0])[1:]


def _swing(
    situation: Situation, interactions: Interactions, row: int, index: int, opens: bool
) -> None:
    door, now = interactions.doors[index], situation.step
    door.angle = door.opening_for(situation.bodies.position[row]) if opens else 0.0
    door.still_from = now + REACH + SWING * 2 // 3
    hinge, end = as_point(door.hinge), now + REACH + SWING
    situation.uses.append(Use(row, Manner.SWING, now + REACH, end, index, hinge, door.angle))
    _record(situation, row, index, opens)


def _touch(situation: Situation, interactions: Interactions, row: int, point: Floats) -> None:
    now = situation.step
    interactions.occupy(situation, row, 2 * REACH)
    situation.uses.append(Use(row, Manner.TOUCH, now, now + 2 * REACH, point=as_point(point)))


def _record(situation: Situation, row: int, index: int, opens: bool) -> None:
    seconds, name = (situation.step + REACH) * STEP, situation.stage.targets[index].name
    situation.events.append(
        Event(seconds, row, Happened.OPENED if opens else Happened.CLOSED, name)
    )
