"""Continuity notes: what a film was cut for, kept so that the next one can follow it."""

import json
from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    """The numbers are stored in users' files."""

    ORDER = 0
    """From a goal, a table or a program."""
    DEED = 1
    """From a story."""
    LINE = 2
    CAMERA = 3


class Cue(NamedTuple):
    """Something that a cut may be timed to."""

    kind: Kind
    actor: str
    label: str
    start: int
    stop: int
    """Frames of the timeline."""

    @property
    def frames(self) -> range:
        return range(self.start, self.stop)


class Role(NamedTuple):
    identity: int
    name: str
    importance: float


class Style(NamedTuple):
    """All that the animator tells the director, apart from single shots."""

    settings: str
    """A digest."""
    cast: tuple[Role, ...]

    def matches(self, other: "Style") -> bool:
        """Someone who joins or leaves the cast is no change of style."""
        matters = {role.identity: role.importance for role in other.cast}
        return self.settings == other.settings and all(
            matters.get(role.identity, role.importance) == role.importance for role in self.cast
        )


class Continuity(NamedTuple):
    style: Style
    cues: tuple[Cue, ...]
    last_frame: int
    key_side: float

    def to_text(self) -> str:
        return json.dumps(self)

    @classmethod
    def from_text(cls, text: str) -> "Continuity | None":
        """None for a film that was cut before there were such notes."""
        if not text:
            return None
        (settings, cast), cues, last_frame, key_side = json.loads(text)
        style = Style(settings, tuple(Role(*role) for role in cast))
        cues = tuple(Cue(Kind(kind), *rest) for kind, *rest in cues)
        return cls(style, cues, last_frame, key_side)
