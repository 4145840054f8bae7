"""Beats: what each character did, as the timeline shows it. And the pins that notes put on them."""

import textwrap
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Mask
from .interactions import Point

NO_GOAL = NO_LEG = -1
MOVED = 0.01  # metres from where it was in the last bake
LONGEST_CITED = 48  # letters


class Beat(NamedTuple):
    """One character's acting of a story's clause, a goal, or an order from another mind."""

    character: int
    """A row, or the first of a crowd's."""
    start: int
    end: int
    """Steps."""
    label: str
    """Such as `gives the mug to Mia`."""
    source: str = ""
    line: int = 0
    """Of a story's text, counted from 1."""
    key: str = ""
    """What a pin knows it by, whatever else is edited. One with none takes no pins."""
    number: int = 0
    """Its place among its text's clauses, or its character's goals."""
    goal: int = NO_GOAL
    """Its place in the panel's list."""
    needs: tuple[str, ...] = ()
    """The bodies, voices and props that it takes up, so that no other beat can meanwhile."""
    after: str = ""
    """The key of the beat whose end it waited for, or whose start."""
    begins_with: bool = False
    cue: str = ""
    """Whatever else it waited for, in words."""
    legs: tuple[int, ...] = ()
    """The step at which each of its orders began."""
    leg: int = NO_LEG
    """Which of those took it furthest."""
    arrives: int = 0
    """The step at which it came to the end of that."""
    shortest: int = 0
    """The fewest steps that it could be played in."""
    is_timed: bool = False
    """It was to arrive at a given moment."""
    done: bool = False
    """False if it failed, or if the shot ended first."""


def quoted(label: str) -> str:
    """As a message cites it."""
    return (
        '"' + textwrap.shorten(label.replace('"', "'"), LONGEST_CITED, placeholder="\u2026") + '"'
    )


class Blocking(NamedTuple):
    """Which way one order's travel is to go, and where it is to end."""

    waypoints: tuple[Point, ...] = ()
    mark: Point | None = None
    heading: float | None = None


class Timing(NamedTuple):
    start: float
    """In seconds, as are the rest."""
    length: float | None = None
    """With none, it takes as long as it takes."""
    leg: int = NO_LEG
    """The order whose pace makes up the length."""
    tail: float = 0.0
    """From the end of that order's travel to the end of the beat."""
    overlaps: tuple[str, ...] = ()
    """The keys of earlier beats whose ends it does not wait for."""


@dataclass(frozen=True)
class Pin:
    """All that the notes ask of one beat."""

    row: int
    beat: str
    label: str = ""
    timing: Timing | None = None
    blocking: tuple[tuple[int, Blocking], ...] = ()
    """Each with the leg that it is for."""

    def blocking_of(self, leg: int) -> Blocking | None:
        return dict(self.blocking).get(leg)


class Revision(NamedTuple):
    """Some steps for which a character moves otherwise than those round it were baked to expect."""

    character: int
    start: int
    end: int


def during(revisions: tuple[Revision, ...], shape: tuple[int, ...]) -> Mask:
    """By step and row."""
    is_within = np.zeros(shape, dtype=bool)
    for row, start, end in revisions:
        is_within[start:end, row] = True
    return is_within
