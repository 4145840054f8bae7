"""Line of sight: the one test of what hides a thing from a character.

The set hides, whatever its material, and so do movers and doors, where they are at that step.
A passage lets bodies through a shut door, but nobody sees through it. Characters hide nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, Mask, direction_of, dot, left_of, length, ramp, transform
from .interactions import Manner, Use
from .semantics import Thing
from .stage import Stage, Target
from .triangles import TriangleTree

OWN_SURFACE = 0.03  # metres round a thing in which a point is on the thing itself


class Leaf(NamedTuple):
    """A door that characters swing is a prop and no part of the set, yet it hides things."""

    door: Target
    box: Thing
    """Round it, when it is shut."""
    matrix: Floats
    """From where it is when shut to where it is now."""

    def hits(self, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
        """It does not hide its own handle."""
        to_shut = np.linalg.inv(self.matrix)
        starts, ends = transform(to_shut, starts), transform(to_shut, ends)
        ray, _, fraction = self.door.footprint.hits(starts, ends)
        offset, front = ends[ray] - self.box.centre, direction_of(np.array(self.box.front))
        along = dot(offset[:, :2], front), dot(offset[:, :2], left_of(front)), offset[:, 2]
        beyond = (np.abs(np.column_stack(along)) > self.box.half + OWN_SURFACE).any(axis=1)
        return ray[beyond], fraction[beyond]


@dataclass(frozen=True, eq=False)
class Sight:
    """At one step."""

    stage: Stage
    still: TriangleTree
    """The still set, with no passages cut out."""
    uses: Sequence[Use]
    step: int

    @cached_property
    def leaves(self) -> list[Leaf]:
        leaves, semantics = [], self.stage.semantics
        for index, target in enumerate(self.stage.targets if semantics.things else ()):
            thing = semantics.named.get(target.name) if target.is_prop else None
            if thing and thing.hinge is not None:
                leaves.append(Leaf(target, thing, _turn_about(thing.hinge, self._angle(index))))
        return leaves

    def hits(self, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
        """Every crossing of a segment with something that hides: which, and how far along."""
        ray, _, fraction = self.still.hits(starts, ends)
        found = [(ray, fraction)]
        if len(starts):
            found += [leaf.hits(starts, ends) for leaf in self.leaves]
            found += [mover.hits(self.step, starts, ends) for mover in self.stage.scenery.movers]
        rays, fractions = zip(*found, strict=True)
        return np.concatenate(rays), np.concatenate(fractions)

    def hides(self, eyes: Floats, points: Floats, graze: float = 0.0) -> Mask:
        """Whether each point is hidden from its eye. It may be `graze` metres inside something."""
        starts, ends = np.broadcast_to(eyes, points.shape).reshape(-1, 3), points.reshape(-1, 3)
        ray, fraction = self.hits(starts, ends)
        hidden = np.zeros(len(ends), dtype=bool)
        hidden[ray[(1 - fraction) * length(ends[ray] - starts[ray]) >= graze]] = True
        return hidden.reshape(points.shape[:-1])

    def _angle(self, door: int) -> float:
        angle = 0.0
        for use in self.uses:
            if use.prop == door and use.manner == Manner.SWING:
                angle += (use.amount - angle) * float(ramp(np.array(self.step), use.start, use.end))
        return angle


def _turn_about(hinge: Floats, angle: float) -> Floats:
    matrix = np.eye(4)
    matrix[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    matrix[:3, 3] = hinge - matrix[:3, :3] @ hinge
    return matrix
