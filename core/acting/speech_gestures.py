"""Co-speech gestures (McNeill 1992): a preparation, a stroke on a stress, a hold, a retraction."""

from typing import NamedTuple

from .gestures import ON_THE_HEART, PALM_UP
from .keyframes import (
    ABOVE,
    AHEAD,
    BACK,
    BELOW,
    FIST,
    IN,
    INDEX,
    LOOSE,
    OPEN,
    REST,
    SHOULDER,
    Hand,
    Keyframes,
    Pose,
    Shape,
    Triple,
)

STROKE = 0.6  # seconds from the start, at which it lands
STATEMENT, QUESTION, EXCLAMATION = "statement", "question", "exclamation"
DENIAL, DISMISSAL, OF_SELF, OF_LISTENER = "denial", "dismissal", "self", "listener"


class SpeechGesture(NamedTuple):
    keys: Keyframes
    suits: set[str]
    """Kinds of line, and feelings."""


def _stroke(pose: Pose, wind_up: Triple = (-0.08, 0, 0.14)) -> Keyframes:
    def drawn_back(hand: Hand | None) -> Hand | None:
        if hand is None:
            return None
        ahead, out, up = (own + more for own, more in zip(hand.offset, wind_up, strict=True))
        return hand._replace(offset=(ahead, out, up))

    ready = Pose(left=drawn_back(pose.left), right=drawn_back(pose.right))
    return Keyframes({0: REST, 0.42: ready, STROKE: pose, 1.05: pose, 1.75: REST})


def _one(offset: Triple, palm: Triple, shape: Shape = OPEN, lean: float = 2) -> Pose:
    return Pose(spine=(lean, 0, 4), head=(0, 0, -4), right=Hand(SHOULDER, offset, palm, shape))


def _both(pose: Pose) -> Pose:
    return pose._replace(spine=(pose.spine[0], 0, 0), head=REST.head, left=pose.right)


_OFFER = _one((0.58, 0.16, -0.5), (0, -0.5, 0.85))
_CHOP = _one((0.58, -0.04, -0.42), IN, lean=5)
_FIST = _one((0.48, -0.02, -0.25), IN, FIST, lean=7)
_STOP = Pose(spine=(-4, 0, 0), right=Hand(SHOULDER, (0.6, 0.08, -0.1), AHEAD, OPEN, ABOVE))
_LIMP = _one((0.36, 0.26, -0.74), (0.4, -0.5, 0.75), LOOSE, lean=0)
_ASKING = Pose(
    head=(0, 7, 0), shoulders=(0, 0, 8), right=PALM_UP._replace(offset=(0.5, 0.28, -0.46))
)
_WRINGING = Hand("belly", (0.26, 0.01, 0.14), IN, LOOSE, elbow=25)
_OUTWARDS, _FORWARDS = (0.03, -0.35, 0.05), (-0.25, 0, 0.08)

GESTURES = (
    SpeechGesture(_stroke(_OFFER), {STATEMENT, QUESTION, OF_LISTENER, "happy"}),
    SpeechGesture(_stroke(_both(_OFFER), _OUTWARDS), {STATEMENT, "happy", "surprised"}),
    SpeechGesture(_stroke(_CHOP), {STATEMENT, EXCLAMATION, "angry"}),
    SpeechGesture(
        _stroke(_both(_CHOP._replace(right=_one((0.55, 0.02, -0.48), IN).right))),
        {STATEMENT, EXCLAMATION},
    ),
    SpeechGesture(_stroke(_one((0.45, 0.02, -0.08), (0.3, -0.9, 0), INDEX)), {STATEMENT}),
    SpeechGesture(_stroke(_ASKING, _OUTWARDS), {QUESTION}),
    SpeechGesture(_stroke(_both(_ASKING), _OUTWARDS), {QUESTION, "surprised"}),
    SpeechGesture(
        _stroke(_both(_one((0.45, 0.55, -0.2), (0.5, -0.3, 0.8), lean=-4)), _OUTWARDS),
        {EXCLAMATION, "happy", "surprised"},
    ),
    SpeechGesture(
        _stroke(_one((0.9, -0.1, 0.05), (0, -0.6, -0.8), INDEX, lean=8), _FORWARDS), {"angry"}
    ),
    SpeechGesture(_stroke(_FIST, (-0.08, 0, 0.3)), {"angry"}),
    SpeechGesture(_stroke(_one((0.45, 0.86, 0.12), BELOW, INDEX), (0.05, -0.7, 0)), {DISMISSAL}),
    SpeechGesture(_stroke(_one((0.5, 0.42, -0.42), BELOW), _OUTWARDS), {DENIAL, "disgusted"}),
    SpeechGesture(_stroke(_STOP, _FORWARDS), {DENIAL, "afraid", "disgusted"}),
    SpeechGesture(_stroke(_both(_STOP), _FORWARDS), {"afraid"}),
    SpeechGesture(
        _stroke(Pose(right=ON_THE_HEART._replace(palm=BACK)), (0.15, 0, -0.05)), {OF_SELF, "sad"}
    ),
    SpeechGesture(_stroke(REST.with_hands(_WRINGING), (0, 0.08, 0)), {"sad", "afraid"}),
    SpeechGesture(_stroke(_LIMP, (0, -0.1, 0.06)), {"sad", "tired"}),
    SpeechGesture(_stroke(_both(_LIMP), (0, -0.1, 0.06)), {"tired"}),
)
