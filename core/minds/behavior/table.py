"""A behavior table, once it has been read and checked."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from ...motion.styles import Blend
from ...orders.verb import Verb
from ...vocabulary.percepts import Condition
from ...world.arrays import Floats

USUAL_LEAST_DURATION = 1.0


class Mode(Enum):
    HIGHEST = "highest"
    PROPORTIONAL = "proportional"


class Travel(NamedTuple):
    """How an action moves: by a route, in a style, or by whichever of the two its target allows."""

    route: Verb | None
    blend: Blend
    needs_target: bool = False
    approaches: bool = False
    """It is over once its target is within reach."""
    takes_target: bool = False
    """Some part of its blend needs one."""
    is_3d: bool = False


class Pace(NamedTuple):
    """A speed is the sum of these. All zero leaves it to the style."""

    metres_a_second: float = 0.0
    of_own: float = 0.0
    of_top: float = 0.0


@dataclass(frozen=True)
class Action:
    name: str
    travel: Travel
    clip: str = ""
    sound: str = ""
    target: str = ""
    """With none, the action is about whatever the percept that most favours it has noticed."""
    pace: Pace = field(default_factory=Pace)
    distance: float = 0.0
    least_duration: float = USUAL_LEAST_DURATION
    interrupts: bool = False
    consumes: str = ""


class PerceptRow(NamedTuple):
    label: str
    condition: Condition


class Drive(NamedTuple):
    name: str
    starts: tuple[float, float]
    """Each creature's first level lies between these."""
    rises: float
    """In a second."""
    effects: tuple[float | None, ...]
    """For each action: the change in a second that takes the place of the rise, or None."""


@dataclass(frozen=True, eq=False)
class Table:
    actions: tuple[Action, ...]
    percepts: tuple[PerceptRow, ...]
    weights: Floats
    """By percept and action."""
    drives: tuple[Drive, ...] = ()
    mode: Mode = Mode.HIGHEST
