"""Chooses the members who are posed one by one, and when.

Those whom the cut shows large come first. Any room that is left goes to those on uneven ground, and
then to those who are watching something.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask
from ...world.packing import BLOCK, blocks
from ...world.stretches import mask_of, runs
from ...world.take import Take
from .slopes import Slopes
from .watching import Watching

Sizer = Callable[[int, Floats, Floats], Floats]
"""From a step, and members' places and heights: the share of the picture's height that each has."""

LARGE = 0.25  # of the picture's height
CROWDED = 4  # times the room that there is. Among more, a few who were better would not be noticed.
BEFORE, AFTER = 2, 3  # blocks in which to come out of the shared cycle, and to fall in with it
MOST_BENT_STEPS = 150_000  # in all, at about 170 bytes each


class CloseUp(NamedTuple):
    member: int
    steps: range
    """With both ends."""


class Room(NamedTuple):
    """How many members at a time may be posed one by one."""

    when_large: int
    otherwise: int


class Choice(NamedTuple):
    bent: list[CloseUp]
    """They get a performance of their own."""
    watchful: list[CloseUp]
    """They play the shared cycles, and turn their heads smoothly."""


def looked_at(block: range) -> set[int]:
    """The steps at which the cut is asked about."""
    return {block[0], block[len(block) // 2], block[-1]}


def seen_large(take: Take, rows: Ints, heights: Floats, sizer: Sizer) -> list[Ints]:
    """By block, the largest first. It is all of a cut that the choice depends on."""
    return [_largest(take, rows, heights, sizer, steps) for steps in blocks(take.clock.steps)]


def _largest(take: Take, rows: Ints, heights: Floats, sizer: Sizer, steps: range) -> Ints:
    sizes = np.zeros(len(rows))
    for step in looked_at(steps):
        there = True if take.present is None else take.present[step, rows]
        own = sizer(step, take.position[step].take(rows, axis=0), heights)
        sizes = np.maximum(sizes, own * there)
    large = np.flatnonzero(sizes >= LARGE)
    return large[np.argsort(-sizes[large], kind="stable")]


class Chooser:
    """Members are known by their places among a crowd's rows."""

    def __init__(self, steps: int, room: Room) -> None:
        self._steps, self._room = steps, room

    def choose(
        self, shown: list[Ints], slopes: Slopes, watching: Watching | None, can_bend: Mask
    ) -> Choice:
        """Those who are `shown` large are given by block."""
        large, uneven, watchful = (defaultdict[int, list[int]](list) for _ in range(3))
        chosen = np.zeros_like(can_bend)
        for block, steps in enumerate(blocks(self._steps) if any(self._room) else ()):
            before, chosen = chosen, np.zeros_like(chosen)
            seen = shown[block][can_bend[shown[block]]][: self._room.when_large]
            chosen[seen] = True
            climbing = (
                np.flatnonzero(slopes.is_uneven[block] & can_bend) if slopes.is_uneven else seen[:0]
            )
            climbing = self._admit(climbing, chosen, before)
            looking = self._admit(watching.watchers(steps[-1]), chosen, before) if watching else ()
            for kind, members in ((large, seen), (uneven, climbing), (watchful, looking)):
                for member in members:
                    kind[int(member)].append(block)
        bent = [
            each
            for member in dict.fromkeys([*large, *uneven])
            for each in self._spans(member, [*large.get(member, ()), *uneven.get(member, ())])
        ]
        fits = np.cumsum([len(each.steps) for each in bent]) <= MOST_BENT_STEPS
        others = [each for member, own in watchful.items() for each in self._spans(member, own)]
        return Choice(bent[: fits.sum()], [*others, *bent[fits.sum() :]])

    def _admit(self, needy: Ints, chosen: Mask, before: Mask) -> Ints:
        """Those who are chosen already, and as many more as there is room for."""
        already, waiting = needy[chosen[needy]], needy[~chosen[needy]]
        room = max(self._room.otherwise - int(chosen.sum()), 0)
        if len(waiting) > CROWDED * self._room.otherwise:
            waiting = waiting[before[waiting]]
        admitted = waiting[np.argsort(~before[waiting], kind="stable")[:room]]
        chosen[admitted] = True
        return np.concatenate([already, admitted])

    def _spans(self, member: int, wanted: list[int]) -> list[CloseUp]:
        steps = self._steps
        padded = mask_of(
            (range(each - BEFORE, each + AFTER) for each in wanted), -(-steps // BLOCK)
        )
        return [
            CloseUp(member, range(run.start * BLOCK, min(run.stop * BLOCK + 1, steps)))
            for run in runs(padded)
        ]
