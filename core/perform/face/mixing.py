"""Mixes feelings, actions, speech, gaze and blinks into one face."""

import math
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats
from ...world.clock import STEPS_PER_SECOND
from ...world.curves import DECIMALS
from ...world.feelings import CALM, strengths
from ...world.stage import Stage
from ...world.take import Take
from ..acting.score import acts_played, faces_of
from ..gaze import EYE_RANGE
from ..individuality import Individual
from .blinks import blinking
from .expressions import felt_weights
from .lip_sync import speaking
from .weights import Weights, scaled, shown, summed

PARTING = ("jawOpen", "mouthLowerDown", "mouthUpperUp", "mouthFunnel", "mouthStretch", "noseSneer")
"""The shapes that part the lips."""
EASED_MOUTH, EASED_PARTING = 0.35, 0.55  # of an expression, that gives way to speech
PRESSED = {"mouthPress": 0.5}
SLIGHTEST = 0.01  # of a shape: any less is none
_LOOKS = (
    {"eyeLookOutLeft": 1, "eyeLookInRight": 1},
    {"eyeLookInLeft": 1, "eyeLookOutRight": 1},
    {"eyeLookUp": 1},
    {"eyeLookDown": 1},
)


class Face(NamedTuple):
    """Arrays by step."""

    weights: Weights
    """Of the shapes that move. An `eyeLook` shape turns an eye by EYE_RANGE."""
    closure: Floats
    """1 where the lips must meet."""
    is_acting: bool
    """Whether it does more than blink and look about."""


def face_of(stage: Stage, take: Take, row: int, eyes: Floats | None) -> Face:
    """`eyes` is how far they are turned in the head at each step: to the left, and up."""
    steps, mood = take.clock.steps, stage.characters[row].mood
    hold = _steps_to_be_seen(take.clock.fps)
    closure: Floats = np.zeros(steps)
    weights = faces_of(acts_played(stage, take, row), steps)
    if mood.feeling != CALM or any(each.character == row for each in take.feelings):
        felt = strengths(take.feelings, row, mood, np.arange(steps))
        unacted = 1 - np.max([np.zeros(steps), *weights.values()], axis=0)
        weights = summed(felt_weights(felt * unacted[:, None]), weights)
    if speeches := [each for each in take.speeches if each.speaker == row]:
        said, closure, amount = speaking(speeches, stage.semantics, steps, hold)
        weights = scaled(weights, ("mouth",), 1 - EASED_MOUTH * amount)
        weights = scaled(weights, PARTING, 1 - EASED_PARTING * amount)
        weights = summed(weights, said, shown(PRESSED, closure))
        weights = scaled(weights, PARTING, 1 - closure)
    is_acting = bool(weights)

    eyes = np.zeros((steps, 2)) if eyes is None else eyes
    blink = blinking(Individual(stage.seed, take.identities[row]), eyes, hold)
    weights = summed(scaled(weights, ("eyeBlink",), 1 - blink), shown({"eyeBlink": 1}, blink))
    if "eyeBlinkLeft" in weights:
        weights = scaled(weights, ("eyeWide", "eyeSquint"), 1 - weights["eyeBlinkLeft"])
    left, up = eyes.T / EYE_RANGE
    for look, turned in zip(_LOOKS, (left, -left, up, -up), strict=True):
        weights |= shown(look, np.clip(turned, 0, 1))
    seen = {shape: values * (values > SLIGHTEST) for shape, values in weights.items()}
    moving = {shape: values.round(DECIMALS) for shape, values in seen.items() if values.any()}
    return Face(moving, closure, is_acting)


def _steps_to_be_seen(fps: float) -> int:
    """How many in a row are sure to take in a whole frame."""
    return 1 if fps % STEPS_PER_SECOND == 0 else math.ceil(STEPS_PER_SECOND / fps) + 1
