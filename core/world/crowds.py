"""A crowd: many members who share one character's settings."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Floats, Ints
from .chance import draw
from .clips import ClipSet
from .groups import Plan

if TYPE_CHECKING:
    from .stage import Character
    from .take import Take

SPAWN_BITS = 24  # of a member's identity, below its crowd's


@dataclass(frozen=True, eq=False)
class Model:
    """One of the characters that members are drawn from."""

    radius: float
    height: float
    speed: float
    top_speed: float
    weight: float = 1.0
    clip_set: ClipSet | None = None
    length: float = 0.0


@dataclass(frozen=True, eq=False)
class Crowd:
    character: "Character"
    """The name, goals, table and sizes that apply to every member."""
    rows: int
    """How many members it has in all, whether or not they are there at the start."""
    triangles: Floats
    """Of the area or the volume that it fills."""
    spare: int = 0
    """How many of its last rows start absent, for those who enter later."""
    density: Floats | None = None
    """From 0 to 1, at each corner of each triangle."""
    cast: tuple[Model, ...] = ()
    """With none, all are like `character`."""
    size_variation: float = 0.0
    pace_variation: float = 0.0
    """Both are shares, either way."""
    radius: float = 0.0
    height: float = 0.0
    """Unless zero, these two are every member's, whatever its model and size."""
    kept: "Take | None" = None
    """The motion of a locked crowd, whose members are not simulated."""
    plan: Plan = field(default_factory=Plan)

    @property
    def models(self) -> tuple[Model, ...]:
        own = self.character
        plain = Model(own.radius, own.height, own.speed, own.top_speed, 1, own.clip_set, own.length)
        return self.cast or (plain,)

    @property
    def identities(self) -> Ints:
        return (np.int64(self.character.identity) << SPAWN_BITS) + np.arange(self.rows)

    def sizes(self, seed: int) -> Floats:
        """What each member's model is scaled by."""
        return self._varied(seed, "size", self.size_variation)

    def paces(self, seed: int) -> Floats:
        return self._varied(seed, "pace", self.pace_variation)

    def _varied(self, seed: int, purpose: str, variation: float) -> Floats:
        """Most are near the middle, as people are."""
        return 1 + variation * (draw(seed, self.identities, purpose, 2).sum(axis=1) - 1)
