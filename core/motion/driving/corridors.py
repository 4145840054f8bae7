"""The road that each vehicle is about to cover, as discs, and what is in it."""

from typing import NamedTuple

import numpy as np

from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    best_of_runs,
    cross,
    direction_of,
    dot,
    shifted,
    spread,
)
from ...world.pairs import pairs_between
from ..bodies import Bodies
from .fleet import Fleet
from .steering import BRAKING, Of

GRAIN = 1.0  # metres between discs
THINKING = (5.0, 0.6)  # metres, and seconds of its speed, added to its braking distance
BEYOND = 26.0  # metres further that it looks, so as to see the far side of a junction
ELBOW_ROOM = 0.12  # metres
NOSE = 0.75  # radii from the foremost disc's middle to the bumper
OTHER_LEVEL = 2.0  # metres


class Discs(NamedTuple):
    owner: Ints
    middle: Floats
    radius: Floats
    velocity: Floats
    """In a corridor, it is only a direction."""
    advance: Floats
    """In a corridor, how far its vehicle has to go to be there. Of a hazard, how many seconds."""

    def part(self, index: Ints) -> "Discs":
        return Discs(*(column.take(index, axis=0) for column in self))  # type: ignore[arg-type]

    @classmethod
    def joined(cls, *parts: "Discs") -> "Discs":
        return cls(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))

    @classmethod
    def of_boxes(
        cls, owner: Ints, middle: Floats, axis: Floats, half: Floats, velocity: Floats
    ) -> "Discs":
        """A row of them along each box, whose first half size is the longer."""
        radius = half[:, 1]
        spine = np.maximum(half[:, 0] - NOSE * radius, 0)
        counts = np.ceil(2 * spine / np.maximum(radius, GRAIN / 2)).astype(int) + 1
        box, rank = spread(counts)
        along = spine[box] * (2 * rank / np.maximum(counts[box] - 1, 1) - 1)
        middles = shifted(middle[box], axis[box] * along[:, None])
        return cls(owner[box], middles, radius[box], velocity[box], np.zeros(len(box)))


class Contacts(NamedTuple):
    """Pairs of a disc of a corridor and another that it touches."""

    own: Discs
    other: Discs
    advance: Floats
    """How far the corridor's vehicle can go before they touch."""

    def nearest(self, among: Mask) -> Ints:
        """For each vehicle that has any."""
        index = np.flatnonzero(among)
        index = index[np.argsort(self.own.owner[index], kind="stable")]
        return index[best_of_runs(self.own.owner[index], -self.advance[index])]


def looks_for(fleet: Fleet) -> Floats:
    """How far ahead each must know that the road is its own."""
    return fleet.speed**2 / (2 * BRAKING) + THINKING[0] + THINKING[1] * fleet.speed


def outlines(fleet: Fleet, bodies: Bodies, numbers: Ints) -> Discs:
    rows, half = fleet.rows[numbers], np.column_stack([fleet.length, fleet.width])[numbers] / 2
    axis = direction_of(bodies.heading[rows])
    return Discs.of_boxes(numbers, bodies.position[rows], axis, half, bodies.velocity[rows])


class Corridors:
    def __init__(self, fleet: Fleet) -> None:
        numbers = np.flatnonzero(fleet.has_way)
        reach = np.minimum(looks_for(fleet) + BEYOND, fleet.end - fleet.station)[numbers]
        index, rank = spread((reach / GRAIN).astype(int) + 2)
        self.owner = owner = numbers[index]
        # They stay where they are on the road, so that a place to stop does not waver.
        station = fleet.station[owner]
        stations = np.clip((station // GRAIN + rank) * GRAIN, station, fleet.end[owner])
        self.advance, self.rows = stations - station, fleet.at(owner, stations)
        forward, half = direction_of(self.rows[:, Of.HEADING]), fleet.width[owner] / 2
        front = fleet.length[owner] / 2 - NOSE * half
        nose, axle = (
            shifted(self.rows[:, :3], forward * each[:, None])
            for each in (front, fleet.rear_axle[owner])
        )
        # In a bend, the rear wheels run inside the front ones.
        inside = Discs(owner, axle, half, forward, self.advance)
        is_bent = np.abs(self.rows[:, Of.CURVATURE]) * front**2 > ELBOW_ROOM / 2
        self.discs = Discs.joined(
            Discs(owner, nose, half + ELBOW_ROOM, forward, self.advance),
            inside.part(np.flatnonzero(is_bent)),
        )

    def contacts(self, others: Discs, counts: Mask | None = None) -> Contacts:
        """If the others are vehicles' too, `counts` says for each two whether to look."""
        own, reach = self.discs, self.discs.radius.max(initial=0) + others.radius.max(initial=0)
        mine, theirs = pairs_between(own.middle, others.middle, float(reach))
        if counts is not None:
            kept = np.flatnonzero(counts[own.owner.take(mine), others.owner.take(theirs)])
            mine, theirs = mine.take(kept), theirs.take(kept)
        offset = others.middle.take(theirs, axis=0) - own.middle.take(mine, axis=0)
        touch, forward = own.radius[mine] + others.radius[theirs], own.velocity.take(mine, axis=0)
        along, aside = dot(offset[:, :2], forward), cross(forward, offset[:, :2])
        touches = (np.hypot(along, aside) < touch) & (np.abs(offset[:, 2]) < OTHER_LEVEL)
        along += own.advance[mine]
        kept = np.flatnonzero(touches & (along > 0))  # the rest are beside it, or behind
        advance = along[kept] - np.sqrt(touch[kept] ** 2 - aside[kept] ** 2)
        return Contacts(own.part(mine[kept]), others.part(theirs[kept]), advance)
