"""Interactions: the record of props that changed hands, and of who sat where."""

from enum import StrEnum
from typing import NamedTuple

from .arrays import Floats
from .clips import ClipSet
from .clock import STEPS_PER_SECOND

Point = tuple[float, float, float]

SIT_DOWN, SIT, STAND_UP = "sit down", "sit", "stand up"
USUAL_CHANGE_OF_POSTURE = 0.75  # seconds, for a character with no clip for it
GRIPPING = 12  # steps for a hand to take hold, and again to let go


class Handover(NamedTuple):
    """A prop changes hands. With no giver it is picked up, and with no taker put down."""

    prop: int
    """An index into the Stage's targets."""
    giver: int | None
    taker: int | None
    step: int
    reach: int
    """For how many steps hands reach out before it, and draw back after it."""
    base: Point
    """The middle of the prop's underside at that step."""
    turn: float | None = None
    """How far it has turned from its first pose, where that is not left to chance."""


class Manner(StrEnum):
    STOW = "stow"
    """The prop goes from the right hand to the left arm, where it lies `amount` metres up."""
    DRAW = "draw"
    """It comes back."""
    EAT = "eat"
    """`amount` is 1 for a single bite, which leaves the prop whole."""
    DRINK = "drink"
    POUR = "pour"
    """The prop is held at the point, and tipped by `amount` radians."""
    PIN = "pin"
    """The prop is tipped by `amount` about the axis in `point`, until it is next picked up."""
    FALL = "fall"
    """The prop, once let go, flies to the point. It sets off upwards at `amount` m/s."""
    THROW = "throw"
    """The wind-up, to the velocity in `point`. `amount` is 1 if the prop is to be caught."""
    SLIDE = "slide"
    """The prop's base goes over the floor to the point."""
    GRIP = "grip"
    """A hand takes the prop at the point and goes with it, or two do, `amount` to either side."""
    SWING = "swing"
    """The prop is a door, which turns to `amount` radians about the point."""
    TOUCH = "touch"
    POINT = "point"
    NOD = "nod"
    SHAKE = "shake"
    GLANCE = "glance"
    CLIP = "clip"
    """Played by the upper body alone, over sitting, walking or carrying."""


class Use(NamedTuple):
    """What a character does with its hands or its head for a while."""

    character: int
    manner: str
    start: int
    end: int
    prop: int = -1
    point: Point = (0.0, 0.0, 0.0)
    amount: float = 0.0
    clip: str = ""


class Act(NamedTuple):
    """One character's playing of an action. Each of two partners has its own, at the same steps."""

    character: int
    action: str
    start: int
    end: int
    """Of a posture, these take in getting down and getting up."""
    partner: int | None = None
    point: Point | None = None
    """Where on a thing the hand goes, or where the hips come to rest."""
    direction: Point | None = None
    """Out of the thing at that point, or from the hips to the feet of one who lies there."""
    part: str = ""
    """Of the partner's body, or else of its own."""
    is_reaction: bool = False
    """It is the partner who acts."""
    room: float = 1.0
    """The share that there is of the room that it needs, to reel back or to stretch its legs."""


class Sitting(NamedTuple):
    character: int
    seat: Point
    """On the seat's surface, under the hips."""
    sits: int
    """The step at which it begins to sit down."""
    rises: int | None = None
    """The step at which it begins to stand up, if it does."""


def as_point(point: Floats) -> Point:
    x, y, z = point.tolist()
    return x, y, z


def steps_to(clip_set: ClipSet | None, purpose: str) -> int:
    """How long a character takes to sit down or to stand up."""
    clip = clip_set.clip(purpose) if clip_set else None
    seconds = clip.duration if clip else USUAL_CHANGE_OF_POSTURE
    return max(round(seconds * STEPS_PER_SECOND), 1)
