"""What the director is asked for, and told of the scene beyond the Stage and the Take."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from ..world.arrays import Floats
from ..world.stage import Text
from ..world.triangles import TriangleTree
from .continuity import Continuity
from .figures import Figure
from .optics import Gate
from .shots import Shot

CLASSICAL = "classical"


class Caster(Protocol):
    def first_hits(self, starts: Floats, ends: Floats) -> tuple[object, Floats]:
        """What each segment meets first, and the fraction of the way to that, or 1."""


class Taste(NamedTuple):
    shot_length: float = 3.5
    """The usual one, in seconds."""
    closeness: float = 0.0
    """From -1 to 1."""
    movement: float = 0.5
    """From 0 to 1."""
    lenses: tuple[float, float] = (18.0, 85.0)
    lights: bool = False


class Handling(NamedTuple):
    """How a style has its cameras handled and cut."""

    pace: float = 1.0
    """On the usual length of a shot."""
    closer: float = 0.0
    """Added to the taste's closeness."""
    sway: float = 0.0
    """Of the frame's height."""
    arc: float = 2 * math.pi
    """Within which all cameras stand, about the set's open side."""


class Watch(NamedTuple):
    """An event to look out for: one comes near another, or is far from it."""

    who: str
    near: bool
    whom: str
    distance: float = 0.0
    """Zero is automatic."""
    where: str = ""
    """The line or row that asks for it, for messages."""


class Note(NamedTuple):
    """`Camera: close-up on Mia`, from a story or a marker."""

    words: str
    seconds: float
    where: str


@dataclass(frozen=True, eq=False)
class Pin:
    """A shot whose frames are settled."""

    shot: Shot
    """With views, its camera is settled too. Without, one is found for its framing."""
    avoid: tuple[float, ...] = ()
    """The yaws of the cameras that have been turned down for it."""
    like: float | None = None
    """The yaw that its camera should keep to."""
    is_loose: bool = False
    """It follows the action, and is shot again or given up if it comes to break a rule."""
    is_sized: bool = False
    """Its size was asked for. If it comes to break a rule, it is shot again at that size."""


class Crossing(NamedTuple):
    """An entrance from the wings, or an exit to them."""

    row: int
    frame: int
    """Its first on stage, or its last."""
    is_an_exit: bool
    unseen: range
    """The frames of it that pass offstage."""
    sill: Floats
    outward: Floats
    """Flat. It is zero unless a Place tells where the wall is."""


@dataclass(frozen=True, eq=False)
class Brief:
    taste: Taste = field(default_factory=Taste)
    gate: Gate = field(default_factory=Gate)
    style: str = CLASSICAL
    """The name of a preset."""
    handling: Handling = field(default_factory=Handling)
    """As the style and the user's idioms have it. Filming fills it in."""
    figures: Mapping[int, Figure] = field(default_factory=dict)
    """The bodies that were measured, by row, all on the same frames. The rest are estimated."""
    member_sizes: Floats | None = None
    """The radius and height of each crowd member. Without them, all are like their crowd."""
    importance: Mapping[int, float] = field(default_factory=dict)
    """By place among the Stage's `directed`, where it is not 1."""
    glass: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))
    """Triangles that a camera sees through, but cannot pass through."""
    script: Text | None = None
    """The user's idioms and events."""
    program: Text | None = None
    """A cognitive camera, in CML."""
    watches: tuple[Watch, ...] = ()
    notes: tuple[Note, ...] = ()
    pins: tuple[Pin, ...] = ()
    earlier: Continuity | None = None
    """Of the film that the loose pins are from."""
    moved_from: float = -math.inf
    """The frame up to which everyone is known to move as in that film."""
    key_side: float | None = None
    """Of the frame, where some shots keep their lamps."""
    crossings: tuple[Crossing, ...] = ()
    caster: Callable[[Floats], Caster] = TriangleTree
    """Makes a ray caster from triangles."""
