"""Times the steps: the cycle is warped to meet each start, stair and matched footfall."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Mask
from ..world.clips import RUN, ClipSet
from ..world.smoothing import at_frames, smoothed
from ..world.stretches import mask_of, middle, runs
from .gait import cycle_phase, direction, stepping_level
from .gait_tables import WALK_LEVEL, GaitTables
from .matching.search import Matched
from .path import MARGIN, Path

# Times are steps.
RUN_UP = 28  # over which the cycle is bent to meet a footfall
SOONEST = 5  # before the body moves, that the first foot lifts
REACTION = 12  # by which people differ in that: about a step, so that no two need be in time
RESTED = 48  # of standing, after which it sets off on whichever foot suits
LEVEL_EASE = 2.6
FADES_EARLY = 4  # before the last foot lands
SHORTEST_SWING, QUICKEST_SWING = 2, 4
# Strides of the way still to go, when the first of the feet lands for good, and when the last does.
NEARLY_THERE, THERE = 0.22, 0.025
# What counts for the foot that leads, beside a radian a second of turning.
SIDEWAYS, HINDMOST, WHIM = 15.0, 5.0, 2.0
LIMP = 0.075  # cycles by which the sound leg hurries


@dataclass(frozen=True, eq=False)
class Steps:
    """At each step of a Path."""

    level: Floats
    phase: Floats  # in cycles, unwrapped; at whole numbers the left foot is under the body
    planted: Mask  # (steps, legs)
    is_standing: Mask


class _Footfall(NamedTuple):
    time: float
    phase: float | None
    """What it must then be, but for whole cycles. With none, either foot will do."""
    follows: bool = False
    """It is the very next step after the footfall before."""


def time_steps(
    clip_set: ClipSet,
    tables: GaitTables,
    path: Path,
    manner: tuple[Floats, Floats],
    flights: list[Floats],
    matched: Matched | None,
    chance: float,
    in_step: Sequence[tuple[int, float]] = (),
) -> Steps:
    """`manner` is its stride and its limp, and `flights` the times of each stair's treads."""
    stride, limp = manner
    wanted = stepping_level(clip_set, path)
    steady = smoothed(np.maximum(wanted, 1), LEVEL_EASE)
    phase = chance + cycle_phase(clip_set, path, smoothed(wanted, LEVEL_EASE), stride)
    is_matched = matched.influence > 1 / 2 if matched else np.zeros(len(phase), dtype=bool)
    footfalls = [each for each in _starts(tables, path, chance) if not is_matched[int(each.time)]]
    footfalls += [_Footfall(t, None, k > 0) for flight in flights for k, t in enumerate(flight)]
    footfalls += [_Footfall(MARGIN + step, wanted) for step, wanted in in_step]
    phase = _warped(phase, sorted([*footfalls, *_matched_footfalls(matched)], key=lambda f: f.time))
    phase += LIMP * limp * np.sin(2 * np.pi * phase)
    planted = tables.planted(steady, phase)
    if matched:
        planted = np.where(is_matched[:, None], matched.planted, planted)
    swings = [runs(~foot, SHORTEST_SWING, bridge=1) for foot in planted.T]
    bouts = _bouts(path, swings)
    stepping = mask_of(bouts, len(phase))
    for leg, own in enumerate(swings):
        # A foot that would be in the air already when the body sets off leaves with it.
        late = [range(b.start - 1, s.stop) for b in bouts for s in own if _is_cut_short(s, b)]
        whole = [each for each in own if stepping[middle(each)]]
        planted[:, leg] = ~mask_of((*whole, *late), len(phase))
    early = FADES_EARLY * bool(swings)
    showing = [
        range(b.start, max(b.stop - early * (b.stop < len(phase)), b.start + 1)) for b in bouts
    ]
    showing_mask = (mask_of(showing, len(phase)) | path.is_moving) & path.is_afoot
    level = smoothed(wanted * showing_mask, LEVEL_EASE).round(6)
    return Steps(np.clip(level, 0, 1 + (clip_set.clip(RUN) is not None)), phase, planted, ~stepping)


def _is_cut_short(swing: range, bout: range) -> bool:
    return middle(swing) < bout.start <= swing.stop - QUICKEST_SWING


def _starts(tables: GaitTables, path: Path, chance: float) -> list[_Footfall]:
    """As the body begins to move, it lifts the foot that is behind, or on the side it goes to."""
    if tables.centre.shape[1] != 2:
        return []
    footfalls, ways = [], direction(path)
    for bout in (each for each in runs(path.is_moving, bridge=RESTED) if each.start > 1):
        first = slice(bout.start, bout.start + RUN_UP // 2)
        leftward = (SIDEWAYS * path.velocity[first, 1] + path.turn_rate[first]).mean()
        leftward += WHIM * (chance - 0.5) + HINDMOST * ways[bout.start] * np.diff(tables.ahead)[0]
        leg = int(leftward < 0)
        lifts = (
            tables.centre[WALK_LEVEL, leg] + ways[bout.start] * tables.stance[WALK_LEVEL, leg] / 2
        )
        # The chance's first half picks one foot and its second the other, and each has every delay.
        soonest = max(bout.start - SOONEST, 1)
        footfalls.append(_Footfall(soonest + REACTION * (2 * chance % 1), lifts))
    return footfalls


def _matched_footfalls(matched: Matched | None) -> list[_Footfall]:
    """The cycle keeps in step under matched motion, so that it can take over at any moment."""
    if matched is None:
        return []
    times = [(middle(each), leg) for leg in range(2) for each in runs(~matched.planted[:, leg])]
    # In the middle of one foot's swing, the other is under the body.
    return [_Footfall(time, (1 - leg) / 2) for time, leg in times if matched.influence[time] > 0]


def _warped(phase: Floats, footfalls: list[_Footfall]) -> Floats:
    times, offsets = [0.0], [0.0]
    for time, wanted, follows in footfalls:
        if time <= times[-1]:
            continue
        before, own = at_frames(phase, np.array([times[-1], time]))
        if time - RUN_UP > times[-1] and not follows:
            times.append(time - RUN_UP)
            offsets.append(offsets[-1])
        if follows:
            offset = before + offsets[-1] + np.copysign(1 / 2, own - before) - own
        else:
            every = 1 / 2 if wanted is None else 1
            miss = (wanted or 0) - own - offsets[-1]
            offset = offsets[-1] + miss - every * round(miss / every)
        times.append(time)
        offsets.append(offset)
    return phase + np.interp(np.arange(len(phase)), times, offsets)


def _bouts(path: Path, swings: list[list[range]]) -> list[range]:
    """Each stretch of moving, until every foot has landed where the body will stand."""
    bouts, steps = [], len(path.effort)
    middles = [np.array([middle(each) for each in own]) for own in swings]
    landings = [np.array([each.stop for each in own], dtype=int) for own in swings]
    for bout in runs(path.is_moving):
        if not swings or bout.stop == steps:
            bouts.append(bout)
            continue
        left = path.effort[bout.stop - 1] - np.array([NEARLY_THERE, THERE])
        near, there = np.maximum(np.searchsorted(path.effort, left), bout.start)
        legs = zip(middles, landings, strict=True)
        closing = [lands[(mid >= bout.start) & (lands >= near)] for mid, lands in legs]
        all_are_near = max(there, *(own.min(initial=steps) for own in closing))
        later = np.concatenate(closing)
        bouts.append(range(bout.start, later[later >= all_are_near].min(initial=steps)))
    return runs(mask_of(bouts, steps))
