"""The doors that characters swing are props and no part of the set, yet they hide things."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, ramp
from ...world.interactions import Manner, Use
from ...world.stage import Stage, Target


class Leaf(NamedTuple):
    door: Target
    matrix: Floats
    """From where it is when shut to where it is now."""


def door_leaves(stage: Stage, uses: Sequence[Use], step: int) -> list[Leaf]:
    leaves = []
    for index, target in enumerate(stage.targets if stage.semantics.things else ()):
        thing = stage.semantics.named.get(target.name) if target.is_prop else None
        if thing and thing.hinge is not None:
            swings = [use for use in uses if use.prop == index and use.manner == Manner.SWING]
            leaves.append(Leaf(target, _turn_about(thing.hinge, _angle(swings, step))))
    return leaves


def _angle(swings: list[Use], step: int) -> float:
    angle = 0.0
    for swing in swings:
        angle += (swing.amount - angle) * float(ramp(np.array(step), swing.start, swing.end))
    return angle


def _turn_about(hinge: Floats, angle: float) -> Floats:
    matrix = np.eye(4)
    matrix[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    matrix[:3, 3] = hinge - matrix[:3, :3] @ hinge
    return matrix
