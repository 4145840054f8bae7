"""A script, whatever format it came in: scenes of speeches and directions."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class Heard(Enum):
    """Where a speech comes from."""

    ON = 0
    OFF = 1
    """From just out of sight."""
    OVER = 2
    """From nowhere in the scene: narration, a telephone or a radio."""


class Direction(NamedTuple):
    text: str


class Remark(NamedTuple):
    """What is printed and not acted, such as a shot or a title card."""

    text: str


class Speech(NamedTuple):
    cue: str
    """Who speaks, as it was typed, without any extension such as (V.O.)."""
    parts: tuple[str | Direction, ...]
    heard: Heard = Heard.ON
    is_dual: bool = False
    """Said at the same time as the speech before it."""


Event = Speech | Direction | Remark


class Billing(NamedTuple):
    """A line of a cast list."""

    name: str
    note: str = ""


@dataclass
class Scene:
    heading: str = ""
    location: tuple[str, ...] = ()
    """From the whole to the part, if the heading gives it."""
    is_exterior: bool = False
    events: list[Event] = field(default_factory=list)

    @property
    def speeches(self) -> list[Speech]:
        return [event for event in self.events if isinstance(event, Speech)]


@dataclass
class Screenplay:
    title: str = ""
    scenes: list[Scene] = field(default_factory=list)
    cast_list: list[Billing] = field(default_factory=list)
    is_for_the_stage: bool = False
