"""What a verb declares. The pipeline, the goal panel, gaze and the director all read this."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..motion.bodies import NOBODY
from ..motion.crowd import LOOK_EVERY
from ..navigation.aims import Aim
from ..world.arrays import Floats, Ints, Mask
from .interactions.interaction import Interaction
from .view import View


class Needs(Enum):
    """What an order's target must be."""

    TARGET = auto()
    TARGET_OR_NOT = auto()
    NOTHING = auto()
    CURVE = auto()
    PROP = auto()


class Ends(Enum):
    ON_ARRIVAL = auto()
    ON_A_CATCH = auto()
    """Which may never come."""
    WHEN_DONE = auto()
    NEVER = auto()
    """Its mind ends it."""


class Gaze(Enum):
    """When a character looks at its order's target."""

    NEVER = auto()
    WHEN_NEAR = auto()
    ALWAYS = auto()
    OVER_THE_SHOULDER = auto()


class GoalItem(NamedTuple):
    """How a verb is offered in the goal panel."""

    number: int
    """It is stored in users' files."""
    description: str
    icon: str
    settings: tuple[str, ...]


def at_each_look(view: View) -> Mask:
    """Members on foot act on their aims only when they look round."""
    bodies = view.bodies
    if view.step % LOOK_EVERY == 0:
        return bodies.present
    return (bodies.crowd == NOBODY) | bodies.aloft | view.navigation.aims.is_exact


@dataclass(frozen=True, eq=False)
class Verb:
    number: int
    """It is stored in takes."""
    name: str
    run: Callable[[View, Ints], Aim] | Interaction
    """The aim of some rows, who may be any mix of agents, members and fliers.

    An interaction needs the ground, and is refused by whoever is aloft.
    """
    ends: Ends = Ends.WHEN_DONE
    needs: Needs = Needs.TARGET
    gaze: Gaze = Gaze.NEVER
    stays_put: bool = False
    """It goes nowhere, so it keeps its arrival slot."""
    goal: GoalItem | None = None
    due: Callable[[View], Mask] = at_each_look
    """Whose aims are worked out again at this step."""
    is_acted: bool = False
    """Running it records an act, so it runs even for one who follows its last bake."""

    def __deepcopy__(self, memo: dict[int, object]) -> "Verb":
        return self

    @property
    def interaction(self) -> Interaction | None:
        return self.run if isinstance(self.run, Interaction) else None

    def running(self, view: View) -> Mask:
        return (view.orders.verb == self.number) & view.orders.is_running


def ordered_speed(view: View, rows: Ints, flat_out: bool = False) -> Floats:
    """The order's speed, or else each one's own."""
    bodies, asked = view.bodies, view.navigation.aims.asked_speed.take(rows)
    usual, hurry = bodies.speed.take(rows), bodies.hurry.take(rows)
    speed = np.where(asked > 0, asked, bodies.top_speed.take(rows) if flat_out else usual)
    # Hurry makes a walker run, but adds nothing to what is a run already.
    return np.minimum(speed * hurry, np.maximum(speed, usual * hurry))
