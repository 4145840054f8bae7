"""Beats: what each character did, as the timeline shows it."""

from typing import NamedTuple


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
