"""Where a character can be ridden: on the seats that are marked on it, or else on its back."""

from typing import Any

import numpy as np

from ...core.perform.names import words
from ...core.world.arrays import Floats, turned
from ...core.world.interactions import as_point
from ...core.world.riding import Seat
from ..rigs.parts import parts_of
from ..spatial.stance import placed_within

SEAT, SADDLE = "seat", "saddle"
DECIMALS = 3


def marked_seats(root: Any) -> list[tuple[str, Any]]:
    """The names and places, in its own space, of its Seat and Saddle empties and its Seat bones."""
    marked = []
    for part in parts_of(root):
        if part.type == "EMPTY" and part != root and {SEAT, SADDLE} & set(words(part.name)):
            marked.append((part.name, placed_within(part, root).translation))
        for bone in part.data.bones if part.type == "ARMATURE" else ():
            if SEAT in words(bone.name):
                marked.append((bone.name, placed_within(part, root) @ bone.head_local))
    return sorted(marked, key=lambda each: each[0])


def read_seats(
    root: Any, matrix: Any, feet: Floats, heading: float, scale: float
) -> tuple[Seat, ...]:
    """For a character that starts at a matrix. One straddles a Saddle, and sits in a Seat."""
    seats = []
    for name, place in marked_seats(root):
        own = turned(np.array(matrix @ place) * scale - feet, -heading).round(DECIMALS)
        seats.append(Seat(as_point(own), is_astride=SADDLE in words(name)))
    return tuple(seats)
