"""Acts out a Take's sittings: which clip plays, and how the body gets onto the real seat."""

from collections.abc import Sequence

import numpy as np

from ..world.arrays import UP, Floats, Ints, smoothstep, turned
from ..world.clips import NO_CLIP, ClipSet
from ..world.interactions import (
    SIT,
    SIT_DOWN,
    STAND_UP,
    Sitting,
    steps_to,
)
from ..world.stage import Stage
from ..world.take import Take

HIPS_ABOVE_SEAT = 0.105  # of the leg's length
HOP = 0.15  # metres


def seatedness(sitting: Sitting, clip_set: ClipSet | None, steps: int) -> Floats:
    """At each step: 0 standing, and 1 seated."""
    now = np.arange(steps)
    weight = smoothstep((now - sitting.sits) / steps_to(clip_set, SIT_DOWN))
    if sitting.rises is None:
        return weight
    return weight * (1 - smoothstep((now - sitting.rises) / steps_to(clip_set, STAND_UP)))


def seatedness_of(take: Take, stage: Stage, row: int) -> Floats:
    """The same over all of a character's sittings."""
    steps, clip_set = take.clock.steps, stage.characters[row].clip_set
    own = [seatedness(each, clip_set, steps) for each in take.sittings if each.character == row]
    return np.max([np.zeros(steps), *own], axis=0)


def sitting_clips(take: Take, clip_sets: dict[int, ClipSet]) -> Ints:
    """By step, for each of some characters, the clip that its sitting asks for, or NO_CLIP."""
    clips = np.full((take.clock.steps, len(clip_sets)), NO_CLIP)
    columns = {row: column for column, row in enumerate(clip_sets)}
    for row, _, sits, rises in (each for each in take.sittings if each.character in columns):
        clip_set, own = clip_sets[row], clips[:, columns[row]]
        own[max(sits, 0) : rises] = clip_set.index(SIT)
        if clip_set.clip(SIT_DOWN) and sits >= 0:
            own[sits : sits + steps_to(clip_set, SIT_DOWN)] = clip_set.index(SIT_DOWN)
        if rises is not None:
            own[rises : rises + steps_to(clip_set, STAND_UP)] = clip_set.index(STAND_UP)
    return clips


def seat_track(sitting: Sitting, position: Floats, heading: Floats) -> Floats:
    """Where a seat is at each step, from its sitter's track. It keeps its place on a deck."""
    sits = min(max(sitting.sits, 0), len(heading) - 1)
    return position + turned(np.array(sitting.seat) - position[sits], heading - heading[sits])


def perch(stage: Stage, position: Floats, heading: Floats, sittings: Sequence[Sitting]) -> None:
    """Hop those who have no clip to sit with onto their seats, in an array by step and row."""
    for sitting in sittings:
        clip_set = stage.character_at(sitting.character).clip_set
        if clip_set is None or clip_set.clip(SIT) is None:
            own = position[:, sitting.character]
            weight = seatedness(sitting, clip_set, len(own))[:, None]
            # It is up before it is over, to clear the edge.
            share = np.where(UP > 0, smoothstep(3 * weight), weight)
            seat = seat_track(sitting, own, heading[:, sitting.character])
            own += (seat - own) * share + UP * HOP * np.sin(np.pi * weight)
