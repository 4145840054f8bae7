"""The set: what stands still, what moves or comes and goes, and where it does not block."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, Mask, transform
from .triangles import TriangleTree

STILL = 1e-5  # the most that a matrix's numbers change in a step while at rest
SHORTEST_REST = 12  # steps; a briefer pause is part of the movement
FAR_OFF = 1e9


@dataclass(frozen=True)
class Part:
    """One object of the set, or one instance of it."""

    name: str
    walkable: bool = True


@dataclass(frozen=True, eq=False)
class Mover:
    """A rigid piece that moves, appears or vanishes, such as a door.

    A part that deforms is several of these, each there for as long as the part has its shape.
    """

    part: int
    triangles: Floats
    """In its own space."""
    matrices: Floats
    """Its own space to the world, at each step."""
    shown: Mask = field(default_factory=lambda: np.ones(1, dtype=bool))
    """Whether it is there, at each step. The last holds from then on."""

    @cached_property
    def present(self) -> Mask:
        return self.shown[np.minimum(np.arange(len(self.matrices)), len(self.shown) - 1)]

    @cached_property
    def rest_began(self) -> Ints:
        """At each step, the step at which it came to rest, or -1 while it moves or is absent."""
        moves = np.abs(np.diff(self.matrices, axis=0)).max(axis=(1, 2)) > STILL
        moves |= self.present[1:] != self.present[:-1]
        starts = np.flatnonzero(np.concatenate([[True], moves]))
        lengths = np.diff(starts, append=len(self.matrices))
        return np.repeat(
            np.where((lengths >= SHORTEST_REST) & self.present[starts], starts, -1), lengths
        )

    @cached_property
    def moving(self) -> Mask:
        return self.present & (self.rest_began < 0)

    @property
    def size(self) -> float:
        """Its longest side in the world, at its largest."""
        sides = np.abs(self.matrices[:, :3, :3]) @ np.ptp(self.triangles, axis=(0, 1))
        return float(sides.max())

    @cached_property
    def inverses(self) -> Floats:
        """The world to its own space. While it is absent, every point lands far from it."""
        inverses: Floats = np.linalg.pinv(self.matrices)
        inverses[~self.present, :3] = [0, 0, 0, FAR_OFF]
        return inverses

    def triangles_at(self, step: int) -> Floats:
        return transform(self.matrices[step], self.triangles)

    def hits(self, step: int, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
        """Every crossing of a segment with it at a step: which, and how far along."""
        step = min(step, len(self.matrices) - 1)
        if not self.present[step]:
            return np.zeros(0, dtype=np.intp), np.zeros(0)
        inwards = self.inverses[step]
        ray, _, fraction = self._tree.hits(transform(inwards, starts), transform(inwards, ends))
        return ray, fraction

    @cached_property
    def _tree(self) -> TriangleTree:
        return TriangleTree(self.triangles)


@dataclass(frozen=True, eq=False)
class Scenery:
    triangles: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))
    """All that stands still, in the world."""
    part_of: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    parts: tuple[Part, ...] = ()
    passages: tuple[Floats, ...] = ()
    """Boxes in which nothing blocks, each a matrix from the cube between -1 and 1."""
    movers: tuple[Mover, ...] = ()
    spinners: tuple[Mover, ...] = ()
    """Floors that turn on the spot, and what is on them. `triangles` has the room they take up."""

    @cached_property
    def walkable(self) -> Mask:
        """For each part, whether it may be walked on."""
        return np.array([part.walkable for part in self.parts], dtype=bool)

    @cached_property
    def fingerprint(self) -> bytes:
        """Equal for two sets whose still parts give the same walkable surface."""
        return fingerprint(self.triangles, self.part_of, self.walkable, *self.passages)


def fingerprint(*arrays: Floats | Ints | Mask) -> bytes:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode())
        digest.update(array.tobytes())
    return digest.digest()
