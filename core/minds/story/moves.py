"""Moves: the atomic actions that a verb comes to, once all that it needs is filled in."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from ...orders import verbs
from ...orders.order import Order
from ...orders.verb import Ends, Verb
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats
from ...world.interactions import Point
from .conditions import Awaited
from .syntax import Length

Spots = tuple[Floats, Floats]
"""Points to choose from, and how many metres each is from the best."""
RUN, BRISK, AMBLE = 0.0, 1.4, 0.6
"""Paces: factors on a character's speed, or zero for its fastest."""
TIMED = {verbs.WAIT, verbs.FOLLOW, verbs.CHASE, verbs.FLEE, verbs.WANDER}
"""The orders that go on for as long as the line says."""


class Aside(Enum):
    """What is done with the voice, the head or a hand, and so can go on during an order."""

    SAY = "say"
    SAY_UNSEEN = "say unseen"
    LOOK = "look"
    POINT = "point"
    NOD = "nod"
    SHAKE = "shake"
    GLANCE = "glance"
    CLIP = "clip"


class Wings(NamedTuple):
    """Where someone may come into the scene, or go out of it."""

    choices: tuple[Spots, ...]
    seen_from: Floats
    """A point from which it had better be hidden."""


@dataclass(frozen=True, eq=False)
class Move:
    """Characters and things are indices into the Surroundings."""

    actor: int
    deed: Verb | Aside
    target: int = NOTHING
    thing: int = NOTHING
    """The prop that it is done with."""
    spots: tuple[Spots, ...] = ()
    """Where to go. Each is the fallback for the one before."""
    place: str = ""
    """What the spots are called, or a voice that has no body."""
    point: Floats | None = None
    """Where to put something, or what to face."""
    heading: float | None = None
    turn: float = 0.0
    """Radians to the left of however it then stands."""
    pace: float = 1.0
    walk: int = 0
    """A place in WALKS."""
    flies: bool = False
    passing: bool = False
    """It need not stop there."""
    by_frame: float | None = None
    lasts: Length | None = None
    until: Awaited | None = None
    words: str = ""
    """What is said, or the name of a clip."""
    listeners: tuple[int, ...] = ()
    part: str = ""
    """Of a body, where a hand goes."""
    start: Floats | None = None
    """About where its actor will be as it begins."""
    waypoints: tuple[Point, ...] = ()
    enters_from: Wings | None = None
    brings: tuple[int, ...] = ()
    """The props that it has with it in the wings."""
    exits_to: Wings | None = None

    @property
    def travels(self) -> bool:
        """Whether it takes its actor up to something."""
        if not isinstance(self.deed, Verb):
            return False
        return self.deed.ends == Ends.ON_ARRIVAL or bool(self.deed.interaction and self.target >= 0)

    @property
    def is_order(self) -> bool:
        """Whether it needs more of its actor than to wait."""
        return isinstance(self.deed, Verb) and self.deed is not verbs.WAIT

    @property
    def is_elastic(self) -> bool:
        """Whether it can be given any time."""
        return isinstance(self.deed, Aside) or self.deed in TIMED

    @property
    def turns(self) -> bool:
        return self.deed is verbs.FACE

    @property
    def sits(self) -> bool:
        return self.deed is verbs.SIT

    @property
    def slides(self) -> bool:
        return self.deed in (verbs.PUSH_IN, verbs.PULL_OUT)

    @property
    def trails(self) -> bool:
        return self.deed in (verbs.FOLLOW, verbs.ACTION_VERBS["walk hand in hand"])


WAITING = Order(verbs.WAIT.number)


def facing(target: int) -> Order:
    return Order(verbs.FACE.number, target, keeps_on=True)


def pause(length: Length) -> Move:
    return Move(NOTHING, verbs.WAIT, lasts=length)
