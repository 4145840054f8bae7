"""Clips as tables, and the controls that they add up to over time.

A pose gives controls their values, in the armature's axes as they lie at rest:

- `"Head": (pitch, roll, yaw)` turns a bone, in degrees. Positive pitch nods the head, leans the
  spine forward, swings a hanging limb back and lifts a tail. Positive roll leans the spine to the
  left. Positive yaw turns to the left.
- `"move Hips": (left, back, up)` moves a bone, in metres.
- A name without its side, such as `"Forearm"`, sets the left and mirrors it to the right.
- Feet are placed on the floor, whatever the body does, and the legs bend to suit. A thigh's
  yaw turns its knee outwards.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...core.world.arrays import Floats
from ...core.world.splines import through
from .gait import Gait, left_foot_path
from .skeleton import LEFT, RIGHT, Skeleton, Triple

Pose = dict[str, Triple]
Controls = dict[str, Floats]

MOVE = "move "
MIRRORED_MOVE = np.array([-1, 1, 1])
MIRRORED_TURN = np.array([1, -1, -1])
KEYS_PER_SECOND = 24
FEWEST_KEYS = 48
WINDOW_FADE_SECONDS = 0.15
RIPPLE_LAG = 0.12
# Seconds by which the ends of a chain trail their keys, so that not everything arrives at once.
OVERLAP = {"Chest": 0.03, "Head": 0.05, "Forearm": 0.04, "Hand": 0.09, "Ear": 0.1, "Tail": 0.08}
FULL_OVERLAP_SECONDS = 2.0  # shorter clips trail by less, in proportion


@dataclass(frozen=True)
class Sway:
    """A cosine on one control, which peaks `lag` of its own period after the clip starts."""

    control: str
    amount: Triple
    cycles: int = 1
    lag: float = 0.0
    alternate: bool = False  # the right side is half a period behind the left
    during: tuple[float, float] | None = None  # seconds; otherwise throughout


@dataclass(frozen=True)
class Clip:
    """The sum of a held pose, key poses at given seconds, sways and a gait."""

    name: str
    seconds: float
    held: Pose = field(default_factory=dict)
    keys: dict[float, Pose] = field(default_factory=dict)
    sways: tuple[Sway, ...] = ()
    gait: Gait | None = None

    def key_times(self) -> Floats:
        count = max(FEWEST_KEYS, math.ceil(self.seconds * KEYS_PER_SECOND))
        return np.linspace(0, self.seconds, count + 1)


def ripple(
    bones: Sequence[str], amount: Triple, cycles: int = 1, lag: float = 0
) -> tuple[Sway, ...]:
    """A wave that travels down a chain of bones."""
    return tuple(
        Sway(bone, amount, cycles, lag + RIPPLE_LAG * link) for link, bone in enumerate(bones)
    )


def slowed(clip: Clip, factor: float) -> Clip:
    """The same motion, taking `factor` times as long."""
    sways = []
    for sway in clip.sways:
        during = sway.during and (sway.during[0] * factor, sway.during[1] * factor)
        sways.append(replace(sway, during=during))
    keys = {time * factor: pose for time, pose in clip.keys.items()}
    return replace(clip, seconds=clip.seconds * factor, keys=keys, sways=tuple(sways))


def sample_controls(clip: Clip, skeleton: Skeleton) -> Controls:
    """Every control's value at each of the clip's key times. Controls not in use read as zero."""
    times = clip.key_times()
    controls: Controls = defaultdict(lambda: np.zeros((len(times), 3)))
    for name, value in _sided(clip.held, skeleton).items():
        controls[name] += value
    for layer in (_keyed, _swayed, _stepped):
        for name, values in layer(clip, skeleton, times):
            controls[name] += values
    return controls


def _sided(pose: Pose, skeleton: Skeleton) -> Controls:
    """A pose with each pair spelt out as left and right."""
    sided: Controls = defaultdict(lambda: np.zeros(3))
    for name, value in pose.items():
        bone = name.removeprefix(MOVE)
        if bone in skeleton.bones:
            sided[name] += value
        elif bone + LEFT in skeleton.bones:
            sided[name + LEFT] += value
            sided[name + RIGHT] += value * (MIRRORED_TURN if name == bone else MIRRORED_MOVE)
        else:
            raise KeyError(f"A pose names {bone!r}, which the skeleton lacks")
    return sided


def _keyed(clip: Clip, skeleton: Skeleton, times: Floats) -> Iterator[tuple[str, Floats]]:
    poses = [_sided(pose, skeleton) for pose in clip.keys.values()]
    # The delay fades at both ends, so the clip still starts and ends on its keys.
    delay_share = np.sin(np.pi * times / clip.seconds) * min(1, clip.seconds / FULL_OVERLAP_SECONDS)
    for name in {name for pose in poses for name in pose}:
        delay = OVERLAP.get(name.partition(".")[0], 0) * delay_share
        yield name, through(list(clip.keys), [pose[name] for pose in poses], times - delay)


def _swayed(clip: Clip, skeleton: Skeleton, times: Floats) -> Iterator[tuple[str, Floats]]:
    for sway in clip.sways:
        for name, amount in _sided({sway.control: sway.amount}, skeleton).items():
            lag = sway.lag + (0.5 if sway.alternate and name.endswith(RIGHT) else 0)
            wave = np.cos(math.tau * (sway.cycles * times / clip.seconds - lag))
            values = wave[:, None] * amount
            if sway.during:
                start, end = sway.during
                fades = (start, start + WINDOW_FADE_SECONDS, end - WINDOW_FADE_SECONDS, end)
                values *= through(fades, (0, 1, 1, 0), times)
            yield name, values


def _stepped(clip: Clip, skeleton: Skeleton, times: Floats) -> Iterator[tuple[str, Floats]]:
    if clip.gait is None:
        return
    for step in clip.gait.steps:
        for side, lands in zip((LEFT, RIGHT), step.lands, strict=True):
            moves, turns = left_foot_path(clip.gait, step, times / clip.seconds - lands)
            yield MOVE + step.foot + side, moves if side == LEFT else moves * MIRRORED_MOVE
            yield step.foot + side, turns
