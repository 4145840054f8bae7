"""Puts those who are riding when the shot opens on their mounts."""

from collections.abc import Iterator

import numpy as np

from ..minds.goals.kinds import rides_first
from ..motion.aboard import Aboard
from ..orders.riding import free_seat, get_on, seat_riders
from ..orders.view import View
from ..world.arrays import Ints, turned
from ..world.stage import Character, Stage


def first_riders(stage: Stage) -> Ints:
    """The single characters among them, who need no room of their own."""
    rows = [row for row, _ in _pairs(stage) if row < len(stage.characters)]
    return np.array(rows, dtype=int)


def mount_riders(view: View, aboard: Aboard) -> None:
    bodies = view.bodies
    for row, mount in _pairs(view.stage):
        is_there = bodies.present[row] and bodies.present[mount] and not bodies.tracked[row]
        if is_there and (seat := free_seat(view, mount, row)) is not None:
            view.riders.seat[row] = seat
            bodies.impose(row, heading=bodies.heading[mount])
            get_on(view, row, mount, at_once=True)
    seat_riders(view, aboard)


def _pairs(stage: Stage) -> Iterator[tuple[int, int]]:
    """A character must be parented to its mount, or have been put on it. A crowd need not."""
    for place, character in enumerate(stage.directed):
        if character.mount is not None:
            yield place, character.mount
        elif (target := rides_first(character)) is not None:
            rows, mounts = np.flatnonzero(stage.casting == place), stage.rows_meant_by(target)
            is_single = len(mounts) == 1 and mounts[0] < len(stage.characters)
            if place >= len(stage.characters) or not is_single:
                yield from zip(rows.tolist(), np.roll(mounts, -place).tolist(), strict=False)
            elif _is_over(character, stage.characters[mounts[0]]):
                yield place, int(mounts[0])


def _is_over(rider: Character, mount: Character) -> bool:
    ahead, aside, _ = turned(rider.position - mount.position, -mount.heading)
    return bool(abs(aside) < mount.radius and abs(ahead) < max(mount.length / 2, mount.radius))
