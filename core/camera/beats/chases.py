"""Who is after whom. It goes by their orders, and by how it looks, so hand animation counts too."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...orders.order import Status
from ...orders.traits import ESCAPES, HUNTS
from ...world.arrays import Floats, Mask, dot, length, unit_and_length
from ...world.stretches import as_slice, runs
from ...world.take import OrderLog
from ..footage import Footage

CHASING_PACE = 1.35  # times a natural pace
AT_ITS_HEELS, RUNNING_AWAY = 0.8, 0.2  # cosines
OUT_OF_REACH = 0.5  # the sine of a climb
WITHIN, WITHIN_REACH = 10.0, 1.0  # spans of the larger
SHORTEST_CHASE, LOSES_GROUND, SINGLES_OUT = 1.0, 1.0, 2.0  # seconds
HUNTING_STYLES, FLEEING_STYLES = {"pursuit"}, {"flee", "evasion"}
SEEMS, FLEES, MEANS_TO = 1.0, 1.0, 3.0  # how sure each sign makes it


class Chase(NamedTuple):
    chaser: int
    quarry: int
    frames: range
    others: tuple[int, ...]
    """Those of the quarry's flock who run with it, the nearest first."""


def find_chases(footage: Footage) -> list[Chase]:
    hunts = _ordered(footage, HUNTS, HUNTING_STYLES)
    flights = _ordered(footage, ESCAPES, FLEEING_STYLES)
    hunted, chases = _hunted(footage, [*hunts, *(pair[::-1] for pair in flights)]), list[Chase]()
    for chaser in footage.featured:
        signs = {}
        for quarry in sorted({*footage.featured, *(b for a, b in hunts if a == chaser)} - {chaser}):
            sure = MEANS_TO * hunts.get((chaser, quarry), 0) + FLEES * flights.get(
                (quarry, chaser), 0
            )
            if chaser in footage.principals and not {chaser, quarry} <= hunted:
                sure = sure + SEEMS * _seems_after(footage, chaser, quarry)
            if np.any(sure):
                signs[quarry] = sure * _nearness(footage, chaser, quarry)
        chases += _one_at_a_time(footage, chaser, signs)
    return chases


def hurries(footage: Footage, row: int) -> Mask:
    bearing = footage.bearing(row)
    return (length(bearing.velocity) > CHASING_PACE * bearing.pace) & footage.figure(row).present


def spans_apart(footage: Footage, one: int, other: int) -> Floats:
    """By frame, in heights or lengths of the larger. Infinite while either is not there."""
    first, second = footage.figure(one), footage.figure(other)
    apart = length(first.feet - second.feet) / max(first.build.span, second.build.span)
    return np.where(first.present & second.present, apart, np.inf)


def heads_for(footage: Footage, row: int, other: int) -> Mask:
    towards, _ = unit_and_length(footage.figure(other).feet - footage.figure(row).feet)
    return dot(towards, unit_and_length(footage.bearing(row).velocity)[0]) > AT_ITS_HEELS


def _ordered(footage: Footage, such: Mask, styles: set[str]) -> dict[tuple[int, int], Mask]:
    """By who and about whom: the frames on which such an order is being carried out."""
    take, found = footage.take, dict[tuple[int, int], Mask]()
    blends = [index for index, name in enumerate(take.styles) if styles & set(name.split())]
    for row in footage.featured:
        own = take.orders[take.orders[:, OrderLog.ROW] == row]
        verbs, about = own[:, OrderLog.VERB], own[:, OrderLog.ABOUT]
        counts = such[verbs] | np.isin(own[:, OrderLog.STYLE], blends)
        whom = np.where(counts & (own[:, OrderLog.STATUS] == Status.RUNNING), about, -1)
        given = np.searchsorted(own[:, OrderLog.STEP], footage.steps, "right")
        by_frame = np.concatenate([[-1], whom])[given]
        for other in np.unique(by_frame[by_frame >= 0]).tolist():
            found[row, other] = by_frame == other
    return found


def _hunted(footage: Footage, pairs: list[tuple[int, int]]) -> set[int]:
    """All of any kind that another kind hunts. When they run in file, they are running away."""
    nouns = [footage.stage.characters[row].noun for row in range(footage.singles)]
    singles = (pair for pair in pairs if max(pair) < footage.singles)
    prey = {nouns[quarry] for chaser, quarry in singles if nouns[quarry] != nouns[chaser]}
    return {row for row, noun in enumerate(nouns) if noun in prey}


def _seems_after(footage: Footage, chaser: int, quarry: int) -> Mask:
    hurrying = hurries(footage, chaser)
    if not hurrying.any():
        return hurrying
    behind, ahead = footage.bearing(chaser), footage.bearing(quarry)
    towards, _ = unit_and_length(footage.figure(quarry).feet - footage.figure(chaser).feet)
    flees = ahead.moving & (dot(towards, unit_and_length(ahead.velocity)[0]) > RUNNING_AWAY)
    flees &= length(ahead.velocity) > length(behind.velocity) / 2
    flees &= np.abs(towards[:, 2]) < OUT_OF_REACH
    return hurrying & flees & heads_for(footage, chaser, quarry)


def _nearness(footage: Footage, chaser: int, quarry: int) -> Floats:
    """From 1, on top of it, to 0, when it is too far off or the chaser has stopped."""
    apart = spans_apart(footage, chaser, quarry)
    return np.maximum(1 - apart / WITHIN, 0) * footage.bearing(chaser).moving


def _one_at_a_time(footage: Footage, chaser: int, signs: dict[int, Floats]) -> Iterator[Chase]:
    """One who runs at a flock is after the likeliest of it, for as long as that one lasts."""
    shortest, bridge = footage.frames(SHORTEST_CHASE), footage.frames(LOSES_GROUND)
    spells = [(run, row) for row, sure in signs.items() for run in runs(sure > 0, shortest, bridge)]
    start = 0
    while spells := [(run, row) for run, row in spells if run.stop - start >= shortest]:
        start = max(start, min(run.start for run, _ in spells))
        soon = slice(start, start + footage.frames(SINGLES_OUT))
        under_way = [(run, row) for run, row in spells if run.start < start + shortest]
        run, quarry = max(under_way, key=lambda spell: signs[spell[1]][soon].sum())
        frames = range(max(run.start, start), run.stop)
        sure = {row: float(each[as_slice(frames)].mean()) for row, each in signs.items()}
        mates = [row for row in signs if row != quarry and footage.are_flock_mates(row, quarry)]
        others = sorted((row for row in mates if sure[row] > 0), key=lambda row: -sure[row])
        yield Chase(chaser, quarry, frames, tuple(others))
        start = frames.stop
