"""A hunt from end to end: the chase, the search, hiding, an ambush and the catch."""

from collections.abc import Iterator

import numpy as np

from ...world.arrays import Mask, dot, unit_and_length
from ...world.stretches import as_slice, runs
from ..footage import LOOKS_A_SECOND, Footage
from ..idioms import Occasion
from ..sight import Sight
from .beat import Beat, Duty, together
from .catches import catches_of, escapes_of
from .chases import WITHIN_REACH, Chase, find_chases, heads_for, hurries, spans_apart
from .crowds import close_to

CLOSING_IN, CHASING, HIDING, SEARCHING, STILL_HIDING = 2.1, 1.8, 1.7, 1.0, 0.8
CHASED, TRAPPED = 0.6, 0.9  # tensions
A_HERD = 2  # who run with the quarry
SHORTEST_PURSUIT, NEWS_FOR = 1.0, 4.5  # seconds
DANGER_WITHIN = 4.0  # spans of the larger
SPRINGS_WITHIN, HOLDS_FOR = 4.0, 1.5  # seconds


def pursuit_beats(footage: Footage, sight: Sight) -> Iterator[Beat | Duty]:
    chases = find_chases(footage)
    for chase in chases:
        yield from _chasing(footage, chase)
    yield from catches_of(footage, chases)
    yield from escapes_of(footage, chases)
    for seeker, hider in dict.fromkeys((chase.chaser, chase.quarry) for chase in chases):
        if hider in footage.principals:
            own = [each for each in chases if each.chaser == seeker]
            yield from _cat_and_mouse(footage, sight, own, hider)
    for victim in footage.principals:
        yield from _ambush(footage, sight, victim)
    take = footage.take
    if take.clip is not None and "hide" in take.purposes:
        for row in footage.featured:
            for frames in runs(take.clip[footage.steps, row] == take.purposes.index("hide")):
                yield from _hiding(footage, frames, row, _largest_other(footage, row))


def _chasing(footage: Footage, chase: Chase) -> Iterator[Beat | Duty]:
    chaser, quarry, frames, others = chase
    herd = close_to(footage, quarry, others, frames)
    occasion, whom = Occasion.CHASING, footage.name(quarry)
    if len(herd) > A_HERD:
        occasion, whom = Occasion.HERDING, f"the {footage.stage.character_at(quarry).noun} group"
    reason = f"{footage.name(chaser)} chases {whom}"
    yield Beat(occasion, frames, CHASING, reason, chaser, quarry, herd, tension=CHASED)
    yield from together(footage, frames, chaser, quarry)


def _cat_and_mouse(
    footage: Footage, sight: Sight, chases: list[Chase], hider: int
) -> Iterator[Beat | Duty]:
    """Between chases, the two are still each other's business while they are near."""
    seeker, since = chases[0].chaser, next(c.frames.start for c in chases if c.quarry == hider)
    lull = spans_apart(footage, seeker, hider) < DANGER_WITHIN
    for chase in chases:
        if chase.quarry == hider:
            lull[as_slice(footage.around(chase.frames, 0, 2 * NEWS_FOR))] = True
    lull[:since] = False
    lull &= _parted(footage, sight, seeker, hider)
    shortest = footage.frames(SHORTEST_PURSUIT)
    for frames in runs(lull & ~footage.bearing(hider).moving, shortest, shortest):
        yield from _hiding(footage, frames, hider, seeker)
    for chase in chases:
        lull[as_slice(chase.frames)] = False
    reason = f"{footage.name(seeker)} looks for {footage.name(hider)}"
    for frames in runs(lull & footage.bearing(seeker).moving, 2 * shortest, shortest):
        yield Beat(Occasion.SEARCHING, frames, SEARCHING, reason, seeker, hider)


def _ambush(footage: Footage, sight: Sight, victim: int) -> Iterator[Beat | Duty]:
    """Several rush at one of another kind from opposite sides, and stay at it."""
    candidates = {row: _rush(footage, row, victim) for row in footage.unlike(victim)}
    charges = {row: frames for row, frames in candidates.items() if frames}
    if len(charges) < 2:
        return
    middle = int(np.median([frames.stop for frames in charges.values()]))
    soon = footage.around(range(middle, middle), SPRINGS_WITHIN, SPRINGS_WITHIN)
    pack = tuple(row for row, frames in charges.items() if frames.stop in soon)
    ways = np.array([footage.bearing(row).velocity[charges[row].stop - 1] for row in pack])
    ways = unit_and_length(ways.reshape(-1, 3))[0]
    if not (dot(ways[:, None], ways) < 0).any():
        return
    arrive = range(middle, max(charges[row].stop for row in pack))
    frames = footage.around(arrive, SPRINGS_WITHIN / 2, HOLDS_FOR)
    others = footage.name(pack[1]) if len(pack) == 2 else f"{len(pack) - 1} others"
    reason = f"{footage.name(pack[0])} and {others} close in on {footage.name(victim)}"
    yield Beat(
        Occasion.CLOSING_IN, frames, CLOSING_IN, reason, victim, pack[0], pack, tension=TRAPPED
    )
    for row in pack:
        yield Duty(row, frames, None)
        lurks = ~footage.bearing(row).moving & _parted(footage, sight, victim, row)
        for wait in runs(lurks[: charges[row].stop], 2 * footage.frames(SHORTEST_PURSUIT))[-1:]:
            yield from _hiding(footage, wait, row, victim, "lies in wait for")


def _rush(footage: Footage, row: int, victim: int) -> range | None:
    """The first charge that brings one within reach of another, and keeps it there."""
    charging = hurries(footage, row)
    if not charging.any():
        return None
    near = spans_apart(footage, row, victim) < WITHIN_REACH
    for frames in runs(
        charging & heads_for(footage, row, victim), footage.frames(SHORTEST_PURSUIT / 2)
    ):
        after = footage.around(range(frames.stop, frames.stop), 0, HOLDS_FOR)
        if after and near[as_slice(after)].all() and not near[frames.start]:
            return frames
    return None


def _parted(footage: Footage, sight: Sight, one: int, other: int) -> Mask:
    """By frame: whether both are there, with scenery between them."""
    every, figures = (
        footage.frames(1 / LOOKS_A_SECOND),
        (footage.figure(one), footage.figure(other)),
    )
    frames = np.arange(0, footage.count, every)
    blocked = sight.reach(figures[0].eyes[frames], figures[1].eyes[frames], frames) < 1
    return np.repeat(blocked, every)[: footage.count] & figures[0].present & figures[1].present


def _hiding(
    footage: Footage, frames: range, hider: int, seeker: int | None, verb: str = "hides from"
) -> Iterator[Beat]:
    doing = "hides" if seeker is None else f"{verb} {footage.name(seeker)}"
    news = footage.frames(NEWS_FOR)
    for part, weight in ((frames[:news], HIDING), (frames[news:], STILL_HIDING)):
        yield Beat(Occasion.HIDING, part, weight, f"{footage.name(hider)} {doing}", hider, seeker)


def _largest_other(footage: Footage, row: int) -> int | None:
    others = (each for each in footage.featured if each != row)
    return max(others, key=lambda each: footage.figure(each).build.length, default=None)
