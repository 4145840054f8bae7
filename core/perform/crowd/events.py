"""Sparse tracks: what changes for a member at a step, and holds until its next event."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints


class Events(NamedTuple):
    member: Ints
    step: Ints
    values: Floats
    """Three numbers for each."""

    @classmethod
    def of(cls, member: Ints, step: Ints | int, *values: Floats | Ints | float) -> "Events":
        """Numbers that are left out are 0."""
        columns = np.zeros((len(member), 3), dtype=np.float32)
        for place, own in enumerate(values):
            columns[:, place] = own
        return cls(member, np.broadcast_to(step, member.shape).astype(np.int32), columns)

    @classmethod
    def in_order(cls, parts: Sequence["Events"]) -> "Events":
        """By member, from parts that are in order of time."""
        member, step, values = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(member, kind="stable")
        return cls(member[order], step[order], values[order])

    def renumbered(self, places: Ints) -> "Events":
        """With each member at another place, and in that order."""
        return self.in_order([self._replace(member=places[self.member])])

    def latest(self, step: int, firsts: Ints) -> Ints:
        """Each member's event at a step. All must have one by then."""
        return firsts[:-1] + np.add.reduceat(self.step <= step, firsts[:-1], dtype=int) - 1


def firsts_of(member: Ints, count: int) -> Ints:
    """Where each member's rows begin in a table that is in their order, and its length."""
    return np.append(0, np.cumsum(np.bincount(member, minlength=count)))
