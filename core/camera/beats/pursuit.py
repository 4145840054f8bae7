"""Chasing and hiding, known by how they look, so that hand animation counts too."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from ...world.arrays import Mask, dot, length, unit_and_length
from ..footage import Footage
from ..idioms import Occasion
from ..sight import Sight
from ..smoothing import as_slice, middle, runs
from .beat import Beat

CHASING, HIDING = 1.8, 1.7
HURRY = 1.35  # times a natural pace
AT_ITS_HEELS, RUNNING_AWAY = 0.8, 0.2  # cosines
OUT_OF_REACH = 0.5  # the sine of a climb
WITHIN = 10.0  # heights or lengths of the larger
SHORTEST, LOSES_GROUND = 1.0, 1.0  # seconds
LIES_LOW_WITHIN, LIES_LOW_FOR = 4.0, 6.0  # seconds


def pursuit_beats(footage: Footage, sight: Sight) -> Iterator[Beat]:
    hurrying = {row: _hurries(footage, row) for row in footage.featured}
    for chaser, quarry in permutations(footage.featured, 2):
        if footage.are_flock_mates(chaser, quarry) or not hurrying[chaser].any():
            continue
        chasing = hurrying[chaser] & _is_after(footage, chaser, quarry)
        for frames in runs(chasing, footage.frames(SHORTEST), footage.frames(LOSES_GROUND)):
            reason = f"{footage.name(chaser)} chases {footage.name(quarry)}"
            yield Beat(Occasion.CHASING, frames, CHASING, reason, chaser, quarry)
            yield from _lying_low(footage, sight, quarry, chaser, frames.stop)
    take = footage.take
    if take.clip is not None and "hide" in take.purposes:
        for row in footage.featured:
            for frames in runs(take.clip[footage.steps, row] == take.purposes.index("hide")):
                yield _hiding(footage, frames, row, _largest_other(footage, row))


def _hurries(footage: Footage, row: int) -> Mask:
    bearing = footage.bearing(row)
    return (length(bearing.velocity) > HURRY * bearing.pace) & footage.figure(row).present


def _is_after(footage: Footage, chaser: int, quarry: int) -> Mask:
    behind, ahead = footage.bearing(chaser), footage.bearing(quarry)
    figures = footage.figure(chaser), footage.figure(quarry)
    towards, distance = unit_and_length(figures[1].feet - figures[0].feet)
    larger = max(max(each.build.height, each.build.length) for each in figures)
    heads_for = dot(towards, unit_and_length(behind.velocity)[0]) > AT_ITS_HEELS
    flees = ahead.moving & (dot(towards, unit_and_length(ahead.velocity)[0]) > RUNNING_AWAY)
    flees &= length(ahead.velocity) > length(behind.velocity) / 2
    flees &= np.abs(towards[:, 2]) < OUT_OF_REACH
    return heads_for & flees & (distance < WITHIN * larger) & figures[1].present


def _lying_low(
    footage: Footage, sight: Sight, hider: int, seeker: int, after: int
) -> Iterator[Beat]:
    """One who was chased, and now keeps still where the chaser cannot see it."""
    soon = footage.around(range(after, after), 0, LIES_LOW_WITHIN + LIES_LOW_FOR)
    still = ~footage.bearing(hider).moving & footage.figure(hider).present
    for rest in runs(still[as_slice(soon)], footage.frames(SHORTEST))[:1]:
        frames = soon[rest.start : rest.stop]
        at = np.array([middle(frames)])
        seeking, hiding = (footage.figure(row).eyes[at] for row in (seeker, hider))
        if sight.reach(seeking, hiding, at)[0] < 1:
            yield _hiding(footage, frames, hider, seeker)


def _hiding(footage: Footage, frames: range, hider: int, seeker: int | None) -> Beat:
    whom = "" if seeker is None else f" from {footage.name(seeker)}"
    reason = f"{footage.name(hider)} hides{whom}"
    return Beat(Occasion.HIDING, frames, HIDING, reason, hider, seeker)


def _largest_other(footage: Footage, row: int) -> int | None:
    others = (each for each in footage.featured if each != row)
    return max(others, key=lambda each: footage.figure(each).build.length, default=None)
