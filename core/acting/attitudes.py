"""How each feeling holds the body and changes the walk, at its full strength."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats
from ..world.feelings import FEELINGS
from ..world.walks import Walk
from .keyframes import AHEAD, FIST, IN, OPEN, SHOULDER, Hand, Pose, Shape


class Attitude(NamedTuple):
    pose: Pose
    """Its hands are placed only while it stands still."""
    walk: Walk
    fingers: Shape | None = None
    running: Pose | None = None
    """In place of the other, hands and all."""


_CLENCHED = Hand(SHOULDER, (0.28, 0.22, -0.84), IN, FIST, elbow=22)
_WARDING = Hand("chest", (0.3, 0.2, 0.08), (0.9, -0.4, 0), OPEN, (0.2, 0, 1), elbow=5)
_THROWN_UP = Hand(SHOULDER, (0.3, 0.28, 0.55), (0.5, -0.85, 0), OPEN, elbow=40)
_SPREAD = Hand(SHOULDER, (0.42, 0.38, -0.3), (0.8, -0.5, 0.3), OPEN, elbow=5)
_REFUSING = Hand(SHOULDER, (0.52, 0, -0.15), AHEAD, OPEN, (0.2, 0, 1))

ATTITUDES = {
    "happy": Attitude(
        Pose(spine=(-5, 0, 0), head=(-5, 5, 0), shoulders=(-5, 0, 2)),
        Walk(1.1, 1.03, 1.5, lift=0.03),
    ),
    "sad": Attitude(
        Pose(spine=(12, 0, 0), head=(13, 4, 0), shoulders=(11, 0, -7)), Walk(0.7, 0.85, 0.3)
    ),
    "angry": Attitude(
        Pose(spine=(9, 0, 0), head=(-2, 0, 0), shoulders=(6, 0, 8)).with_hands(_CLENCHED),
        Walk(1.25, 1.05, 1.35, elbows=22, arms_out=6, width=0.02),
        FIST,
    ),
    "afraid": Attitude(
        Pose((-0.06, 0, -0.05), spine=(3, 0, 0), head=(3, 0, 0), shoulders=(10, 0, 12)).with_hands(
            _WARDING
        ),
        Walk(1.15, 0.8, 0.4, crouch=0.03, elbows=65),
        running=Pose(head=(-6, 0, 0), shoulders=(4, 0, 10)).with_hands(_THROWN_UP),
    ),
    "surprised": Attitude(
        Pose(spine=(-9, 0, 0), head=(3, 0, 0), shoulders=(-4, 0, 8)).with_hands(_SPREAD),
        Walk(0.85, swing=0.5),
        OPEN,
    ),
    "disgusted": Attitude(
        Pose(spine=(-8, 0, 9), head=(5, -6, 10), shoulders=(0, 0, 7), right=_REFUSING),
        Walk(swing=0.6, elbows=20),
    ),
    "tired": Attitude(
        Pose((0, 0, -0.015), spine=(15, 4, 0), head=(-1, 13, 0), shoulders=(14, 0, -11)),
        Walk(0.65, 0.85, 0.35),
    ),
}
_WALKS = np.array([ATTITUDES[name].walk for name in FEELINGS]) - np.array(Walk())


def felt_walk(walk: Floats, felt: Floats) -> Floats:
    """The fields of a Walk along the last axis, as the strengths of FEELINGS change them."""
    return np.asarray(walk + felt @ _WALKS * np.where(np.array(Walk()), walk, 1))


def walking_pace(felt: Floats) -> float:
    return float(Walk(*felt_walk(np.array(Walk()), felt)).pace)
