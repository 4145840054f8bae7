"""Where bodies in a Take are in one another."""

from typing import NamedTuple

import numpy as np

from ..motion.bodies import Bodies
from ..world.arrays import Floats, Ints, Mask, flat_distance, length
from ..world.stage import Stage
from ..world.take import Take

HIT = 0.9  # of the two radii: so near, and one of an approved take makes way


class Sizes(NamedTuple):
    radius: Floats
    height: Floats

    @classmethod
    def of(cls, stage: Stage) -> "Sizes":
        bodies = Bodies.of(stage)
        return cls(bodies.radius, bodies.height)


def overlapping(
    take: Take, sizes: Sizes, steps: Ints, one: Ints, other: Ints, share: float
) -> Mask:
    """Whether pairs are nearer than a share of their two radii. The indices broadcast."""
    return separation(take, sizes, steps, one, other, share) < share


def separation(
    take: Take,
    sizes: Sizes,
    steps: Ints,
    one: Ints,
    other: Ints,
    share: float,
    offsets: Floats | float = 0.0,
) -> Floats:
    """How far apart pairs are, over their two radii, if the first of each is moved by an offset.

    It is infinite where either is absent, or above a share of the other's height.
    """
    here, there = take.position[steps, one] + offsets, take.position[steps, other]
    rise, apart = there[..., 2] - here[..., 2], flat_distance(here, there)
    meet = (rise < share * sizes.height[one]) & (-rise < share * sizes.height[other])
    if take.aloft is not None:
        flying = take.aloft[steps, one] | take.aloft[steps, other]
        apart = np.where(flying, length(there - here), apart)
    if take.present is not None:
        meet &= take.present[steps, one] & take.present[steps, other]
    return np.where(
        meet & (one != other), apart / (sizes.radius[one] + sizes.radius[other]), np.inf
    )
