"""Lays clips end to end, each also mirrored, with the features that a search compares."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...world.arrays import UP, Floats, direction_of, length
from ...world.clips import MotionDatabase
from ...world.clock import STEPS_PER_SECOND
from ..library.reference import ReferenceMotion
from ..rotations import about, rotate, shortest
from ..skeleton.slots import BODY

LOOK_AT = np.array([-6, 6, 14, 24])  # steps from now
# Weights, for lengths in legs.
PATH = np.array([1.2, 1.6, 1.0, 0.55])
FACING = np.array([0.4, 0.8, 0.7, 0.5])
FOOT_PLACE, FOOT_HEIGHT, FOOT_VELOCITY = 1.0, 2.0, 0.17
PATH_FEATURES = 4 * len(LOOK_AT)
SHORTEST_CLIP = 12  # steps
_OTHER_SIDE = [BODY.index(s[:-1] + {"L": "R", "R": "L"}.get(s[-1], s[-1])) for s in BODY]


def build_database(motions: Sequence[ReferenceMotion]) -> MotionDatabase | None:
    """The motions must have a frame to a step."""
    long = [motion for motion in motions if len(motion.hips) > SHORTEST_CLIP]
    bodies = [replace(motion, slots=BODY, turns=motion.turns[:, : len(BODY)]) for motion in long]
    parts = [vars(_indexed(each)) for motion in bodies for each in (motion, _mirrored(motion))]
    if not parts:
        return None
    return MotionDatabase(*(np.concatenate([part[name] for part in parts]) for name in parts[0]))


def path_features(position: Floats, heading: Floats) -> Floats:
    """For each step: where the path is, and which way it faces, at LOOK_AT. It goes straight on."""
    steps = np.arange(len(heading))[:, None] + LOOK_AT
    known = np.clip(steps, 0, len(heading) - 1)
    there = position[known] + (steps - known)[..., None] * np.gradient(position, axis=0)[known]
    ahead = rotate(about(UP, -heading)[:, None], there - position[:, None])[..., :2]
    facing = direction_of(heading[known] - heading[:, None])
    features = np.dstack([ahead * PATH[:, None], facing * FACING[:, None]])
    return features.reshape(len(heading), -1).astype(np.float32)


def _indexed(motion: ReferenceMotion) -> MotionDatabase:
    position, heading = motion.path()
    own, frames = motion.seen_from(position, heading), len(heading)
    velocity = np.gradient(motion.feet, axis=0) * STEPS_PER_SECOND
    own_velocity = rotate(about(UP, -heading)[:, None], velocity)[..., :2]
    feet = np.dstack(
        [own.feet * (FOOT_PLACE, FOOT_PLACE, FOOT_HEIGHT), FOOT_VELOCITY * own_velocity]
    )
    features = np.hstack([path_features(position, heading), feet.reshape(frames, -1)])
    return MotionDatabase(
        turns=shortest(own.turns).astype(np.float32),
        hips=own.hips,
        feet=own.feet,
        foot_speed=length(own_velocity),
        planted=motion.planted,
        speed=length(np.gradient(position, axis=0)) * STEPS_PER_SECOND,
        remaining=np.arange(frames)[::-1],
        features=features.astype(np.float32),
    )


def _mirrored(motion: ReferenceMotion) -> ReferenceMotion:
    return replace(
        motion,
        turns=motion.turns[:, _OTHER_SIDE] * (1, -1, 1, -1),
        hips=motion.hips * (1, -1, 1),
        feet=motion.feet[:, ::-1] * (1, -1, 1),
        planted=motion.planted[:, ::-1],
    )
