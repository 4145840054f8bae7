"""Footstep planning: each stance gets one footprint, and each swing goes from one to the next.

Arrays are (steps, legs, ...), in the world.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    direction_of,
    dot,
    length,
    limit_length,
    ramp,
    smoothstep,
    unit,
)
from ..world.clock import STEP
from .footprints import HEEL, TOE, ground_near, set_down
from .path import Ground, Path

# Lengths are shares of the leg's length.
MOST_HELD = 0.7  # a foot held further than this from where the clip has it is dragged along
LEAST_LIFT = 0.05
SKIM_HEIGHT = 0.04  # the most that a foot is raised for the sake of its speed over the ground
SKIM_TIME = 0.03  # seconds: a moving foot is at least as high as it travels in this time
A_STAIR = 0.05  # between two footprints, in height
SETTLED = 1000.0  # how much more a step of standing says about a footprint than one of walking
SETTLES_IN = 12  # steps of standing, so that a footprint does not depend on how the stand ends
PEEL_OFF = 0.12  # of a swing, over which a foot gathers speed, and at its end loses it
EVEN_SWING = 0.15  # the share of a swing's timing that does not come from the clip
CLIMB_BY = 0.6  # of its swing, a foot has risen to the stair that it will land on
STAIR_DELAY = 1.5  # a power of its progress, so that it rises before it goes forward
PIVOT = 0.13  # of the body's turning, which a planted foot follows on its ball


class Swings(NamedTuple):
    """What the clips do with the feet."""

    free: Floats
    """Where each sole would be if nothing held it: (steps, legs, 2)."""
    clearance: Floats
    speed: Floats
    """Over the ground, in any unit."""
    planted: Mask
    is_standing: Floats
    """By step, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Feet:
    place: Floats  # (..., 3): of each sole, with its height as if a planted one had none
    yaw: Floats
    slope: Floats  # radians, toes up
    bearing: Floats  # from 0 in mid-swing to 1 while planted


def place_feet(path: Path, swings: Swings, leg: float, ground: Ground | None) -> Feet:
    """All legs' steps are laid end to end, so that each stance and each swing is one run."""
    steps, legs = swings.planted.shape
    free = swings.free.swapaxes(0, 1).reshape(-1, 2)
    planted, speed, clearance = (
        swings.planted.T.ravel(),
        swings.speed.T.ravel(),
        swings.clearance.T.ravel(),
    )
    now = np.tile(np.arange(steps), legs)
    bodies, heading = path.position[now], path.heading[now]
    is_cut = path.is_new[now] | (now == 0)
    planted = planted | is_cut | np.roll(is_cut, -1)
    is_first = is_cut | (planted != np.roll(planted, 1))
    run, firsts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)

    stood = np.cumsum(swings.is_standing[now] > 0)
    counts_for_print = stood - stood[firsts][run] < SETTLES_IN
    weights = (1 + SETTLED * swings.is_standing[now]) * counts_for_print
    poses = np.column_stack([free, heading, bodies]) * weights[:, None]
    means = np.add.reduceat(poses, firsts) / np.add.reduceat(weights, firsts)[:, None]
    prints, slopes = np.column_stack([means[:, :2], means[:, -1]]), np.zeros(len(firsts))
    if ground is not None:
        down = planted[firsts] & path.is_afoot[now[firsts]]
        if down.any():
            prints[down], slopes[down] = set_down(
                ground, means[down, :2], means[down, 2], means[down, 3:], leg
            )

    before, after = run - ~planted, run + ~planted
    counts = np.diff(firsts, append=len(run))
    done = (np.arange(len(run)) - firsts[run] + 1) / (counts[run] + 1) * ~planted
    rise = prints[after, 2] - prints[before, 2]
    is_stair = np.abs(rise) > A_STAIR * leg
    progress = _progress(speed, done, run, firsts) ** np.where(
        is_stair & (rise > 0), STAIR_DELAY, 1
    )

    def between(values: Floats) -> Floats:
        return values[before] + ((values[after] - values[before]).T * progress).T

    place, yaw, slope = between(prints), between(means[:, 2]), between(slopes)
    place[:, :2] += _detour(free, firsts[run], counts[run], progress)
    place[:, :2] = free + limit_length(place[:, :2] - free, MOST_HELD * leg)
    yaw += PIVOT * (heading - yaw)
    if ground is not None and is_stair.any():
        eased = smoothstep(np.where(rise > 0, done, done - 1 + CLIMB_BY) / CLIMB_BY)
        level = prints[before, 2] + rise * eased
        ends = np.array([HEEL, TOE])[:, None] * leg * direction_of(yaw[is_stair])[:, None]
        under = ground_near(ground, place[is_stair, None, :2] + ends, bodies[is_stair], leg)
        lean = np.tan(slope[is_stair, None]) * np.array([HEEL, TOE]) * leg
        place[is_stair, 2] = np.maximum(level[is_stair], (under - lean).max(axis=1))
    lowest = between(np.minimum.reduceat(np.where(counts_for_print, clearance, np.inf), firsts))
    least = np.where(planted, 0, lowest + _least_lift(place, done, is_cut, leg))
    place[:, 2] += np.maximum(clearance, least)
    arrays = place, yaw, slope, smoothstep(np.abs(2 * done - 1))
    return Feet(*(each.reshape(legs, steps, *each.shape[1:]).swapaxes(0, 1) for each in arrays))


def _progress(speed: Floats, done: Floats, run: Ints, firsts: Ints) -> Floats:
    """How much of its way a swinging foot has come, timed as in the clip."""

    def shares(values: Floats) -> Floats:
        return values / np.maximum(np.add.reduceat(values, firsts), TINY)[run]

    easing = ramp(np.minimum(done, 1 - done), 0, PEEL_OFF)
    moves = shares(shares(speed * easing) + EVEN_SWING * shares(np.sin(np.pi * done) ** 2))
    so_far = np.cumsum(moves)
    return np.clip(so_far - moves / 2 - (so_far - moves)[firsts][run], 0, 1)


def _detour(free: Floats, first: Ints, count: Ints, progress: Floats) -> Floats:
    """How far the clip and the path's bends take a swing to the side of a straight line."""
    start, end = free[np.maximum(first - 1, 0)], free[np.minimum(first + count, len(free) - 1)]
    off, way = free - start - (end - start) * progress[:, None], unit(end - start)
    aside = off - way * dot(off, way)[:, None]
    return aside * smoothstep(4 * np.minimum(progress, 1 - progress))[:, None]


def _least_lift(place: Floats, done: Floats, is_cut: Mask, leg: float) -> Floats:
    """A foot that is hurried, or pulled off its place, must not scuff."""
    moves = length(np.diff(place[:, :2], axis=0, prepend=place[:1, :2])) * ~is_cut
    skim = np.minimum(SKIM_TIME * (moves + np.roll(moves, -1)) / (2 * STEP), SKIM_HEIGHT * leg)
    arc = LEAST_LIFT * leg * np.sin(np.pi * done)
    return np.maximum(arc, skim) * (done > 0)
