"""Where bodies in a Take are in one another."""

from typing import NamedTuple

import numpy as np

from ...steering.bodies import Bodies
from ...world.arrays import Floats, Ints, Mask, flat_distance, length
from ...world.stage import Stage
from ...world.take import Take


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
    here, there = take.position[steps, one], take.position[steps, other]
    rise = there[..., 2] - here[..., 2]
    touch = share * (sizes.radius[one] + sizes.radius[other])
    meet = (flat_distance(here, there) < touch) & (one != other)
    meet &= (rise < share * sizes.height[one]) & (-rise < share * sizes.height[other])
    if take.aloft is not None:
        flying = take.aloft[steps, one] | take.aloft[steps, other]
        meet &= ~flying | (length(there - here) < touch)
    if take.present is not None:
        meet &= take.present[steps, one] & take.present[steps, other]
    return meet


def row_name(stage: Stage, row: int) -> str:
    """A member is named by its crowd and its number in it."""
    name = stage.character_at(row).name
    if row < len(stage.characters):
        return name
    return f"{name} #{row - int(np.searchsorted(stage.casting, stage.casting[row])) + 1}"
