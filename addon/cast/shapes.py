"""The three shapes that every body is modelled from, and the skinned surface that they make.

A shape that lies off the middle line is modelled on the left and mirrored to the right.
`bones` names the bones that share a vertex, with spaces between; a repeated name counts double.
`paint` names a colour of the character's look.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import bpy  # noqa: F401  (mathutils can be imported only after bpy)
from mathutils import Vector, geometry

from .skeleton import Triple, mirror_name

UP, FORWARD, BACK = (0, 0, 1), (0, -1, 0), (0, 1, 0)
BLOB_LATITUDES = (-75, -40, 0, 40, 75)
SPIKE_BLUNTNESS = 0.12


@dataclass
class Surface:
    """Vertices with their bones, and faces with their paints."""

    points: list[Vector] = field(default_factory=list)
    bones: list[str] = field(default_factory=list)
    faces: list[list[int]] = field(default_factory=list)
    paints: list[str] = field(default_factory=list)

    def add_point(self, point: Vector, bones: str) -> int:
        self.points.append(point)
        self.bones.append(bones)
        return len(self.points) - 1

    def add_face(self, corners: Iterable[int], paint: str) -> None:
        self.faces.append(list(corners))
        self.paints.append(paint)

    def extend(self, other: "Surface") -> None:
        start = len(self.points)
        self.points += other.points
        self.bones += other.bones
        self.faces += [[start + corner for corner in face] for face in other.faces]
        self.paints += other.paints

    def mirrored(self) -> "Surface":
        return Surface(
            [Vector((-point.x, point.y, point.z)) for point in self.points],
            [mirror_name(bones) for bones in self.bones],
            [face[::-1] for face in self.faces],
            self.paints,
        )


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
    """

    rings: Sequence[Ring]
    sides: int = 8
    axis: Triple | None = None
    across: Triple = (1, 0, 0)
    belly: str | None = None
    belly_degrees: float = 70

    def surface(self) -> Surface:
        surface = Surface()
        loops = [self._add_loop(surface, index) for index in range(len(self.rings))]
        for ring, (near, far) in zip(self.rings, pairwise(loops), strict=False):
            for side in range(self.sides):
                corners = (near[side - 1], near[side], far[side], far[side - 1])
                surface.add_face(corners, self._paint(ring, side))
        surface.add_face(reversed(loops[0]), self.rings[0].paint)
        surface.add_face(loops[-1], self.rings[-1].paint)
        return surface

    def _add_loop(self, surface: Surface, index: int) -> list[int]:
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
            loop.append(surface.add_point(point, ring.bones))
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

    def surface(self) -> Surface:
        surface = Surface()
        rim = [surface.add_point(Vector(point), bones) for point, bones in self.outline]
        middle = sum(surface.points, Vector()) / len(rim)
        normal = geometry.normal(surface.points)
        all_bones = " ".join(surface.bones)
        top = surface.add_point(middle + normal * self.thickness, all_bones)
        bottom = surface.add_point(middle - normal * self.thickness, all_bones)
        for start, end in pairwise([*rim, rim[0]]):
            surface.add_face((start, end, top), self.paint)
            surface.add_face((end, start, bottom), self.paint)
        return surface


Shape = Tube | Blob | Fin


def thickened(rings: Sequence[Ring], girth: float) -> list[Ring]:
    return [ring._replace(width=ring.width * girth, depth=ring.depth * girth) for ring in rings]


def spike(root: Triple, tip: Triple, radius: float, bones: str, paint: str) -> Tube:
    """A tooth, a claw or a toe."""
    point = radius * SPIKE_BLUNTNESS
    rings = (Ring(root, radius, radius, bones, paint), Ring(tip, point, point, bones, paint))
    return Tube(rings, sides=4)


def model(shapes: Iterable[Shape]) -> Surface:
    """Join shapes into one surface, with a right side for each that is on the left."""
    whole = Surface()
    for shape in shapes:
        part = shape.surface()
        whole.extend(part)
        middle = sum(point.x for point in part.points) / len(part.points)
        if not math.isclose(middle, 0, abs_tol=1e-4):
            whole.extend(part.mirrored())
    return whole
