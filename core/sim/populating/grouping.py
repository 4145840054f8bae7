"""Moves scattered members to where their crowd's plan has them: in parties, and on seats.

A move is made only onto ground that is free, so in a packed crowd some stay where they were.
"""

import numpy as np

from ...minds.crowd.lens import is_level, sight_lines
from ...minds.crowd.parties import GAP
from ...minds.crowd.roster import GOLDEN_ANGLE, HUDDLE, Pastime, Roster
from ...motion.bodies import Bodies
from ...nav.destination import on_ground
from ...nav.ground import Ground
from ...nav.profile import Profile
from ...nav.sight import walk_straight
from ...nav.surface import Surface
from ...world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    direction_of,
    fraction_along,
    length,
    shifted,
)
from ...world.chance import draw
from ...world.groups import NO_TARGET, Plan
from ...world.pairs import close_across, close_pairs
from ...world.stage import Crowd, Stage
from .room import Room
from .seating import places_of

TRIES = 12
CLEAR = 2.05  # radii between two bodies
TALKING = 4.0  # radii between neighbours in a circle
WIDENING = 0.12  # with each try
SIDESTEP = 0.5  # metres further with each try


def arrange(
    stage: Stage, crowd: Crowd, room: Room, places: Floats, bodies: Bodies, surface: Surface
) -> Floats:
    if not len(places) or (crowd.plan == Plan() and stage.lens is None):
        return places
    floor = _Floor(stage, crowd, room, places, bodies, surface)
    roster, placed = Roster(crowd, stage.seed), np.arange(len(places))
    floor.cluster(roster)
    if room.is_aloft:
        return floor.places
    floor.clear_the_view()
    for number, group in enumerate(crowd.plan.groups):
        if group.origin != NO_TARGET:
            heads = placed[(roster.group[placed] == number) & (roster.rank[placed] == 0)]
            floor.move_near(heads, stage.targets[group.origin].position[None])
    floor.seat(placed[roster.pastime[placed] == Pastime.SIT])
    floor.join_heads(placed[roster.rank[placed] > 0], roster)
    return floor.places


class _Floor:
    def __init__(
        self,
        stage: Stage,
        crowd: Crowd,
        room: Room,
        places: Floats,
        bodies: Bodies,
        surface: Surface,
    ) -> None:
        self.places = places.copy()
        self._stage, self._crowd, self._room = stage, crowd, room
        self._bodies, self._surface = bodies, surface
        own = crowd.character
        profile = Profile.of(room.radius, room.height, own.step_height, own.max_slope, room.plane)
        self._profile = surface.number_of(profile)
        self._ground = Ground(surface, stage.ground) if stage.ground else None
        self._turn = 2 * np.pi * draw(stage.seed, crowd.identities, "turn of party")[:, 0]

    def cluster(self, roster: Roster) -> None:
        """Each named group swaps its places for those nearest its head, or its origin."""
        for number, group in enumerate(self._crowd.plan.groups):
            rows = np.flatnonzero(roster.group[: len(self.places)] == number)
            if len(rows):
                rest = self.places[rows[0] :]
                has_origin = group.origin != NO_TARGET
                anchor = self._stage.targets[group.origin].position if has_origin else rest[0]
                nearest = np.argsort(length(rest - anchor), kind="stable")[: len(rows)]
                rest[:] = np.vstack([rest[nearest], np.delete(rest, nearest, axis=0)])

    def clear_the_view(self) -> None:
        rows = np.flatnonzero(self._blocks_the_view(self.places))
        self.move_near(rows, self.places[rows])

    def move_near(self, rows: Ints, anchors: Floats) -> None:
        for attempt in range(2 * TRIES):
            if not len(rows):
                return
            offsets = direction_of(self._turn[rows] + GOLDEN_ANGLE * attempt) * SIDESTEP * attempt
            points = on_ground(self._surface, self._profile, shifted(anchors, offsets))
            points, clearance = self._surface.settle(np.full(len(rows), self._profile), points)
            moved = self._move(rows, points, clearance >= self._room.radius)
            rows, anchors = rows[~moved], anchors[~moved]

    def seat(self, rows: Ints) -> None:
        """Seats may be closer together than people stand. Whoever is in the way moves."""
        if not (self._crowd.plan.seats and len(rows)):
            return
        feet = places_of(self._crowd, self._surface).feet
        feet = feet[self._suits(feet)][: len(rows)]
        rows = rows[: len(feet)]
        self.places[rows] = feet
        _, near = close_across(feet, self.places, CLEAR * self._room.radius)
        in_the_way = np.setdiff1d(near, rows)
        self.move_near(in_the_way, self.places[in_the_way])

    def join_heads(self, rows: Ints, roster: Roster) -> None:
        for attempt in range(TRIES):
            if not len(rows):
                return
            heads, count = self.places[roster.head[rows]], len(rows)
            wished = shifted(heads, self._offsets(rows, roster, attempt))
            sizes = np.full(count, self._profile), np.full(count, self._room.radius)
            points, arrived = walk_straight(self._surface, *sizes, heads, wished)
            points, clearance = self._surface.settle(sizes[0], points)
            rows = rows[~self._move(rows, points, arrived & (clearance >= self._room.radius))]

    def _offsets(self, rows: Ints, roster: Roster, attempt: int) -> Floats:
        """From its head: round a circle for one who chats, and else along a spiral."""
        rank, size, radius = roster.rank[rows], roster.size[rows], self._room.radius
        turn = self._turn[roster.head[rows]] + GOLDEN_ANGLE * attempt
        ring = TALKING * radius / (2 * np.sin(np.pi / size))
        circle = (direction_of(turn + 2 * np.pi * rank / size) - direction_of(turn)) * ring[:, None]
        out = GAP * radius * HUDDLE * np.sqrt(rank + 1) * (1 + WIDENING * attempt)
        spiral = direction_of(turn + GOLDEN_ANGLE * rank) * out[:, None]
        return np.where((roster.pastime[rows] == Pastime.CHAT)[:, None], circle, spiral)

    def _move(self, rows: Ints, points: Floats, suits: Mask) -> Mask:
        """Move those whose points are clear of everyone, and of the points before them."""
        bodies, radius = self._bodies, self._room.radius
        suits = suits & self._suits(points)
        tried = np.flatnonzero(suits)
        standing = np.vstack([self.places, bodies.position[bodies.present]])
        every = np.vstack([standing, points[tried]])
        one, other = np.sort(close_pairs(every, CLEAR * radius), axis=0)
        one, other = (
            one[other >= len(standing)],
            tried[other[other >= len(standing)] - len(standing)],
        )
        suits[other[(one != rows[other]) | (one >= len(self.places))]] = False
        self.places[rows[suits]] = points[suits]
        return suits

    def _suits(self, points: Floats) -> Mask:
        """Whether each is out of the camera's way, on allowed ground and clear of the cast."""
        bodies, suits = self._bodies, ~self._blocks_the_view(points)
        if self._ground:
            suits &= self._ground.allows(self._profile, points)
        for row in np.flatnonzero(bodies.present[: len(self._stage.characters)]):
            suits &= length(points - bodies.position[row]) > self._room.radius + bodies.radius[row]
        return suits

    def _blocks_the_view(self, points: Floats) -> Mask:
        blocks, lens = np.zeros(len(points), dtype=bool), self._stage.lens
        for _, ends, reach in sight_lines(lens, self._bodies, 0) if lens else ():
            span = ends[1, :2] - ends[0, :2] + TINY
            nearest = ends[0, :2] + fraction_along(points[:, :2], ends[0, :2], span)[:, None] * span
            is_near = length(points[:, :2] - nearest) < reach + self._room.radius
            blocks |= is_near & is_level(ends, reach, points, self._room.height)
        return blocks
