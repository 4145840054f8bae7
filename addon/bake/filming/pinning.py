"""Hands the listed shots to the director as pins, and says what became of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....core.camera import Pin, Shot
from ....core.camera.optics import Views
from ....core.world.messages import Level, Message
from ....core.world.stretches import middle, runs
from .listing import Entry, Fate

MOST_TURNED_DOWN = 5  # angles, after which the first comes round again


def pin_for(entry: Entry, views: Views | None) -> Pin:
    """`views` are its camera's, if it has one."""
    shot = entry.shot if entry.is_the_directors else replace(entry.shot, digest="")
    pin = Pin(shot, is_sized=entry.is_sized and entry.fate != Fate.REFRAME)
    if views is None:
        return pin
    yaw = float(views.yaw[middle(range(len(views.yaw)))])
    if entry.fate == Fate.ANOTHER_ANGLE:
        return replace(pin, avoid=(*entry.turned_down, yaw)[-MOST_TURNED_DOWN:])
    if entry.fate == Fate.RESIZE:
        return replace(pin, like=yaw)
    like = yaw if entry.fate == Fate.REFRAME else None
    return replace(
        pin, shot=replace(shot, views=views), like=like, is_loose=entry.fate == Fate.HOLD
    )


def what_changed(shots: Sequence[Shot], pins: Sequence[Pin]) -> list[Message]:
    """Nothing if the film is as it was, or is new from end to end."""
    is_new = [not shot.has_pins_camera for shot in shots]
    is_retimed = [
        shot.pin is not None
        and shot.has_pins_camera
        and (shot.shift != 0 or shot.frames != pins[shot.pin].shot.frames)
        for shot in shots
    ]
    changed = [shot for shot, *how in zip(shots, is_new, is_retimed, strict=True) if any(how)]
    if all(is_new) or not changed:
        return []
    sentences = [
        f"{_named(which)} {'was' if sum(which) == 1 else 'were'} {what}."
        for which, what in ((is_new, "filmed anew"), (is_retimed, "retimed"))
        if any(which)
    ]
    if len(changed) < len(shots):
        sentences.append("The rest of the cut is as it was.")
    return [Message(Level.INFO, " ".join(sentences), frame=changed[0].first)]


def _named(which: list[bool]) -> str:
    """Such as `Shots 2, 3 and 7 to 9`."""
    parts = []
    for run in runs(np.array(which)):
        numbers = [str(index + 1) for index in run]
        parts += [f"{numbers[0]} to {numbers[-1]}"] if len(run) > 2 else numbers
    listed = " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
    return f"Shot {listed}" if sum(which) == 1 else f"Shots {listed}"
