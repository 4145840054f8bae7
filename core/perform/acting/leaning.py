"""How two who are not both on their feet bend to meet, by damped least squares (Wampler 1986)."""

from typing import NamedTuple

import numpy as np

from ...world.arrays import UP, Floats
from ..rotations import level_axes
from .joints import Joints
from .trunk import Trunk, bent

ROUNDS, NUDGE = 10, 0.01
PER_METRE, PER_RADIAN, STIFFNESS = 60.0, 1.0, 0.5
"""What a gap, a want of facing, and a freedom at its limit each count for."""
LONGEST_STRIDE = 0.4  # of a freedom's limit, in one round
KNEES_APART = 50.0  # degrees for a leg of crouch


class Freedom(NamedTuple):
    """A column of one of a Trunk's fields, in a Pose's units."""

    field: str
    column: int
    least: float
    most: float


OF_THE_BACK = (
    *(Freedom("spine", 0, -10, 40), Freedom("spine", 1, -25, 25), Freedom("spine", 2, -50, 50)),
    *(Freedom("head", 0, -40, 35), Freedom("head", 2, -45, 45)),
)
SEATED = (*OF_THE_BACK, Freedom("hips", 0, 0, 35), Freedom("hips", 1, -18, 18))
AFOOT = (
    *(*OF_THE_BACK, Freedom("hips", 0, 0, 65)),
    *(Freedom("shift", 0, -0.25, 0.25), Freedom("shift", 2, -0.64, 0)),
)


class Leaner(NamedTuple):
    base: Joints
    trunk: Trunk
    landmark: str
    freedoms: tuple[Freedom, ...]

    def lean(self, trunk: Trunk, steps: slice, amounts: Floats, heading: float) -> None:
        """`amounts` are by step and freedom."""
        axes = level_axes(np.array(heading)) * self.base.build.leg_length
        for (field, column, *_), amount in zip(self.freedoms, amounts.T, strict=True):
            if field == "shift":
                trunk.shift[steps] += np.outer(amount, axes[:, column])
                trunk.knees[steps] -= KNEES_APART * amount * UP[column]
            else:
                getattr(trunk, field)[steps, column] += amount

    def tried(self, step: int, amounts: Floats) -> tuple[Floats, Floats]:
        """Its landmark's place and normal, for each row of amounts."""
        copies = [step] * len(amounts)
        trunk = self.trunk.during(copies)
        self.lean(trunk, slice(None), amounts, self.base.heading[step])
        return bent(self.base.during(copies), trunk).landmark(self.landmark)


def leans_to_meet(one: Leaner, other: Leaner, step: int, slack: float) -> list[Floats]:
    """Each one's amounts. The landmarks may differ in height by the slack."""
    limits = np.array([each[2:] for each in (*one.freedoms, *other.freedoms)])
    scale = np.abs(limits).max(axis=1)
    least, most = limits.T / scale
    shares, nudges = np.zeros(len(scale)), np.eye(len(scale) + 1, len(scale), -1) * NUDGE
    for _ in range(ROUNDS):
        mine, theirs = np.split((shares + nudges) * scale, [len(one.freedoms)], axis=1)
        (here, ahead), (there, back) = one.tried(step, mine), other.tried(step, theirs)
        gap = here - there
        gap[:, 2] -= np.clip(gap[:, 2], -slack, slack)
        errors = np.hstack(
            [PER_METRE * gap, PER_RADIAN * (ahead + back), STIFFNESS * (shares + nudges)]
        )
        slopes = (errors[1:] - errors[0]) / NUDGE
        downhill = -slopes @ errors[0]
        is_free = np.where(downhill > 0, shares < most, shares > least)
        change = np.linalg.lstsq(slopes[is_free].T, -errors[0], rcond=None)[0]
        shares[is_free] += change / max(np.abs(change).max(initial=0) / LONGEST_STRIDE, 1)
        shares = np.clip(shares, least, most)
    return np.split(shares * scale, [len(one.freedoms)])
