"""What an action declares. Verbs, goals, stories and the performer all read this."""

from enum import Enum, auto
from typing import NamedTuple

from .keyframes import Keyframes

BODY_PARTS = (
    *("", "head", "brow", "cheek", "mouth", "ear", "chest", "belly", "back"),
    *("shoulder", "arm", "forearm", "hand", "hip", "knee"),
)
"""Where a hand can go. Goals store their places here, so add to the end."""


class Kind(Enum):
    GESTURE = auto()
    """Of the upper body, so it can be played while walking or sitting."""
    WHOLE_BODY = auto()
    TOUCH = auto()
    """A hand goes on a thing or on a part of a body. With neither, it is mimed."""
    POSTURE = auto()
    """It lasts until there is something else to do."""
    PAIR = auto()
    BESIDE = auto()
    """It lasts while two walk side by side."""


class Support(Enum):
    """What a posture needs."""

    NONE = auto()
    FLOOR = auto()
    """A body's length of it. Of an action for two, the partner is on it."""
    BED = auto()
    THING = auto()
    WALL = auto()
    SEAT = auto()


class Meeting(NamedTuple):
    """How near two partners come."""

    landmark: str = "chest"
    gap: float = 0.0
    """Between that landmark of each, in the mean of their arms' lengths."""
    slack: float | None = None
    """The most that the two may differ in height, likewise. The taller stoops for the rest."""


class Action(NamedTuple):
    number: int
    """Of its verb. It is stored in takes and in goals."""
    name: str
    description: str
    kind: Kind
    keys: Keyframes
    feeling: str = ""
    """What doing it stirs."""
    part: str = ""
    """Of a body: where the hand goes if no other part is named."""
    parts: tuple[str, ...] = ()
    """Those that may be named."""
    takes_both_hands: bool = False
    support: Support = Support.NONE
    meeting: Meeting | None = None
    reaction: Keyframes | None = None
    """The partner's keys, to the same timing."""
    partner_feeling: str = ""
    fells: bool = False
    """The reaction is a posture, on the floor."""
    is_a_blow: bool = False
    parries: bool = False
    stirs_after: float = 0.0
    """Seconds until the partner feels it."""

    def keys_of(self, is_reaction: bool) -> Keyframes:
        return self.reaction if is_reaction and self.reaction else self.keys

    def lasts(self, is_reaction: bool) -> bool:
        """Whether that part in it is a posture."""
        return self.fells if is_reaction else self.kind == Kind.POSTURE
