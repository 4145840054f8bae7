"""Manners of walking, each as its differences from a plain walk."""

from typing import NamedTuple


class Walk(NamedTuple):
    """Angles are degrees, and lengths are shares of the leg's length."""

    pace: float = 1.0  # times the usual speed
    stride: float = 1.0  # times the usual one, at any speed
    swing: float = 1.0  # of the arms, likewise
    lean: float = 0.0
    nod: float = 0.0
    crouch: float = 0.0
    elbows: float = 0.0
    arms_out: float = 0.0
    width: float = 0.0  # added on either side of the stance
    lift: float = 0.0  # added to the swing of a foot
    limp: float = 0.0  # from 0 to 1, on the left leg
    stagger: float = 0.0  # from 0 to 1


PLAIN = 0
WALKS = {
    "plain": Walk(),
    "tired": Walk(0.65, 0.85, 0.35, lean=9, nod=17, elbows=-6, width=0.015),
    "brisk": Walk(1.25, 0.9, 1.3, lean=2, nod=-3, elbows=24),
    "sneaking": Walk(0.55, 1, 0.3, 22, -16, crouch=0.13, elbows=70, arms_out=12, lift=0.09),
    "limping": Walk(0.6, 0.8, 0.6, lean=6, nod=5, elbows=10, limp=1),
    "old": Walk(0.55, 0.6, 0.3, 19, -9, crouch=0.02, elbows=26, arms_out=3, width=0.03),
    "drunk": Walk(0.65, 0.8, 0.6, 3, 8, crouch=0.005, arms_out=12, width=0.05, stagger=1),
}
"""Files and takes store their places here, so add to the end."""


def walk_number(name: str) -> int:
    return list(WALKS).index(name)
