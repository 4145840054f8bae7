"""How the bones of a face move to show ARKit's shapes."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ...world.arrays import UP, Floats
from ..gaze import EYE_RANGE
from ..rotations import FORWARD, LEFT
from .weights import Weights

JAW_RANGE = np.radians(18)


class Feature(StrEnum):
    UPPER_LID = "upper lid"
    LOWER_LID = "lower lid"
    INNER_BROW = "inner brow"
    OUTER_BROW = "outer brow"
    CHEEK = "cheek"
    NOSTRIL = "nostril"
    CORNER = "corner"
    UPPER_LIP = "upper lip"
    LOWER_LIP = "lower lip"


class Move(NamedTuple):
    """In distances between the eyes, and for a lid in the gap between the lids."""

    up: float = 0.0
    out: float = 0.0
    forward: float = 0.0


LIDS = (Feature.UPPER_LID, Feature.LOWER_LID)
_MOVES = {
    Feature.UPPER_LID: {"eyeBlink": Move(-0.82, forward=0.1), "eyeWide": Move(0.2)},
    Feature.LOWER_LID: {"eyeBlink": Move(0.18), "eyeSquint": Move(0.2), "eyeWide": Move(-0.06)},
    Feature.INNER_BROW: {
        "browInnerUp": Move(0.14),
        "browDown": Move(-0.11, -0.06, 0.02),
        "noseSneer": Move(-0.03),
    },
    Feature.OUTER_BROW: {
        "browOuterUp": Move(0.15),
        "browInnerUp": Move(-0.04),
        "browDown": Move(0.01, -0.02),
    },
    Feature.CHEEK: {"cheekSquint": Move(0.07, 0.01, 0.02), "noseSneer": Move(0.04)},
    Feature.NOSTRIL: {"noseSneer": Move(0.08), "mouthSmile": Move(0.07, 0.04)},
    Feature.CORNER: {
        "mouthSmile": Move(0.19, 0.11, -0.06),
        "mouthFrown": Move(-0.12, 0.01),
        "mouthStretch": Move(-0.04, 0.1, -0.03),
        "mouthPucker": Move(0, -0.14, 0.08),
        "mouthFunnel": Move(0, -0.08, 0.04),
    },
    Feature.UPPER_LIP: {
        "mouthUpperUp": Move(0.08),
        "mouthPucker": Move(0, -0.04, 0.07),
        "mouthFunnel": Move(0.03, -0.02, 0.05),
        "mouthPress": Move(-0.015),
    },
    Feature.LOWER_LIP: {
        "mouthLowerDown": Move(-0.07),
        "mouthPucker": Move(0, -0.04, 0.07),
        "mouthFunnel": Move(-0.03, -0.02, 0.05),
        "mouthRollLower": Move(0.03, 0, -0.06),
        "mouthShrugLower": Move(0.02, 0, 0.03),
        "mouthPress": Move(0.02),
    },
}
_OUTWARD = {"Left": LEFT, "Right": -LEFT}


def shift_of(feature: Feature, side: str, weights: Weights, steps: int) -> Floats:
    """By step, in the head's axes. One with no side is in the middle, and takes half of each."""
    shift, sides = np.zeros((steps, 3)), [side] if side else list(_OUTWARD)
    for shape, move in _MOVES[feature].items():
        for each in sides:
            if (values := weights.get(shape + each, weights.get(shape))) is not None:
                way = move.up * UP + move.out * _OUTWARD[each] + move.forward * FORWARD
                shift += np.outer(values, way / len(sides))
    return shift


def jaw_turn(weights: Weights, steps: int) -> Floats:
    """By step, a rotation vector in the head's axes."""
    return np.outer(weights.get("jawOpen", np.zeros(steps)), LEFT * JAW_RANGE)


def eye_turn(side: str, weights: Weights, steps: int) -> Floats:
    """The same for an eye."""
    outward, inward, up, down = (
        weights.get(f"eyeLook{way}{side}", np.zeros(steps)) for way in ("Out", "In", "Up", "Down")
    )
    about_outward = np.cross(FORWARD, _OUTWARD[side])
    return EYE_RANGE * (np.outer(outward - inward, about_outward) + np.outer(down - up, LEFT))
