"""What those who are carried do by themselves: their motion, less that of whatever carries them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..world.arrays import Floats, Ints, distances_along, length, run_starts, turned
from ..world.berths import ASHORE, Berths
from ..world.decks import decks_of
from ..world.riding import Ride
from ..world.stage import Stage
from ..world.take import Take
from .path import Ground

WAYMARKS = 0.25  # metres between the points of a path by which its ground is found


class Carriage:
    """The decks that a Take's characters ride on."""

    def __init__(self, stage: Stage, take: Take) -> None:
        self.stage, self.take = stage, take
        keys = {ride.deck for ride in take.rides} - {""}
        self.decks = [each for each in decks_of(stage.scenery) if each.key in keys] if keys else []
        self.rides: dict[int, list[Ride]] = {}
        """By row."""
        for ride in take.rides:
            self.rides.setdefault(ride.character, []).append(ride)
        self._numbers = {deck.key: number for number, deck in enumerate(self.decks)}

    @cached_property
    def berths(self) -> Berths:
        return Berths(self.decks, self.stage.scenery)

    def decks_under(self, row: int) -> Ints:
        """By step."""
        decks = np.full(self.take.clock.steps, ASHORE)
        for ride in self.rides.get(row, ()):
            if ride.deck in self._numbers:
                decks[ride.start : ride.end] = self._numbers[ride.deck]
        return decks

    def at_home(self, decks: Ints, steps: Ints, row: int) -> tuple[Floats, Floats]:
        """A row's position and heading at some steps, were a deck for each to stay at home."""
        position = self.take.position[steps, row].astype(float)
        heading = self.take.heading[steps, row].astype(float)
        for number in set(decks.tolist()) - {ASHORE}:
            deck, own = self.decks[number], decks == number
            inverse = deck.inverse[steps[own], :3]
            position[own] = (inverse[..., :3] @ position[own, :, None])[..., 0] + inverse[..., 3]
            heading[own] -= deck.yaw[steps[own]]
        return position, heading

    def own_track(self, row: int) -> "OwnTrack":
        decks, steps = self.decks_under(row), np.arange(self.take.clock.steps)
        position, heading = self.at_home(decks, steps, row)
        before, heading_before = self.at_home(decks, np.maximum(steps - 1, 0), row)
        moves, turns = turned(position - before, -heading), heading - heading_before
        for ride in (each for each in self.rides[row] if not each.deck):
            moves[ride.start : ride.end + 1] = turns[ride.start : ride.end + 1] = 0
        facing = self.take.heading[0, row] + np.cumsum(turns)
        way = self.take.position[0, row] + np.cumsum(turned(moves, facing), axis=0)
        return OwnTrack(way, facing, decks, position, heading)


@dataclass(frozen=True, eq=False)
class OwnTrack:
    """By step: the way that a character would go over still ground, taking the very same steps."""

    position: Floats
    heading: Floats
    decks: Ints
    real_position: Floats
    real_heading: Floats
    """Both are in the set, or on a deck at its home."""

    def seen(self, points: Floats, position: Floats, heading: Floats) -> Floats:
        """A point at each step, as it lies from the character, whose true pose is given."""
        return self.position + turned(points - position, self.heading - heading)

    def ground(self, grounds: dict[int, Ground]) -> Ground:
        """From that of the set and those of the decks, by number."""
        marks = run_starts((distances_along(self.position) // WAYMARKS).astype(int))
        marks = np.union1d(marks, run_starts(self.decks))

        def ground(points: Floats) -> Floats:
            batches = np.array_split(points, len(points) * len(marks) // (1 << 20) + 1)
            nearest = [length(own[:, None] - self.position[marks]).argmin(1) for own in batches]
            step = marks[np.concatenate(nearest)]
            offset = turned(points - self.position[step], (self.real_heading - self.heading)[step])
            real, heights = self.real_position[step] + offset, np.zeros(len(points))
            for deck in set(self.decks[step].tolist()):
                own = self.decks[step] == deck
                heights[own] = grounds[deck](real[own])
            return heights + (points - real)[:, 2]

        return ground


def own_motion(stage: Stage, take: Take) -> Take:
    """The Take from which gaits are chosen. With nobody carried, it is the very same."""
    if not take.rides:
        return take
    carriage = Carriage(stage, take)
    position, heading = take.position.copy(), take.heading.copy()
    for row in carriage.rides:
        track = carriage.own_track(row)
        position[:, row], heading[:, row] = track.position, track.heading
    return replace(take, position=position, heading=heading)
