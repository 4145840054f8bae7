"""How each feeling looks, in the action units (AU) of FACS."""

from ...world.arrays import Floats
from ...world.feelings import FEELINGS
from .weights import Expression, Weights, shown, summed

BOLDNESS = 0.4  # how far a feeling of middling strength is lifted towards its full look
OF_FEELINGS: dict[str, Expression] = {
    # AU 6, 12 and 25
    "happy": {
        "mouthSmile": 1.0,
        "cheekSquint": 0.7,
        "browOuterUp": 0.2,
        "mouthUpperUp": 0.2,
        "mouthLowerDown": 0.3,
        "jawOpen": 0.12,
    },
    # AU 1, 4, 15 and 17
    "sad": {
        "browInnerUp": 1.0,
        "browDown": 0.25,
        "mouthFrown": 1.0,
        "mouthShrugLower": 0.5,
        "eyeBlink": 0.2,
    },
    # AU 4, 5, 7, 16 and 25
    "angry": {
        "browDown": 1.0,
        "eyeWide": 0.45,
        "eyeSquint": 0.5,
        "noseSneer": 0.25,
        "mouthFrown": 0.4,
        "mouthUpperUp": 0.3,
        "mouthLowerDown": 0.6,
        "mouthStretch": 0.25,
    },
    # AU 1, 2, 4, 5, 20 and 26
    "afraid": {
        "browInnerUp": 1.0,
        "browOuterUp": 0.2,
        "browDown": 0.15,
        "eyeWide": 1.0,
        "mouthStretch": 1.0,
        "mouthFrown": 0.3,
        "mouthLowerDown": 0.5,
        "jawOpen": 0.25,
    },
    # AU 1, 2, 5 and 26
    "surprised": {
        "browInnerUp": 0.8,
        "browOuterUp": 1.0,
        "eyeWide": 1.0,
        "jawOpen": 0.6,
        "mouthFunnel": 0.4,
    },
    # AU 9, 10 and 15, more on one side
    "disgusted": {
        "noseSneer": 1.0,
        "mouthUpperUpLeft": 1.0,
        "mouthUpperUpRight": 0.35,
        "mouthFrown": 0.7,
        "mouthShrugLower": 0.4,
        "browDown": 0.4,
        "eyeSquint": 0.6,
        "cheekSquintLeft": 0.5,
    },
    # AU 41 and 26
    "tired": {
        "eyeBlink": 0.58,
        "eyeSquint": 0.25,
        "browInnerUp": 0.25,
        "mouthFrown": 0.2,
        "jawOpen": 0.12,
    },
}


def felt_weights(felt: Floats) -> Weights:
    """From the strength of each of FEELINGS at each step."""
    bold = felt * (1 + 2 * BOLDNESS * (1 - felt))
    return summed(*(shown(OF_FEELINGS[name], bold[:, k]) for k, name in enumerate(FEELINGS)))
