"""Berths: where a deck is kept still while it travels, so that all that is done ashore works on it.

A docked deck is part of the set where it stands. Under way, its passengers are simulated on a copy
that stands still far overhead, and what they do there is mapped back onto the real one. Each berth
has a band of heights to itself, so a point says by its height which deck it is on.
"""

from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, transform
from .decks import Deck, Dock
from .scenery import Scenery

ASHORE = -1
"""In place of a deck's number."""
OVERHEAD = 300.0  # metres above the set, where nothing flies
BETWEEN = 80.0  # metres: further than anything is dropped onto a floor


class Berths:
    def __init__(self, decks: list[Deck], scenery: Scenery, every: int = 1) -> None:
        """Decks dock and set off only at one step in `every`."""
        self.decks, self._every = decks, every
        tops = [scenery.triangles[..., 2].max(initial=0)]
        tops += [(deck.motion[:, 2] @ [*deck.bounds[1], 1]).max() for deck in decks]
        heights = [np.ptp(deck.bounds[:, 2]) + BETWEEN for deck in decks]
        levels = np.round(max(tops) + OVERHEAD + np.cumsum([0, *heights])[:-1])
        self._bands = levels - BETWEEN / 2
        self.lifts = np.tile(np.eye(4), (len(decks), 1, 1))
        """From each deck's home to its berth."""
        self.lifts[:, 2, 3] = np.round(levels - [deck.bounds[0, 2] for deck in decks])

    @cached_property
    def docks(self) -> list[list[Dock]]:
        """By deck."""
        return [self._rounded(deck) for deck in self.decks]

    @cached_property
    def dock_numbers(self) -> Ints:
        """By deck and step: a place in its docks, or -1 while it is under way."""
        numbers = np.full((len(self.decks), len(self.decks[0].motion)), -1)
        for own, docks in zip(numbers, self.docks, strict=True):
            for number, dock in enumerate(docks):
                own[dock.steps.start : dock.steps.stop] = number
        return numbers

    def dock_at(self, deck: int, step: int) -> Dock | None:
        number = self.dock_numbers[deck, self.clamped(step)]
        return self.docks[deck][number] if number >= 0 else None

    def pose_at(self, deck: int, step: int) -> tuple[Floats, float]:
        """Where the simulation has a deck: the matrix from its home, and the yaw of that."""
        if dock := self.dock_at(deck, step):
            return self.decks[deck].motion[dock.pose], float(self.decks[deck].yaw[dock.pose])
        return self.lifts[deck], 0.0

    def from_berth(self, deck: int, step: int) -> Floats:
        """The matrix to the world."""
        return self.decks[deck].motion[self.clamped(step)] @ np.linalg.inv(self.lifts[deck])

    def deck_at(self, points: Floats) -> Ints:
        """The berth that each point is in, or ASHORE."""
        return np.searchsorted(self._bands, np.nan_to_num(points[..., 2], nan=-np.inf)) - 1

    def in_the_world(self, points: Floats, step: int) -> Floats:
        points, decks = points.copy(), self.deck_at(points)
        for deck in set(decks[decks != ASHORE].tolist()):
            points[decks == deck] = transform(self.from_berth(deck, step), points[decks == deck])
        return points

    def seen_from(self, eyes: Floats, points: Floats, step: int) -> Floats:
        """Each point, where it is for someone who may be aboard another deck, or none."""
        decks = self.deck_at(eyes)
        apart = np.flatnonzero(decks != self.deck_at(points))
        points = points.copy()
        points[apart] = self.in_the_world(points[apart], step)
        for deck in set(decks[apart].tolist()) - {ASHORE}:
            own = apart[decks[apart] == deck]
            points[own] = transform(np.linalg.pinv(self.from_berth(deck, step)), points[own])
        return points

    def clamped(self, step: int) -> int:
        return min(max(step, 0), len(self.decks[0].motion) - 1)

    def _rounded(self, deck: Deck) -> list[Dock]:
        """Outwards, so that the deck never rests in the set while its passengers are away."""
        docks, free_from = [], 0
        for steps, pose in deck.docks:
            start = max(steps.start - steps.start % self._every, free_from)
            free_from = min(steps.stop + -steps.stop % self._every, len(deck.motion))
            docks.append(Dock(range(start, free_from), pose))
        return docks
