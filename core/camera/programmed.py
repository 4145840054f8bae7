"""Puts the cameras and lamps that a program has placed into the film."""

from bisect import bisect_left, bisect_right

import numpy as np

from ..world.arrays import Mask, length
from ..world.smoothing import resampled
from ..world.stretches import as_slice, mask_of, middle, runs
from .beats import Action
from .beats.cognitive.rigging import LampKey, PlacedShot, Rig
from .brief import Pin
from .footage import Footage
from .lighting import JOBS, Job
from .placing import Placed
from .shots import Lamp, Shot
from .vocabulary import Fragment, Placement, Size

STILL = 0.01  # metres
NEAREST_LAMP = 0.01  # metres


def place_programmed(footage: Footage, action: Action, locked: list[Placed]) -> list[Placed]:
    """Locked shots and `Camera:` lines keep their frames."""
    taken = [each.frames for each in locked] + [note.frames for note in action.notes]
    free = ~mask_of(taken, footage.count)
    return [
        _placed(footage, shot, part)
        for shot in action.rig.shots
        for part in _claim(free, shot.frames)
    ]


def _claim(free: Mask, frames: range) -> list[range]:
    """The free stretches of some frames, counted from their first."""
    parts = runs(free[as_slice(frames)])
    free[as_slice(frames)] = False
    return parts


def _placed(footage: Footage, shot: PlacedShot, part: range) -> Placed:
    frames, views = shot.frames[as_slice(part)], shot.views[as_slice(part)]
    look_at, at = shot.look_at[as_slice(part)], middle(frames)
    subject = min(
        footage.featured or [0],
        key=lambda row: float(length(footage.figure(row).head[at] - look_at[at - frames.start])),
    )
    travels, turns = (length(np.ptp(each, axis=0)) > STILL for each in (views.position, look_at))
    fragment = Fragment.TRACK if travels else Fragment.PAN if turns else Fragment.STATIC
    first, last = footage.first + frames[0], footage.first + frames[-1]
    framing = Size.FULL_SHOT, Placement.FIXED, fragment  # its size is measured later
    listed = Shot(first, last, footage.name(subject), "", *framing, shot.reason)
    return Placed(None, Pin(listed), frames, views)


def is_lit(rig: Rig, frames: range) -> bool:
    return any(_during(keys, frames) for keys in rig.lamps.values())


def relit(rig: Rig, frames: range, usual: tuple[Lamp, ...], uses_lights: bool) -> tuple[Lamp, ...]:
    """The program's lamps in place of the director's, which are dark unless Lights is on."""
    lamps = []
    for job, lamp in zip(JOBS, usual, strict=True):
        if keys := _during(rig.lamps.get(job.name.lower(), []), frames):
            lamps.append(_lamp(job, keys, frames))
        else:
            lamps.append(lamp if uses_lights else lamp._replace(brightness=0.0))
    while lamps and not lamps[-1].brightness:
        lamps.pop()
    return tuple(lamps)


def _during(keys: list[LampKey], frames: range) -> list[LampKey]:
    first = bisect_right(keys, frames.start, key=lambda key: key.frames.stop)
    return keys[first : bisect_left(keys, frames.stop, key=lambda key: key.frames.start)]


def _lamp(job: Job, keys: list[LampKey], frames: range) -> Lamp:
    given = np.array([key.frames.start for key in keys], dtype=float)
    ends = np.array([(key.position, key.target) for key in keys])
    position, target = resampled(ends, given, np.array(frames, dtype=float)).swapaxes(0, 1)
    distance = max(float(length(target[0] - position[0])), NEAREST_LAMP)
    return Lamp(job.name, position, target, keys[len(keys) // 2].brightness, job.width * distance)
