"""What stories know of a scene beyond its geometry: how each thing would be described."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from hashlib import sha256

import numpy as np

from .arrays import Floats

QUANTITIES = {"a lot of": 10, "many": 8, "several": 6, "a few": 4, "a couple": 2, "any": 1}
CLOSE = 1.5  # metres between two things
NAME_DIGITS = 16


class Sort(IntEnum):
    SOLID = 0
    MARK = 1
    """An empty, or something flat on the floor."""
    ROOM = 2
    CURVE = 3
    CHARACTER = 4
    CROWD = 5


@dataclass(frozen=True, eq=False)
class Thing:
    """One object, in a box that is upright and turned to its front."""

    name: str
    sort: Sort
    centre: Floats
    half: Floats
    """From the centre to the front, the left and the top."""
    front: float = -np.pi / 2
    """Anticlockwise from +X."""
    noun: str = ""
    colour: str = ""
    shape: str = ""
    owner: str = ""
    rests_on: str = ""
    """What the animator says it is on or in, whatever the geometry suggests."""
    part_of: str = ""
    fixed: str = ""
    """Why it cannot be moved or directed, with the remedy."""
    pronoun: str = ""
    clips: tuple[str, ...] = ()
    is_stand_in: bool = False
    """It lasts only while a story declares it."""
    has_walls: bool = False
    """Of a stand-in for a room: it was built as a stage set, open at its front."""
    hinge: Floats | None = None
    """Of a door that is free to swing: a point on the line that it turns about."""
    outline: Floats | None = None
    """A room's triangles."""
    region_cells: tuple[int, int] = (0, 0)
    """How far a room's corners reach across it and along it. Zero is automatic."""


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    loudness: Floats
    """From 0 to 1, at each step that it lasts."""


def recording_name(speaker: str, words: str) -> str:
    return "line " + sha256(f"{speaker}\n{words}".encode()).hexdigest()[:NAME_DIGITS]


@dataclass(frozen=True, eq=False)
class Semantics:
    things: tuple[Thing, ...] = ()
    quantities: dict[str, int] = field(default_factory=QUANTITIES.copy)
    close: float = CLOSE
    recordings: tuple[Recording, ...] = ()
    """For the spoken lines, in their order."""
    attached: tuple[Recording, ...] = ()
    scratch: tuple[Recording, ...] = ()
    """Both are tied to their lines, by `recording_name`."""

    @cached_property
    def recordings_by_name(self) -> dict[str, Recording]:
        return {each.name: each for each in (*self.scratch, *self.recordings, *self.attached)}

    def recording_for(self, speaker: str, words: str, place: int | None) -> Recording | None:
        """The animator's own come first. `place` is the line's among those that are spoken."""
        tied = self.recordings_by_name.get(recording_name(speaker, words))
        is_in_order = place is not None and place < len(self.recordings)
        return self.recordings[place or 0] if is_in_order and tied not in self.attached else tied

    offstage: frozenset[str] = frozenset()
    """The names of those who begin there."""
    seated: tuple[tuple[str, str], ...] = ()
    """Those who begin so, each with its seat."""
    audience: float = -np.pi / 2
    """The direction in which it sits, anticlockwise from +X."""
    restlessness: float = 0.0

    @cached_property
    def named(self) -> dict[str, Thing]:
        return {thing.name: thing for thing in self.things}
