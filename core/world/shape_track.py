"""A line or a mesh that changes over the shot: a path, a volume, or a patch of ground."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, interpolated, stations_of

REPLAN_EVERY = 12  # steps, for those whose way depends on something that keeps changing


@dataclass(frozen=True, eq=False)
class ShapeTrack:
    """In the world. It holds its last shape beyond its last step."""

    shapes: tuple[Floats, ...]
    numbers: Ints
    """At each step, which of the shapes it has. They never go down."""

    def number_at(self, step: int) -> int:
        return int(self.numbers[np.clip(step, 0, len(self.numbers) - 1)])

    def at(self, step: int) -> Floats:
        return self.shapes[self.number_at(step)]

    def calls_for_new_plans(self, step: int) -> bool:
        """Whether plans are due at this step, and it has changed since they last were."""
        is_due = step % REPLAN_EVERY == 0
        return is_due and self.number_at(step) != self.number_at(step - REPLAN_EVERY)


def with_shares(points: Floats) -> Floats:
    """Evenly spaced points of a line, with a fourth column: how far along it, from 0 to 1."""
    return np.column_stack([points, np.linspace(0, 1, len(points))])


def at_shares(line: Floats, shares: Floats) -> Floats:
    along = stations_of(line)
    return interpolated(line, along, shares * along[-1])
