"""The notes that are pinned to beats, as the Stage's pins."""

from typing import Any

from ...core.world.beats import Blocking, Pin, Timing
from ...core.world.clock import Clock


def pins_of(notes: list[tuple[int, Any]], clock: Clock, scale: float) -> tuple[Pin, ...]:
    """From notes, each with its character's row. All of those on one beat make one pin."""
    by_beat: dict[tuple[int, str], list[Any]] = {}
    for row, note in notes:
        by_beat.setdefault((row, note.beat), []).append(note)
    return tuple(
        Pin(row, beat, own[0].label, _timing(own, clock), _blocking(own, scale))
        for (row, beat), own in by_beat.items()
    )


def _timing(notes: list[Any], clock: Clock) -> Timing | None:
    note = next((note for note in notes if note.kind == "RETIME"), None)
    if note is None:
        return None
    start, overlaps = max(clock.seconds(note.first), 0.0), tuple(note.overlaps.splitlines())
    return Timing(start, note.length / clock.fps or None, note.leg, note.tail, overlaps)


def _blocking(notes: list[Any], scale: float) -> tuple[tuple[int, Blocking], ...]:
    by_leg: dict[int, Blocking] = {}
    for note in (note for note in notes if note.kind != "RETIME"):
        blocking, (x, y, z) = by_leg.get(note.leg, Blocking()), note.location * scale
        if note.kind == "WAYPOINT":
            by_leg[note.leg] = blocking._replace(waypoints=(*blocking.waypoints, (x, y, z)))
        else:
            heading = note.heading if note.is_turned else None
            by_leg[note.leg] = blocking._replace(mark=(x, y, z), heading=heading)
    return tuple(sorted(by_leg.items()))
