"""A humanoid's build, and where its joints are at each step."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...world.arrays import Floats, dot, length, unit
from ...world.clips import Skeleton
from ..rotations import compose, from_axes, rotate
from ..skeleton.slots import ARM, BODY, LEG, SIDES, nearest
from .landmarks import PALM_BEYOND_WRIST, Landmark

THIN_PALM = 0.025  # of the arm, from the bones of a hand to its skin
OUTWARD = np.array([1.0, -1.0])
"""By side: along the body's left."""


@dataclass(frozen=True, eq=False)
class Build:
    """In metres."""

    skeleton: Skeleton
    """With its face and its fingers."""
    landmarks: dict[str, Landmark]
    stiff: frozenset[str] = frozenset()
    """The slots that no control turns."""

    def joint(self, slot: str) -> int:
        return self.skeleton.slots.index(nearest(slot, self.skeleton.slots))

    def can_turn(self, slot: str) -> bool:
        return slot in self.skeleton.slots and slot not in self.stiff

    @cached_property
    def count(self) -> int:
        """Of the body's joints, which come first."""
        return sum(slot in BODY for slot in self.skeleton.slots)

    @cached_property
    def arms(self) -> list[list[int]]:
        return [[self.joint(f"{part}.{side}") for part in ARM] for side in SIDES]

    @cached_property
    def legs(self) -> list[list[int]]:
        return [[self.joint(f"{part}.{side}") for part in (*LEG, "Toe")] for side in SIDES]

    @cached_property
    def arm_parts(self) -> Floats:
        """The lengths of the upper arm, of the forearm, and from the wrist to the palm."""
        upper, lower = length(np.diff(self.skeleton.rest[self.arms[0]], axis=0))
        return np.array([upper, lower, lower * PALM_BEYOND_WRIST])

    @property
    def arm_length(self) -> float:
        return float(self.arm_parts.sum())

    @property
    def leg_length(self) -> float:
        return self.skeleton.leg_length

    @cached_property
    def palm_depth(self) -> float:
        """A cartoon's mitten is thick."""
        has_fingers = "Index1.L" in self.skeleton.slots
        return max(THIN_PALM * self.arm_length, self.landmarks["palm.L"].radius * (not has_fingers))

    @cached_property
    def depth(self) -> float:
        """From its spine to its front."""
        return float(max(self.landmarks[name].offset[0] for name in ("chest", "belly")))

    @cached_property
    def neutral(self) -> Floats:
        """As the skeleton's, but a hand that has fingers shows by them how it lies."""
        assert self.skeleton.neutral is not None
        neutral, slots, rest = self.skeleton.neutral.copy(), self.skeleton.slots, self.skeleton.rest
        for side, (_, _, hand) in zip(SIDES, self.arms, strict=True):
            names = (f"{digit}1.{side}" for digit in ("Index", "Middle", "Ring", "Little"))
            knuckles = rest[[slots.index(name) for name in names if name in slots]]
            if len(knuckles) > 1:
                up, across = unit(rest[hand] - knuckles.mean(axis=0)), knuckles[0] - knuckles[-1]
                forward = unit(across - up * dot(across, up))
                neutral[hand] = from_axes(np.column_stack([forward, np.cross(up, forward), up]))
        return neutral


@dataclass(frozen=True, eq=False)
class Joints:
    """In the world, with the steps along the first axis."""

    build: Build
    places: Floats
    turns: Floats
    """Of each joint, from the reference skeleton's pose."""
    ground: Floats
    heading: Floats

    def body(self) -> "Joints":
        """A copy, without the face and the fingers."""
        own = slice(self.build.count)
        return replace(self, places=self.places[:, own].copy(), turns=self.turns[:, own].copy())

    def during(self, steps: slice | list[int]) -> "Joints":
        arrays = self.places, self.turns, self.ground, self.heading
        return Joints(self.build, *(each[steps] for each in arrays))

    def place(self, slot: str) -> Floats:
        return self.places[:, self.build.joint(slot)]

    def turn(self, slot: str) -> Floats:
        return self.turns[:, self.build.joint(slot)]

    @property
    def shoulders(self) -> Floats:
        """By step and side."""
        return self.places[:, [arm[0] for arm in self.build.arms]]

    @property
    def palms(self) -> Floats:
        hands = [arm[-1] for arm in self.build.arms]
        to_palm = np.array([0, 0, -self.build.arm_parts[-1]])
        return self.places[:, hands] + rotate(self.turns[:, hands], to_palm)

    def landmark(self, name: str) -> tuple[Floats, Floats]:
        """Its place and its normal."""
        joint, offset, normal, _ = self.build.landmarks[name]
        turn = self.turns[:, joint]
        return self.places[:, joint] + rotate(turn, offset), rotate(turn, normal)

    def swing(self, joint: int, turn: Floats) -> None:
        """Turn a joint in the world's axes, and take along all that hangs from it."""
        carried = np.flatnonzero(self.build.skeleton.lineage[: self.places.shape[1], joint])
        moving = np.flatnonzero(turn[:, 1:].any(axis=1))
        cells, turn = np.ix_(moving, carried), turn[moving, None]
        pivot = self.places[moving, joint, None]
        self.places[cells] = pivot + rotate(turn, self.places[cells] - pivot)
        self.turns[cells] = compose(turn, self.turns[cells])
