"""Who holds what, who sits where, how the doors stand, and how far each has got with its order."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..motion.bodies import Bodies
from ..vocabulary.things import NOTHING, Things
from ..world.arrays import (
    UP,
    Floats,
    Ints,
    angle_of,
    cross,
    direction_of,
    dot,
    length,
    shifted,
    transform,
    turned,
    unit,
)
from ..world.clips import NO_CLIP
from ..world.interactions import Act
from ..world.stacks import Placing
from ..world.stage import Stage, Target
from ..world.triangles import normals
from .battle_state import Battles
from .seat_state import OwnSeats

AJAR = np.radians(92)
USUAL_GRIP, OTHER_GRIPS = 0.88, (0.55, 0.3)  # of a door's width, from its hinge
STANDS_PROUD = 0.015  # metres from a door's face, at least, for a part of it to be a handle
LARGEST_HANDLE = 0.5  # metres
HANDLE_HEIGHT = 1.0  # metres
WALK_THROUGH = 1.4  # metres high, at least


@dataclass(eq=False)
class Door:
    hinge: Floats
    """At its foot."""
    leaf: Floats
    """Flat: from the hinge to the other edge, when it is shut."""
    height: float
    knob: Floats
    """The middle of its handles: a share of its width, and metres above its foot."""
    proud: float
    """Metres from the middle of the leaf to a handle."""
    angle: float = 0.0
    still_from: int = 0

    @property
    def is_a_way(self) -> bool:
        """Whether people walk through it. A cupboard's door is too small."""
        return self.height > WALK_THROUGH

    def edge(self, angle: Floats | float) -> Floats:
        return direction_of(np.asarray(angle_of(self.leaf) + angle)) * length(self.leaf)

    @property
    def grips(self) -> tuple[float, ...]:
        """Shares of its width from its hinge: the handle, and where else it may be pulled."""
        return (float(self.knob[0]), *OTHER_GRIPS)

    def handle(self, grip: float) -> Floats:
        """In the middle of the leaf, at the height of the handle."""
        return shifted(self.hinge, self.edge(self.angle) * grip) + UP * self.knob[1]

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
            hinge = np.append(thing.hinge[:2], target.position[2])
            doors[index] = Door(hinge, leaf, target.height, *_knob_of(target, hinge, leaf))
    return doors


def _knob_of(door: Target, hinge: Floats, leaf: Floats) -> tuple[Floats, float]:
    """A part that is called Handle, or else what stands proud of the half that swings widest."""

    def measured(triangles: Floats) -> Floats:
        offsets = triangles - hinge
        along, across = dot(offsets[..., :2], leaf) / dot(leaf, leaf), cross(unit(leaf), offsets)
        return np.stack([along, offsets[..., 2], across], axis=-1)

    corners, usual = measured(door.triangles), min(HANDLE_HEIGHT, door.height / 2)
    if not len(corners):
        return np.array([USUAL_GRIP, usual]), 0.0
    areas = normals(door.triangles)[1]
    faces = corners[areas > areas.max() / 2][..., 2]
    middle, half = (faces.min() + faces.max()) / 2, float(np.ptp(faces)) / 2
    if door.handle_part is not None:
        points = measured(door.handle_part).reshape(-1, 3)
    else:
        is_proud = np.abs(corners[..., 2] - middle) > half + STANDS_PROUD
        points = corners[is_proud & (corners[..., 0] > 1 / 2)]
    if not len(points) or (door.handle_part is None and np.ptp(points[:, 1]) > LARGEST_HANDLE):
        return np.array([USUAL_GRIP, usual]), half + STANDS_PROUD
    knob = (points.min(axis=0) + points.max(axis=0))[:2] / 2
    return knob, float(np.abs(points[:, 2]).max()) - STANDS_PROUD


class Glide(NamedTuple):
    """A body that is held by an interaction goes a short way, or turns, between two steps."""

    start: int
    end: int
    position: Floats
    offset: Floats
    heading: float
    turn: float = 0.0
    prop: int = NOTHING
    """What it slides along with it."""


class Place(NamedTuple):
    """Where someone stands to talk."""

    host: int
    """The row round which the company has formed."""
    point: Floats | None = None
    """None for one who just walks up to the host."""
    middle: Floats | None = None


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
        self.bearing: dict[int, float] = {}
        """For props that are held: how each is turned, beyond its holder's heading."""
        self.loads: dict[int, list[int]] = {}
        """For the same: the props that stand on each."""
        self.at_rest_from: dict[int, int] = {}
        """For props that have been moved: the step from which each can be taken again."""
        self.glides: dict[int, Glide] = {}
        self.places: dict[int, Place] = {}
        self.attempts = np.zeros(count, dtype=np.int8)
        """How many ways of carrying out its order it has been through."""
        self.pulls = np.zeros(count, dtype=bool)
        """It is on its way to pull something: a door shut, or out the seat that it is to sit on."""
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
        self.own_seats, self.battles = OwnSeats(count), Battles(count)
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

    def carry(self, rows: Ints, matrix: Floats, turn: float) -> None:
        """For the passengers of a deck that has been put elsewhere."""
        for points in (self.hips, self.aim):
            points[rows] = transform(matrix, points[rows])
        self.normal[rows] = turned(self.normal[rows], turn)
        for row in self.glides.keys() & set(rows.tolist()):
            glide = self.glides[row]
            position, offset = transform(matrix, glide.position), turned(glide.offset, turn)
            self.glides[row] = glide._replace(
                position=position, offset=offset, heading=glide.heading + turn
            )
        for row in self.places.keys() & set(rows.tolist()):
            host, *spots = self.places[row]
            moved = (None if each is None else transform(matrix, each) for each in spots)
            self.places[row] = Place(host, *moved)

    def leave_to_keys(self, row: int) -> None:
        self.approaching[row], self.rises_at[row] = False, np.inf
        self.glides.pop(row, None)

    def whereabouts(self, bodies: Bodies) -> Floats:
        """The ground under each one's trunk, which is behind its feet while it sits."""
        points, settled = bodies.position.copy(), self.seated | self.is_down
        points[settled, :2] = self.hips[settled, :2]
        return points

    def holder_of(self, prop: int) -> int:
        """The row that has it in a hand or on its arm, or NOTHING."""
        rows = [row for row, props in self.stowed.items() if prop in props]
        return int(next(iter([*np.flatnonzero(self.holds == prop), *rows]), NOTHING))

    def tray_under(self, prop: int) -> int:
        """The prop that it is being carried on, or NOTHING."""
        return next((tray for tray, loads in self.loads.items() if prop in loads), NOTHING)

    def loose_props(self, things: Things) -> dict[int, Placing]:
        """By target: those that stand about, carried by nobody."""
        loads = (load for loads in self.loads.values() for load in loads)
        others = {*self.bearing, *loads, *self.doors}
        is_whole = np.isinf(things.destroyed_at[things.first_target :])
        return {
            index: things.placing_of(index)
            for index, target in enumerate(things.stage.targets)
            if target.is_prop and is_whole[index] and index not in others
        }
