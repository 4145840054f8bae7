"""Skinned, painted surfaces as arrays, before they become meshes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, Ints, Mask
from .skeleton import mirror_name

MIRROR = np.array([-1, 1, 1])


@dataclass(frozen=True, eq=False)
class Surface:
    """Vertices with their bones, and faces with their paints."""

    points: Floats
    bones: list[str]
    corners: Ints
    """The vertices of each face in turn."""
    sizes: Ints
    """How many corners each face has."""
    paints: list[str]
    smooth: Mask
    shapes: dict[str, Floats] = field(default_factory=dict)
    """For each shape key, how far it moves every vertex."""

    def mirrored(self) -> "Surface":
        """Of a surface that has no shape keys."""
        return replace(
            self,
            points=self.points * MIRROR,
            bones=[mirror_name(bones) for bones in self.bones],
            corners=self.corners[::-1],
            sizes=self.sizes[::-1],
            paints=self.paints[::-1],
            smooth=self.smooth[::-1],
        )

    def rows_by_bones(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, bones in enumerate(self.bones):
            rows[bones].append(row)
        return rows


class Draft:
    """A flat-shaded surface, drawn a vertex and a face at a time."""

    def __init__(self) -> None:
        self.points: list[Any] = []
        self.bones: list[str] = []
        self._faces: list[list[int]] = []
        self._paints: list[str] = []

    def add_point(self, point: Any, bones: str) -> int:
        self.points.append(point)
        self.bones.append(bones)
        return len(self.points) - 1

    def add_face(self, corners: Iterable[int], paint: str) -> None:
        self._faces.append(list(corners))
        self._paints.append(paint)

    def surface(self) -> Surface:
        return Surface(
            np.array([point[:] for point in self.points]),
            self.bones,
            np.array(list(chain.from_iterable(self._faces))),
            np.array([len(face) for face in self._faces]),
            self._paints,
            np.zeros(len(self._faces), dtype=bool),
        )


def joined(parts: Sequence[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(part.points) for part in parts)])
    shapes: dict[str, Floats] = defaultdict(lambda: np.zeros((starts[-1], 3)))
    for part, start in zip(parts, starts, strict=False):
        for name, moves in part.shapes.items():
            shapes[name][start : start + len(moves)] = moves
    return Surface(
        np.concatenate([part.points for part in parts]),
        list(chain.from_iterable(part.bones for part in parts)),
        np.concatenate([part.corners + start for part, start in zip(parts, starts, strict=False)]),
        np.concatenate([part.sizes for part in parts]),
        list(chain.from_iterable(part.paints for part in parts)),
        np.concatenate([part.smooth for part in parts]),
        dict(shapes),
    )
