"""The three shapes that every body is modelled from.

A shape that lies off the middle line is modelled on the left and mirrored to the right.
`bones` names the bones that share a vertex, with spaces between; a repeated name counts double.
`paint` names a colour of the character's look.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Protocol

import bpy  # noqa: F401  (mathutils can be imported only after bpy)
from mathutils import Vector, geometry

from .skeleton import Triple, mirror_name
from .surface import Draft, Surface, joined

UP, FORWARD, BACK = (0, 0, 1), (0, -1, 0), (0, 1, 0)
BLOB_LATITUDES = (-75, -40, 0, 40, 75)
SPIKE_BLUNTNESS = 0.12


class Shape(Protocol):
    def __hash__(self) -> int: ...

    def surface(self) -> Surface: ...


class Ring(NamedTuple):
    """A cross-section: its half width and half depth, and the paint from here to the next ring."""

    centre: Triple
    width: float
    depth: float
    bones: str
    paint: str


@dataclass(frozen=True)
class Tube:
    """A closed skin over rings, which lie square to its path unless `axis` fixes them.

    `across` is the direction of the rings' width. `belly` repaints a lengthwise strip: the front
    of a tube that runs upward, which is the underside of one that runs from tail to nose.
    A tube round both legs names the left one's bones, and its right half takes the right one's.
    """

    rings: Sequence[Ring]
    sides: int = 8
    axis: Triple | None = None
    across: Triple = (1, 0, 0)
    belly: str | None = None
    belly_degrees: float = 70
    round_both_legs: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "rings", tuple(self.rings))

    def surface(self) -> Surface:
        draft = Draft()
        loops = [self._add_loop(draft, index) for index in range(len(self.rings))]
        for ring, (near, far) in zip(self.rings, pairwise(loops), strict=False):
            for side in range(self.sides):
                corners = (near[side - 1], near[side], far[side], far[side - 1])
                draft.add_face(corners, self._paint(ring, side))
        draft.add_face(reversed(loops[0]), self.rings[0].paint)
        draft.add_face(loops[-1], self.rings[-1].paint)
        return draft.surface()

    def _add_loop(self, draft: Draft, index: int) -> list[int]:
        ring = self.rings[index]
        neighbours = self.rings[max(index - 1, 0) : index + 2]
        path = Vector(neighbours[-1].centre) - Vector(neighbours[0].centre)
        along = Vector(self.axis) if self.axis else path
        back = along.cross(Vector(self.across)).normalized()
        across = along.cross(back).normalized()
        # Half a side's turn puts a flat face, not an edge, at the front and on a sole.
        half_side = math.pi / self.sides
        loop = []
        for side in range(self.sides):
            angle = (2 * side + 1) * half_side
            offset = back * ring.depth * math.cos(angle) + across * ring.width * math.sin(angle)
            point = Vector(ring.centre) + offset / math.cos(half_side)
            is_right = self.round_both_legs and point.x < 0
            loop.append(draft.add_point(point, mirror_name(ring.bones) if is_right else ring.bones))
        return loop

    def _paint(self, ring: Ring, side: int) -> str:
        degrees_from_back = 360 * side / self.sides
        if self.belly and abs(degrees_from_back - 180) < self.belly_degrees:
            return self.belly
        return ring.paint


@dataclass(frozen=True)
class Blob:
    """A faceted ellipsoid."""

    centre: Triple
    radii: Triple
    bones: str
    paint: str
    sides: int = 6

    def surface(self) -> Surface:
        x, y, z = self.centre
        width, depth, height = self.radii
        rings = []
        for latitude in map(math.radians, BLOB_LATITUDES):
            centre = (x, y, z + height * math.sin(latitude))
            girth = math.cos(latitude)
            rings.append(Ring(centre, width * girth, depth * girth, self.bones, self.paint))
        return Tube(rings, self.sides).surface()


@dataclass(frozen=True)
class Fin:
    """A flat outline of points and their bones, which swells to a half thickness in the middle."""

    outline: Sequence[tuple[Triple, str]]
    thickness: float
    paint: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "outline", tuple(self.outline))

    def surface(self) -> Surface:
        draft = Draft()
        rim = [draft.add_point(Vector(point), bones) for point, bones in self.outline]
        middle = sum(draft.points, Vector()) / len(rim)
        normal = geometry.normal(draft.points)
        all_bones = " ".join(draft.bones)
        top = draft.add_point(middle + normal * self.thickness, all_bones)
        bottom = draft.add_point(middle - normal * self.thickness, all_bones)
        for start, end in pairwise([*rim, rim[0]]):
            draft.add_face((start, end, top), self.paint)
            draft.add_face((end, start, bottom), self.paint)
        return draft.surface()


def thickened(rings: Sequence[Ring], girth: float) -> list[Ring]:
    return [ring._replace(width=ring.width * girth, depth=ring.depth * girth) for ring in rings]


def spike(root: Triple, tip: Triple, radius: float, bones: str, paint: str) -> Tube:
    """A tooth, a claw or a toe."""
    point = radius * SPIKE_BLUNTNESS
    rings = (Ring(root, radius, radius, bones, paint), Ring(tip, point, point, bones, paint))
    return Tube(rings, sides=4)


@cache
def both_sides(shape: Shape) -> Surface:
    """A shape's surface, with a right side if it is on the left."""
    part = shape.surface()
    across = part.points[:, 0]
    is_central = math.isclose(across.min(), -across.max(), abs_tol=1e-4)
    return part if is_central else joined([part, part.mirrored()])


def model(shapes: Iterable[Shape]) -> Surface:
    return joined([both_sides(shape) for shape in shapes])
