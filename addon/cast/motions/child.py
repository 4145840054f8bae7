"""A child moves as an adult does, with quicker steps, and has to hop up onto a chair."""

from dataclasses import replace

from ..bodies.child import PROPORTIONS
from ..clip import Pose
from . import person
from .person_gaits import RUN, WALK

# Lengths are the adult plan's, and shrink with the body.
ON_THE_CHAIR: Pose = {
    "move Hips": (0, 0.52, -0.125),
    "move Foot": (0, 0.1, 0.29),
    "Foot": (12, 0, 0),
}
SEATED = person.SEATED | ON_THE_CHAIR
HOPPING_UP: Pose = person.ON_THE_EDGE | {
    "move Hips": (0, 0.42, -0.07),
    "move Foot": (0, 0.08, 0.2),
    "Foot": (30, 0, 0),
    "UpperArm": (8, -8, 0),
    "Forearm": (-25, 0, 0),
}
CROUCHED: Pose = person.OVER_THE_FEET | {"move Hips": (0, 0.2, -0.12), "UpperArm": (20, -8, 0)}

CLIPS = PROPORTIONS.clips(
    (
        person.IDLE,
        replace(WALK, seconds=11 / 12),
        replace(RUN, seconds=7 / 12),
        *person.STANDING_CLIPS,
        *person.sitting_clips(SEATED, HOPPING_UP, CROUCHED),
    )
)
