"""What follows from a character's measured strides: when and how each foot is down."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask
from ..world.clips import GAITS, LEVELS, PHASES, SOLE, Strides
from ..world.smoothing import at_frames

LEVEL_STEP = float(LEVELS[1])
WALK_LEVEL = round(1 / LEVEL_STEP)
FLOOR_PERCENTILE = 25  # of a planted sole's heights
STANCES = (0.12, 0.8)  # the least and the most of a cycle


@dataclass(frozen=True, eq=False)
class GaitTables:
    centre: Floats  # (levels, legs): the phase of mid-stance
    stance: Floats  # (levels, legs): its share of the cycle
    floor: Floats  # (levels, legs): the height of a sole that is down
    foot_speed: Floats  # (levels, phases, legs): over the ground, for each cycle
    ahead: Floats  # (legs,): how far forward each sole is as it stands, in legs

    @classmethod
    def of(cls, strides: Strides) -> "GaitTables":
        soles, planted = (
            strides.joints[:, :, strides.skeleton.legs[:, SOLE]],
            strides.planted.copy(),
        )
        planted[:WALK_LEVEL] = planted[WALK_LEVEL]
        turns = np.exp(2j * np.pi * np.arange(PHASES) / PHASES)[:, None]
        centre = np.unwrap(np.angle((planted * turns).sum(axis=1)), axis=0) / (2 * np.pi)
        heights = np.sort(np.where(planted, soles[..., 2], np.inf), axis=1)
        low = planted.sum(axis=1, keepdims=True) * FLOOR_PERCENTILE // 100
        floors = np.minimum(np.take_along_axis(heights, low, 1)[:, 0], soles[..., 2].max(axis=1))
        floors = floors[::WALK_LEVEL]
        if not strides.idle_touches_floor:
            floors[0] = floors[1]
        # A gait that buries a foot would have it swing along the ground.
        floors = np.maximum(floors, np.minimum(floors[0], 0))
        ahead = np.roll(soles[..., 0], -1, axis=1) - np.roll(soles[..., 0], 1, axis=1)
        foot_speed = np.abs(ahead * PHASES / 2 + strides.length[:, None, None])
        stance = np.clip(planted.mean(axis=1), *STANCES)
        standing = soles[0, 0, :, 0] / max(strides.skeleton.leg_length, TINY)
        return cls(centre, stance, gait_weights(LEVELS) @ floors, foot_speed, standing)

    def planted(self, level: Floats, phase: Floats) -> Mask:
        from_centre = (phase[:, None] - at_level(self.centre, level) + 0.5) % 1 - 0.5
        return np.abs(from_centre) < at_level(self.stance, level) / 2 + TINY


def at_level(table: Floats, level: Floats) -> Floats:
    """Interpolate a table of (levels, ...)."""
    return at_frames(table, level / LEVEL_STEP)


def look_up(table: Floats, level: Floats, phase: Floats) -> Floats:
    """Interpolate a table of (levels, phases, ...) at each step's level and phase."""
    lower = np.minimum((level / LEVEL_STEP).astype(int), len(LEVELS) - 2)
    whole, after = np.divmod(phase * PHASES, 1)
    shape, column = (-1,) + (1,) * (table.ndim - 2), whole.astype(int) % PHASES
    above, after = (level / LEVEL_STEP - lower).reshape(shape), after.reshape(shape)

    def in_cycle(row: Ints) -> Floats:
        before = table[row, column]
        return before + (table[row, (column + 1) % PHASES] - before) * after

    slower = in_cycle(lower)
    return slower + (in_cycle(lower + 1) - slower) * above


def gait_weights(level: Floats) -> Floats:
    """The shares of the idle, the walk and the run."""
    return np.maximum(1 - np.abs(level[:, None] - np.arange(len(GAITS))), 0)
