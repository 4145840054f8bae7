"""Many characters' clip sets as arrays, so that one step serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..world.arrays import Floats, Ints, Mask, length
from ..world.clips import ANKLE, GAITS, HIP, KNEE, LEVELS, PHASES, SOLE, ClipSet
from .footfalls import swing_progress

LEAST_LIFT = 0.06  # of the leg's length
LEVEL_STEP = float(LEVELS[1])
WALK_LEVEL = round(1 / LEVEL_STEP)


@dataclass(frozen=True, eq=False)
class ClipTables:
    """Rows are characters, padded to the most clips and legs that any has."""

    gaits: Ints  # (n, 3): which clips are the idle, the walk and the run, or -1
    duration: Floats  # (n, clips)
    loops: Mask  # (n, clips)
    left_contact: Floats  # (n, clips)
    stride: Floats  # (n, levels)
    eyes: Floats  # (n, 3)
    has_leg: Mask  # (n, legs)
    leg_length: Floats  # (n,)
    stance: Floats  # (n, legs, 3): the soles at rest
    kind: Ints  # (n,): the row in the tables below, which copies share
    joints: Floats  # (kinds, levels, phases, legs, 4, 3)
    lift: Floats  # (kinds, levels, phases, legs): what a swinging foot needs, so as not to scuff
    clearance: Floats  # (kinds, levels, phases, legs): of each sole, once it is lifted
    swing_done: Floats  # (kinds, levels, phases, legs): 0 while planted
    swing_left: Floats  # (kinds, levels, phases, legs): in cycles

    @classmethod
    def of(cls, clip_sets: Sequence[ClipSet]) -> "ClipTables":
        kinds = {clip_set: row for row, clip_set in enumerate(dict.fromkeys(clip_sets))}
        kind = np.array([kinds[clip_set] for clip_set in clip_sets], dtype=int)
        clips = max([1, *(len(each.clips) for each in kinds)])
        legs = max([1, *(each.strides.legs for each in kinds if each.strides)])

        timings = np.ones((len(kinds), clips, 3))
        stride = np.ones((len(kinds), len(LEVELS)))
        eyes = np.zeros((len(kinds), 3))
        has_leg = np.zeros((len(kinds), legs), dtype=bool)
        joints = np.zeros((len(kinds), len(LEVELS), PHASES, legs, 4, 3))
        planted = np.ones(joints.shape[:4], dtype=bool)
        hovers = np.zeros(len(kinds), dtype=bool)
        for clip_set, row in kinds.items():
            for column, clip in enumerate(clip_set.clips):
                timings[row, column] = clip.duration, clip.loops, clip.left_contact
            if strides := clip_set.strides:
                stride[row], eyes[row] = strides.length, strides.eyes
                hovers[row] = not strides.idle_touches_floor
                has_leg[row, : strides.legs] = True
                joints[row, :, :, : strides.legs] = strides.joints
                planted[row, :, :, : strides.legs] = strides.planted

        rest = joints[:, 0, 0]
        thigh = length(rest[:, :, KNEE] - rest[:, :, HIP])
        shin = length(rest[:, :, ANKLE] - rest[:, :, KNEE])
        leg_length = (thigh + shin).max(axis=1)
        gaits = np.array([[each.index(gait) for gait in GAITS] for each in kinds], dtype=int)
        swing_done, swing_left = swing_progress(planted)
        lift, clearance = _lift(joints[..., SOLE, 2], planted, swing_done, leg_length, hovers)
        return cls(
            gaits=gaits.reshape(-1, len(GAITS))[kind],
            duration=timings[kind, :, 0],
            loops=timings[kind, :, 1].astype(bool),
            left_contact=timings[kind, :, 2],
            stride=stride[kind],
            eyes=eyes[kind],
            has_leg=has_leg[kind],
            leg_length=leg_length[kind],
            stance=rest[kind, :, SOLE],
            kind=kind,
            joints=joints,
            lift=lift,
            clearance=clearance,
            swing_done=swing_done,
            swing_left=swing_left,
        )

    def __len__(self) -> int:
        return len(self.kind)

    def stride_at(self, level: Floats) -> Floats:
        blend_level, above = _level_below(level)
        rows = np.arange(len(self))
        return (
            self.stride[rows, blend_level] * (1 - above)
            + self.stride[rows, blend_level + 1] * above
        )

    def swing_at(self, level: Floats, phase: Floats) -> tuple[Floats, Floats]:
        """How much of each foot's swing is done, and how many cycles of it are left."""
        blend_level = np.rint(level / LEVEL_STEP).astype(int)
        column = np.rint(phase * PHASES).astype(int) % PHASES
        return self.swing_done[self.kind, blend_level, column], self.swing_left[
            self.kind, blend_level, column
        ]


def look_up(tables: Floats, kind: Ints | int, level: Floats, phase: Floats) -> Floats:
    """Interpolate tables of (kinds, levels, phases, ...) at each row's level and phase."""
    blend_level, above = _level_below(level)
    whole, after = np.divmod(phase * PHASES, 1)
    column = whole.astype(int)
    shape = (-1,) + (1,) * (tables.ndim - 3)
    return np.sum(
        [
            tables[kind, blend_level + up, (column + on) % PHASES] * (height * width).reshape(shape)
            for up, height in enumerate((1 - above, above))
            for on, width in enumerate((1 - after, after))
        ],
        axis=0,
    )


def _lift(
    heights: Floats, planted: Mask, swing_done: Floats, leg_length: Floats, hovers: Mask
) -> tuple[Floats, Floats]:
    """Blends lift a foot less than their clips do, and may push it through the floor."""
    stance = np.maximum(planted.sum(axis=2, keepdims=True), 1)
    floors = ((heights * planted).sum(axis=2, keepdims=True) / stance)[:, ::WALK_LEVEL]
    floor = np.einsum("lg,kgpf->klpf", gait_weights(LEVELS), floors)
    arc = LEAST_LIFT * leg_length[:, None, None, None] * np.sin(np.pi * swing_done)
    lift = np.maximum(floor + arc - heights, 0)
    # A clip played by itself keeps its planted feet at the height that it was given.
    lift[:, ::WALK_LEVEL] = np.minimum(lift, arc)[:, ::WALK_LEVEL]
    hover = (floors[:, :1] - floors[:, 1:2]) * hovers[:, None, None, None]
    return lift - hover * gait_weights(LEVELS)[:, :1, None], heights + lift - floor


def gait_weights(level: Floats) -> Floats:
    """The shares of the idle, the walk and the run."""
    return np.maximum(1 - np.abs(level[:, None] - np.arange(len(GAITS))), 0)


def _level_below(level: Floats) -> tuple[Ints, Floats]:
    blend_level = np.minimum((level / LEVEL_STEP).astype(int), len(LEVELS) - 2)
    return blend_level, level / LEVEL_STEP - blend_level
