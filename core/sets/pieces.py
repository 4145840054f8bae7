"""The things to be laid out, and what sort of place each belongs in."""

from collections.abc import Collection, Sequence
from enum import IntEnum
from math import ceil
from typing import NamedTuple

from ..vocabulary.referents.geography import StageWay
from ..vocabulary.things import NOTHING


class Site(IntEnum):
    """In the order in which they are found places."""

    DOOR = 0
    WINDOW = 1
    TABLE = 2
    WALL = 3
    """On the floor, with its back to a wall."""
    CHAIR = 4
    EASY_CHAIR = 5
    RUG = 6
    HUNG = 7
    TABLEWARE = 8
    SMALL = 9
    PERSON = 10


class Piece(NamedTuple):
    site: Site
    width: float
    depth: float
    height: float
    lift: float = 0.0
    """From the floor to its underside, if it hangs."""
    is_a_top: bool = False
    is_a_seat: bool = False
    near: int = NOTHING
    """Another piece, or after those, one of the things that are there already."""
    way: StageWay | None = None


class Spot(NamedTuple):
    """Of the middle of a piece's underside."""

    x: float
    y: float
    z: float
    heading: float
    """Of its front."""


class Need(NamedTuple):
    noun: str
    name: str


_SITES = {
    **dict.fromkeys(("door", "doorway"), Site.DOOR),
    **dict.fromkeys(("armchair", "rockingchair", "deckchair", "throne"), Site.EASY_CHAIR),
    **dict.fromkeys(("chair", "stool"), Site.CHAIR),
    **dict.fromkeys(("counter", "nightstand", "workbench", "altar"), Site.WALL),
    **dict.fromkeys(("bin", "bucket", "suitcase", "chest", "crate", "rock"), Site.WALL),
    **dict.fromkeys(("table", "campfire", "fountain"), Site.TABLE),
    **dict.fromkeys(("food", "cup", "glass", "teapot", "dish", "cutlery"), Site.TABLEWARE),
    "window": Site.WINDOW,
    "rug": Site.RUG,
    "character": Site.PERSON,
}
_TOPS = {"table", "dresser", "fireplace"}
_SEATS = {"sofa": 2, "bench": 2, "seat": 1}
LOWEST_HUNG, LARGEST_SMALL = 0.5, 0.62  # metres
MOST_SEATED, PROPS_TO_A_TOP = 8, 8


def site_of(kinds: Sequence[str], longest: float, lift: float) -> Site:
    """`kinds` are a noun's, the nearest first."""
    by_size = Site.SMALL if longest < LARGEST_SMALL else Site.WALL
    otherwise = Site.HUNG if lift > LOWEST_HUNG else by_size
    return next((_SITES[kind] for kind in kinds if kind in _SITES), otherwise)


def has_a_top(kinds: Collection[str]) -> bool:
    return not _TOPS.isdisjoint(kinds)


def needs_of(declared: Sequence[Sequence[str]], is_exterior: bool) -> list[Need]:
    """What a set needs besides what is declared, which is given by the kinds of each noun."""

    def count(*wanted: str) -> int:
        return sum(not set(wanted).isdisjoint(kinds) for kinds in declared)

    needs = []
    if not is_exterior:  # a way out on each side, so that any line can name one
        doors = [Need("door", "Door")] * (not count("door"))
        sides = [Need("doorway", "Left Doorway"), Need("doorway", "Right Doorway")]
        needs += doors + sides[: max(3 - len(doors) - count("door", "doorway"), 0)]
    seats = sum(next((_SEATS[kind] for kind in kinds if kind in _SEATS), 0) for kinds in declared)
    lacking = min(count("person"), MOST_SEATED) - seats
    seat = "bench" if is_exterior else "chair"
    needs += _several(seat, f"Spare {seat.title()}", ceil(lacking / _SEATS.get(seat, 1)))
    others = count("character", "room", "furniture", "fixture", "door", "window", "vehicle", "tree")
    tops = ceil((len(declared) - others) / PROPS_TO_A_TOP) - count(*_TOPS)
    top = "workbench" if is_exterior else "sideboard"
    return needs + _several(top, f"Spare {top.title()}", tops)


def _several(noun: str, name: str, count: int) -> list[Need]:
    return [Need(noun, f"{name} {number + 1}" if number else name) for number in range(count)]
