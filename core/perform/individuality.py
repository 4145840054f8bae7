"""What makes a humanoid's walk and idle its own: its identity, its manner and a slow drift."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..world.arrays import UP, Floats, Ints, smoothstep
from ..world.chance import draw
from ..world.clips import Skeleton
from ..world.clock import STEP
from ..world.smoothing import smoothed
from ..world.walks import WALKS, Walk
from .rotations import FORWARD, LEFT
from .skeleton.slots import SIDES, nearest

LEAST = Walk(1, 0.88, 0.45, lean=-3.5, nod=-4, elbows=-6, width=-0.015)
MOST = Walk(1, 1.04, 1.25, lean=5.5, nod=6, elbows=26, arms_out=8, width=0.035)
"""The range of plain walks."""
LOPSIDED = (0.04, 0.2)  # how much more one arm swings, and how much less the other
TOES_OUT = np.radians([0, 9])
CHANGES_IN = 5  # steps, from one manner to another
STEADY_ARM = 12  # steps over which an arm's swing evens out
AT_REST = 0.33  # of the bend in the elbows and of a stagger, that stays when it stands
HEAD_RIGHTS, ARMS_HANG = 0.25, 0.75  # of a lean, that the head and the arms take back
ELBOW_FOLLOWS = 0.5  # of an added swing
LIMP_SHARPNESS = 4
OUTWARD = np.array([1.0, -1.0])
# Lengths are legs, and angles degrees.
RESTLESS_HIPS, HIP_ROLL, RESTLESS_HEAD = 0.022, 110, (2.5, 7)  # the roll is for each leg of shift
LIMP_DIP, LIMP_ROLL = 0.035, 7
STAGGER, STAGGER_ROLL, STAGGER_FEET = 0.1, 9, 0.13
RESTLESS_SECONDS, STAGGER_SECONDS = 3.1, 0.9


@dataclass(frozen=True)
class Individual:
    seed: int
    identity: int
    amount: float = 1.0
    """0 plays the clips as they are."""

    @cached_property
    def phase(self) -> float:
        """From 0 to 1, which puts copies out of step."""
        return float(self.chances("phase", 1)[0])

    def chances(self, purpose: str, count: int) -> Floats:
        return np.asarray(draw(self.seed, np.array([self.identity]), purpose, count)[0])

    def drift(self, purpose: str, steps: int, seconds: float) -> Floats:
        """Value noise from -1 to 1, which a longer shot only adds to."""
        whole, part = np.divmod(np.arange(steps) * STEP / seconds + self.chances(purpose, 1), 1)
        knots = 2 * self.chances(purpose, int(whole[-1]) + 2) - 1
        before, after = knots[whole.astype(int)], knots[whole.astype(int) + 1]
        return before + (after - before) * smoothstep(part)

    def manner(self, walks: Ints) -> Walk:
        """With an array by step in each field. `walks` are places in WALKS."""
        plain, least = np.array(Walk()), np.array(LEAST)
        own = least + (np.array(MOST) - least) * self.chances("gait", len(plain))
        asked = np.array(list(WALKS.values()))[walks]
        if np.ptp(walks):
            asked = smoothed(asked, CHANGES_IN)
        return Walk(*(asked + (own - plain) * np.where(plain, asked, 1) * self.amount).T)

    def stance(self, manner: Walk) -> tuple[Floats, float]:
        """By step and leg, how far to the left each foot is set; and how far its toes turn out."""
        steps, aside = np.size(manner.width), np.outer(manner.width, OUTWARD)
        if np.any(manner.stagger):
            wander = self.drift("stagger", steps, STAGGER_SECONDS) * manner.stagger
            aside += STAGGER_FEET * wander[:, None]
        return aside, float(np.interp(self.chances("toes", 1)[0], (0, 1), TOES_OUT)) * self.amount


def carriage(
    who: Individual, manner: Walk, skeleton: Skeleton, joints: Floats, gait: tuple[Floats, ...]
) -> tuple[Floats, Floats]:
    """The hips' shift in legs, and each joint's own turn as a rotation vector in degrees.

    `gait` is the share of walking, the phase, and how free the head is, at each step.
    """
    walking, phase, unwatchful = gait
    steps, turns = len(phase), np.zeros_like(joints)

    def turn(slot: str, axis: Floats, degrees: Floats | float) -> None:
        turns[:, skeleton.slots.index(nearest(slot, skeleton.slots))] += np.outer(degrees, axis)

    def drift(purpose: str, seconds: float = RESTLESS_SECONDS) -> Floats:
        return who.drift(purpose, steps, seconds)

    lively = AT_REST + (1 - AT_REST) * walking
    resting = (1 - walking) * who.amount
    aside = RESTLESS_HIPS * resting * drift("weight")
    turn("Hips", FORWARD, HIP_ROLL * aside)
    roll, dip = -HIP_ROLL * aside, np.zeros(steps)
    if np.any(manner.limp):
        on_the_bad_leg = manner.limp * walking * np.cos(np.pi * phase) ** LIMP_SHARPNESS
        roll, dip = roll - LIMP_ROLL * on_the_bad_leg, LIMP_DIP * on_the_bad_leg
    if np.any(manner.stagger):
        reeling = manner.stagger * lively
        aside = aside + STAGGER * reeling * drift("stagger", STAGGER_SECONDS)
        roll = roll + STAGGER_ROLL * reeling * drift("reel", STAGGER_SECONDS)
    turn("Spine", FORWARD, roll)
    turn("Spine", LEFT, manner.lean)
    nod, glance = (resting * unwatchful * most for most in RESTLESS_HEAD)
    turn("Head", LEFT, manner.nod - HEAD_RIGHTS * manner.lean + nod * drift("nod"))
    turn("Head", UP, glance * drift("glance"))
    size, side = who.chances("arms", 2)
    lopsided = np.interp(size, (0, 1), LOPSIDED) * np.sign(side - 0.5) * who.amount
    for name, outward in zip(SIDES, OUTWARD, strict=True):
        shoulder, elbow = (
            skeleton.slots.index(f"{each}.{name}") for each in ("UpperArm", "Forearm")
        )
        ahead, _, up = (joints[:, elbow] - joints[:, shoulder]).T
        swing = np.degrees(np.arctan2(ahead, np.abs(up)))
        gain = manner.swing * (1 + outward * lopsided) - 1
        swung = gain * (swing - smoothed(swing, STEADY_ARM)) * walking
        # An arm hangs, however the trunk leans.
        turn(f"UpperArm.{name}", -LEFT, swung + ARMS_HANG * manner.lean)
        turn(f"UpperArm.{name}", FORWARD, outward * manner.arms_out)
        turn(f"Forearm.{name}", -LEFT, manner.elbows * lively + ELBOW_FOLLOWS * swung)
    return np.outer(aside, LEFT) - np.outer(manner.crouch + dip, UP), turns
