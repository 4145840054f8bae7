"""The words that describe a shot. The numbers are stored in users' files."""

from enum import IntEnum
from typing import NamedTuple


class Term(IntEnum):
    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ").replace("e up", "e-up").replace("o by", "o-by")


class Size(Term):
    EXTREME_CLOSE_UP = 0
    CLOSE_UP = 1
    MEDIUM_CLOSE_UP = 2
    MEDIUM_SHOT = 3
    FULL_SHOT = 4
    LONG_SHOT = 5
    EXTREME_LONG_SHOT = 6


class Placement(Term):
    FIXED = 0
    """Wherever the view is best."""
    APEX = 1
    """Square to the line between two, with both in the frame."""
    EXTERNAL = 2
    """Over the other's shoulder."""
    INTERNAL = 3
    """From between the two, with the subject alone in the frame."""
    PARALLEL = 4
    """In profile."""
    POINT_OF_VIEW = 5
    """Through the other's eyes."""
    ESTABLISHING = 6
    INSERT = 7
    """Down on a thing, from beside whoever handles it."""


class Fragment(Term):
    STATIC = 0
    GO_BY = 1
    """The camera is still, and the subject crosses the frame."""
    PAN = 2
    TRACK = 3
    """The camera keeps its distance and its bearing."""
    FOLLOW = 4
    """The camera takes the subject's own way, behind it or ahead of it."""

    @property
    def travels(self) -> bool:
        return self >= Fragment.TRACK

    @property
    def turns(self) -> bool:
        return self >= Fragment.PAN


class Framing(NamedTuple):
    size: Size = Size.MEDIUM_SHOT
    placement: Placement = Placement.FIXED
    fragment: Fragment | None = None
    """With none, the camera follows what moves and holds on what does not."""


class Rule(IntEnum):
    IN_FRAME = 0
    UNHIDDEN = 1
    CLEAR_OF_BODIES = 2
    CLEAR_OF_SCENERY = 3
    INSIDE = 4
    EYE_LINE = 5
    LOOKING_ROOM = 6
    PAN_SPEED = 7
    LINE = 8
    SIDES = 9
    TRAVEL = 10
    JUMP = 11
    LENGTH = 12
    ESTABLISHED = 13
    SPEAKER_SEEN = 14
    ACTION_SEEN = 15
    THING_SEEN = 16
    READABLE = 17
    WHOLE_FACES = 18
    SET_END = 19
    EYE_LEVEL = 20
    CROWD_SEEN = 21


SPOILING = frozenset({Rule.IN_FRAME, Rule.UNHIDDEN, Rule.CLEAR_OF_BODIES, Rule.CLEAR_OF_SCENERY})
"""A shot that breaks one of these is of no use."""

BROKEN = {
    Rule.IN_FRAME: "The subject's head leaves the middle of the frame",
    Rule.UNHIDDEN: "The subject is hidden",
    Rule.CLEAR_OF_BODIES: "The camera comes within 0.3 m of a body",
    Rule.CLEAR_OF_SCENERY: "The camera passes through scenery",
    Rule.INSIDE: "An interior is filmed from outside",
    Rule.EYE_LINE: "The eyes are too high or too low in the frame",
    Rule.LOOKING_ROOM: "There is no room on the side that the subject looks to",
    Rule.PAN_SPEED: "The pan is too fast",
    Rule.LINE: "The cut crosses the line of action",
    Rule.SIDES: "The cut swaps two characters' sides",
    Rule.TRAVEL: "The cut reverses the direction of travel",
    Rule.JUMP: "The cut changes neither angle nor size enough",
    Rule.LENGTH: "The shot is under a second",
    Rule.ESTABLISHED: "A new place has no establishing shot",
    Rule.SPEAKER_SEEN: "A speaker is not seen during their line",
    Rule.ACTION_SEEN: "An action happens off screen",
    Rule.THING_SEEN: "The thing acted on is out of the picture",
    Rule.READABLE: "The subject is too small to be read",
    Rule.WHOLE_FACES: "The edge of the frame slices a face",
    Rule.SET_END: "The end of the set shows",
    Rule.EYE_LEVEL: "A close shot is more than 15 degrees above or below the eyes",
    Rule.CROWD_SEEN: "The crowd has not been seen for long",
}
