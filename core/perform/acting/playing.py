"""Keyframes and held poses, sampled at the steps for which they play."""

from dataclasses import dataclass, field

import numpy as np

from ...acting.keyframes import REST, Hand, Keyframes, Pose, Shape
from ...world.arrays import Floats
from ...world.clock import STEP
from ...world.interactions import Act
from ...world.splines import through
from ..skeleton.face import both_sides

HANDS = ("left", "right")
NUMBERS = tuple(name for name in Pose._fields if name not in (*HANDS, "face"))
_MIRRORED = {"shift": (1, -1, 1), "carried": (1, 1, 1)}
_MIRRORED |= dict.fromkeys(("hips", "spine", "head"), (1, -1, -1))


@dataclass(eq=False)
class Playing:
    """Its arrays are by step, from the first of `steps`."""

    act: Act
    steps: slice
    numbers: dict[str, Floats]
    """A Pose's fields, and the sways of its hands."""
    hands: list[dict[Hand, Floats]]
    """By side: how much each effector counts. What they leave of 1 is the clips'."""
    face: dict[str, Floats] = field(default_factory=dict)
    fingers: dict[Shape, Floats] = field(default_factory=dict)
    """For hands that it does not place."""

    @classmethod
    def of(cls, act: Act, keys: Keyframes, shot: int) -> "Playing":
        """`shot` is how many steps there are in all."""
        steps = slice(max(act.start, 0), min(act.end + 1, shot))
        within = slice(steps.start - act.start, steps.stop - act.start)
        times, swaying = (each[within] for each in keys.times(act.end - act.start))
        poses = list(keys.poses.values())

        def curve(values: object) -> Floats:
            return through(list(keys.poses), values, times)

        numbers: dict[str, Floats] = {
            name: np.zeros((len(times), np.size(getattr(REST, name)))) for name in NUMBERS
        }
        for name in NUMBERS:
            if np.any(values := [getattr(pose, name) for pose in poses]):
                numbers[name] = curve(values)
        numbers |= {side: np.zeros((len(times), 3)) for side in HANDS}
        seconds = (np.arange(len(times)) + within.start - keys.entry_steps) * STEP
        for name, amount, hertz, lag in keys.sways:
            numbers[name] += np.outer(np.sin(2 * np.pi * (hertz * seconds - lag)) * swaying, amount)
        hands = []
        for side in HANDS:
            own = [getattr(pose, side) for pose in poses]
            effectors = filter(None, dict.fromkeys(own))
            hands.append({hand: curve([each == hand for each in own])[:, 0] for hand in effectors})
        shapes = dict.fromkeys(name for pose in poses for name in pose.face)
        face = {name: curve([pose.face.get(name, 0) for pose in poses])[:, 0] for name in shapes}
        return cls(act, steps, numbers, hands, face)

    @classmethod
    def holding(cls, act: Act, pose: Pose, weight: Floats, placed: Floats) -> "Playing":
        """`placed` is the weight of its hands."""
        numbers = {name: np.outer(weight, getattr(pose, name)) for name in NUMBERS}
        numbers |= {side: np.zeros((len(weight), 3)) for side in HANDS}
        hands = [{hand: placed} if hand else {} for hand in (pose.left, pose.right)]
        return cls(act, slice(act.start, act.start + len(weight)), numbers, hands)

    def confine(self, room: float) -> None:
        """To a share of how far it goes back, or stretches its legs out."""
        for name in ("shift", "left_foot", "right_foot"):
            self.numbers[name][:, 0] *= room
        for name in ("hips", "spine", "head") if not self.numbers["onto"].any() else ():
            pitch = self.numbers[name][:, 0]
            pitch[pitch < 0] *= room

    def mirror(self) -> None:
        swapped = {_other_side(name): values for name, values in self.numbers.items()}
        self.numbers = {name: values * _MIRRORED.get(name, 1) for name, values in swapped.items()}
        self.hands.reverse()

    def face_shapes(self) -> dict[str, Floats]:
        return {shape: values for name, values in self.face.items() for shape in both_sides(name)}


def _other_side(name: str) -> str:
    side, bar, rest = name.partition("_")
    return HANDS[1 - HANDS.index(side)] + bar + rest if side in HANDS else name
