"""A character as the camera sees it: where its head is, which way it looks, and its bulk."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, Mask, direction_of, shifted
from ..world.stage import Target

HEADS_TALL = 7.0
SMALLEST_THING = 0.1  # metres
AS_A_HEAD, A_HAND = 0.65, 0.16  # of a thing's size, for framing it, and the least in metres
LONG_BODY = 1.2  # times wider than tall, from which the head is in front and not on top
_ONE_POSE = np.zeros(1, dtype=int)


class Build(NamedTuple):
    """In metres."""

    height: float
    length: float
    head_height: float
    head_length: float

    @property
    def span(self) -> float:
        return max(self.height, self.length)


@dataclass(frozen=True, eq=False)
class Figure:
    """All by frame of the film, but for the limbs."""

    build: Build
    root: Floats
    """What it turns about. A long body's middle swings wide of this."""
    feet: Floats
    head: Floats
    eyes: Floats
    facing: Floats
    """Of the head, anticlockwise from +X, and never wrapped."""
    present: Mask
    posed: Ints
    """The frames at which the limbs are given."""
    limbs: Floats
    """By pose and limb: the two ends of a capsule, measured from the feet."""
    girths: Floats
    """Each limb's radius."""
    is_awaited: Mask | None = None
    """It is just offstage, and a camera may frame the doorway in its stead."""

    def nearest_pose(self, frames: Ints) -> Ints:
        return np.searchsorted((self.posed[1:] + self.posed[:-1]) / 2, frames)

    def outline(self, frames: Ints) -> Floats:
        """By frame: points that the whole body lies among."""
        ends = self.limbs[self.nearest_pose(frames)] + self.feet[frames, None, None]
        rise = self.girths[:, None, None] * np.array([0, 0, 1.0])
        points = np.concatenate([ends + rise, ends - rise], axis=1)
        return points.reshape(len(frames), -1, 3)


def capsule(radius: Floats, height: Floats) -> tuple[Floats, Floats]:
    """The ends and radii of upright capsules that stand in for whole bodies."""
    ends = np.zeros((*np.shape(radius), 2, 3))
    inset = np.minimum(radius, height / 2)
    ends[..., 0, 2], ends[..., 1, 2] = inset, height - inset
    return ends, radius


def estimated(radius: float, height: float, feet: Floats, heading: Floats, present: Mask) -> Figure:
    """For one whose body was not measured, such as a member of a crowd."""
    is_long = 2 * radius > LONG_BODY * height
    head_height = height / 2 if is_long else height / HEADS_TALL
    eyes = shifted(feet, direction_of(heading) * radius * is_long)
    eyes[:, 2] += height - head_height / 2
    ends, girth = capsule(np.array([radius]), np.array([height]))
    build = Build(height, 2 * radius, head_height, head_height)
    return Figure(build, feet, feet, eyes, eyes, heading, present, _ONE_POSE, ends[None], girth)


def still_life(target: Target, base: Floats, facing: Floats) -> Figure:
    """A prop or a place, which is all head."""
    height, radius = max(target.height, SMALLEST_THING), max(target.radius, SMALLEST_THING / 2)
    centre = base + np.array([0, 0, height / 2])
    ends, girth = capsule(np.array([min(radius, height / 2)]), np.array([height]))
    heads = (max(AS_A_HEAD * size, A_HAND) for size in (height, 2 * radius))
    build, always = Build(height, 2 * radius, *heads), np.ones(len(base), dtype=bool)
    return Figure(build, base, base, centre, centre, facing, always, _ONE_POSE, ends[None], girth)
