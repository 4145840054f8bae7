"""A crowd: many members who share one character's settings."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .arrays import Floats

if TYPE_CHECKING:
    from .stage import Character


@dataclass(frozen=True, eq=False)
class Crowd:
    character: "Character"
    """The name, goals, table and sizes that apply to every member."""
    rows: int
    """How many members it has in all, whether or not they are there at the start."""
    triangles: Floats
    """Of the area or the volume that it fills."""
