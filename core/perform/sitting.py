"""Acts out a Take's sittings: which clip plays, and how the body gets onto the real seat."""

from collections.abc import Sequence

import numpy as np

from ..world.arrays import UP, Floats, Ints, smoothstep
from ..world.business import (
    SIT,
    SIT_DOWN,
    STAND_UP,
    Sitting,
    steps_to,
)
from ..world.clips import NO_CLIP, Repertoire
from ..world.stage import Stage
from ..world.take import Take
from .limbs import Joints

HIPS_ABOVE_SEAT = 0.105  # of the leg's length
HOP = 0.15  # metres


def seatedness(sitting: Sitting, repertoire: Repertoire | None, steps: int) -> Floats:
    """At each step: 0 standing, and 1 seated."""
    now = np.arange(steps)
    weight = smoothstep((now - sitting.sits) / steps_to(repertoire, SIT_DOWN))
    if sitting.rises is None:
        return weight
    return weight * (1 - smoothstep((now - sitting.rises) / steps_to(repertoire, STAND_UP)))


def seatedness_of(take: Take, stage: Stage, row: int) -> Floats:
    """The same over all of a character's sittings."""
    steps, repertoire = take.clock.steps, stage.characters[row].repertoire
    own = [seatedness(each, repertoire, steps) for each in take.sittings if each.character == row]
    return np.max([np.zeros(steps), *own], axis=0)


def sitting_clips(take: Take, repertoires: dict[int, Repertoire]) -> Ints:
    """By step, for each of some characters, the clip that its sitting asks for, or NO_CLIP."""
    clips = np.full((take.clock.steps, len(repertoires)), NO_CLIP)
    columns = {row: column for column, row in enumerate(repertoires)}
    for row, _, sits, rises in (each for each in take.sittings if each.character in columns):
        repertoire, own = repertoires[row], clips[:, columns[row]]
        own[sits:rises] = repertoire.index(SIT)
        if repertoire.clip(SIT_DOWN):
            own[sits : sits + steps_to(repertoire, SIT_DOWN)] = repertoire.index(SIT_DOWN)
        if rises is not None:
            own[rises : rises + steps_to(repertoire, STAND_UP)] = repertoire.index(STAND_UP)
    return clips


def perch(stage: Stage, position: Floats, sittings: Sequence[Sitting]) -> None:
    """Hop those who have no clip to sit with onto their seats, in an array by step and row."""
    for sitting in sittings:
        repertoire = stage.character_at(sitting.character).repertoire
        if repertoire is None or repertoire.clip(SIT) is None:
            own = position[:, sitting.character]
            weight = seatedness(sitting, repertoire, len(own))[:, None]
            # It is up before it is over, to clear the edge.
            share = np.where(UP > 0, smoothstep(3 * weight), weight)
            own += (np.array(sitting.seat) - own) * share + UP * HOP * np.sin(np.pi * weight)


def shift_onto_seats(stage: Stage, take: Take, row: int, joints: Joints) -> Floats:
    """A clip was made for some seat. This takes the hips the rest of the way to the real one."""
    steps, repertoire = take.clock.steps, stage.characters[row].repertoire
    shift = np.zeros((steps, 3))
    for sitting in (each for each in take.sittings if each.character == row):
        weight = seatedness(sitting, repertoire, steps)
        if weight.max() == 1:
            hips = joints.legs[weight.argmax(), :, 0].mean(axis=0)
            wanted = np.array(sitting.seat) + UP * HIPS_ABOVE_SEAT * joints.leg_length
            shift += weight[:, None] * (wanted - hips)
    return shift
