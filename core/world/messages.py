"""What Offbook tells the animator, and the remedies it can offer."""

from dataclasses import dataclass
from enum import Enum


class Level(Enum):
    INFO = 0
    WARNING = 1
    ERROR = 2


class Remedy(Enum):
    """What a message's button does, and what it reads from `Fix.values`."""

    ADD_PASSAGE = 1  # the middle of the sill (x, y, z), heading, depth, width, height
    EXTEND_RANGE = 2  # the new last frame
    FIT_TO_SET = 4  # how many times too large the set is
    SET_ARRIVAL = 5  # which goal, the new frame
    MAKE_OVERRIDE = 6


@dataclass(frozen=True)
class Fix:
    remedy: Remedy
    values: tuple[float, ...] = ()


@dataclass(frozen=True)
class Message:
    level: Level
    text: str
    subject: str = ""
    """The name of the object that it is about."""
    frame: int | None = None
    fix: Fix | None = None
    source: str = ""
    """The name of the text that it is about."""
    line: int = 0
    """Of that text, from 1."""
    member: int = 0
    """If the subject is a crowd: which of its members, from 1."""


class OffbookError(Exception):
    """A refusal. Its text names what is wrong and the remedy."""

    def __init__(
        self, text: str, subject: str = "", fix: Fix | None = None, source: str = "", line: int = 0
    ) -> None:
        super().__init__(text)
        self.message = Message(Level.ERROR, text, subject, fix=fix, source=source, line=line)
