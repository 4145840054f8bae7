"""Moving and stretching a beat: which times can be met, and what follows it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..world.beats import NO_LEG, Beat

SAME_LENGTH = 1  # steps, which rounding to frames can add or take


class Retiming(NamedTuple):
    start: int
    end: int
    """Steps."""
    held_by: Beat | None = None
    """The beat that it cannot get ahead of, if that was asked."""
    is_shortest: bool = False
    """It was asked to be shorter than it can be."""
    overlaps: tuple[str, ...] = ()
    """The keys of those that it used to wait for, and now begins during."""


def nearest_timing(beats: Sequence[Beat], beat: Beat, start: int, end: int) -> Retiming:
    """As near to some steps as a beat can come. One that is only moved keeps its length."""
    earlier = [each for each in beats if _comes_before(each, beat)]
    limits = [(min(_frees_at(each, beat), beat.start), each) for each in earlier]
    earliest, held_by = max(limits, key=lambda limit: limit[0], default=(0, None))
    length, shortest = beat.end - beat.start, min(beat.shortest, beat.end - beat.start)
    if abs(end - start - length) <= SAME_LENGTH:
        first = max(start, earliest)
        last = first + length
    else:
        first = max(min(start, end - shortest) if end == beat.end else start, earliest)
        last = max(end, first + shortest)
    overlaps = tuple(each.key for each in earlier if each.end > first and each.line)
    is_shortest = last - first == shortest and end - start < shortest - SAME_LENGTH
    return Retiming(first, last, held_by if start < earliest else None, is_shortest, overlaps)


def following(beats: Sequence[Beat], beat: Beat, timing: Retiming) -> dict[int, tuple[int, int]]:
    """By place: where it and those that wait for it are likely to be, before it is baked."""
    moved = {beat.key: (timing.start - beat.start, timing.end - beat.end)}
    places = {}
    for place, each in sorted(enumerate(beats), key=lambda pair: pair[1].number):
        if each.key != beat.key and each.after in moved and not each.cue:
            shift = moved[each.after][0 if each.begins_with else 1]
            moved.setdefault(each.key, (shift, shift))
        if each.key and each.key in moved:
            places[place] = each.start + moved[each.key][0], each.end + moved[each.key][1]
    return places


def tail_of(beat: Beat) -> int:
    """The steps that follow the travel by whose pace its length can be changed."""
    return 0 if beat.leg == NO_LEG else beat.end - beat.arrives


def _comes_before(earlier: Beat, beat: Beat) -> bool:
    """In the same text, or the same character's goals."""
    is_same_list = (
        earlier.source == beat.source if beat.line else earlier.character == beat.character
    )
    is_same_kind = bool(earlier.key) and bool(earlier.line) == bool(beat.line)
    return is_same_kind and is_same_list and earlier.number < beat.number


def _frees_at(earlier: Beat, beat: Beat) -> int:
    """Beats that need nothing of each other may overlap, but they begin in their order."""
    return earlier.end if set(earlier.needs) & set(beat.needs) else earlier.start
