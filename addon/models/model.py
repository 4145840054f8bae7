"""Models a mesh from painted boxes, rods, prisms and turned shapes."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

from .palette import material

Point = Sequence[float] | Vector
Span = tuple[float, float]
SHARPEST_SMOOTH_EDGE = math.radians(40)


def placement(at: Point, turn: float = 0.0) -> Any:
    """A move to (x, y) on the ground or to (x, y, z), and an anticlockwise turn there."""
    return Matrix.Translation(Vector(at).to_3d()) @ Matrix.Rotation(math.radians(turn), 4, "Z")


def about(width: float, middle: float = 0.0) -> Span:
    return middle - width / 2, middle + width / 2


def spread(first: float, last: float, count: int) -> list[float]:
    """Evenly spaced values, both ends included."""
    return [first + (last - first) * index / (count - 1) for index in range(count)]


def circle(radius: float, count: int) -> list[tuple[float, float]]:
    angles = [math.tau * index / count for index in range(count)]
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


class Placer:
    """Keeps the place and the turn at which things are being added."""

    def __init__(self) -> None:
        self._placement: Any = Matrix.Identity(4)

    @contextmanager
    def moved(self, at: Point = (0, 0), turn: float = 0.0) -> Iterator[None]:
        """Whatever is added inside the block is moved and turned, as a group."""
        outer = self._placement
        self._placement = outer @ placement(at, turn)
        yield
        self._placement = outer


class Model(Placer):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._points: list[Any] = []
        self._faces: list[list[int]] = []
        self._paints: list[str] = []
        self._smooth: list[bool] = []

    def faces(
        self,
        paint: str,
        points: Sequence[Point],
        faces: Sequence[Sequence[int]],
        smooth: bool = False,
    ) -> None:
        first = len(self._points)
        self._points += [self._placement @ Vector(point) for point in points]
        self._faces += [[first + corner for corner in face] for face in faces]
        self._paints += [paint] * len(faces)
        self._smooth += [smooth] * len(faces)

    def box(self, paint: str, x: Span, y: Span, z: Span) -> None:
        base = [(x[0], y[0], z[0]), (x[1], y[0], z[0]), (x[1], y[1], z[0]), (x[0], y[1], z[0])]
        self.prism(paint, base, (0, 0, z[1] - z[0]))

    def cushion(self, paint: str, x: Span, y: Span, z: Span, rounding: float = 0.05) -> None:
        """A box with soft edges."""
        soft: Any = bmesh.new()
        bmesh.ops.create_cube(soft, size=1)
        for vertex in soft.verts:
            vertex.co = [span[side > 0] for span, side in zip((x, y, z), vertex.co, strict=True)]
        bmesh.ops.bevel(
            soft, geom=soft.edges[:], offset=rounding, segments=2, profile=0.5, affect="EDGES"
        )
        soft.verts.index_update()
        faces = [[vertex.index for vertex in face.verts] for face in soft.faces]
        self.faces(paint, [vertex.co for vertex in soft.verts], faces)
        soft.free()

    def prism(self, paint: str, outline: Sequence[Point], depth: Point) -> None:
        """A flat outline, pushed along a vector."""
        pushed = [Vector(point) + Vector(depth) for point in outline]
        self._skin(paint, [outline, pushed], smooth=False)

    def turned(
        self, paint: str, profile: Sequence[Span], at: Point = (0, 0), sides: int = 16
    ) -> None:
        """A shape off a lathe. Its profile is (radius, height), from the bottom up."""
        rings = [[(x, y, z) for x, y in circle(radius, sides)] for radius, z in profile]
        with self.moved(at):
            self._skin(paint, rings, smooth=True)

    def ball(self, paint: str, at: Point, radius: float, sides: int = 10) -> None:
        latitudes = spread(-1.4, 1.4, sides // 2 + 2)
        profile = [(radius * math.cos(angle), radius * math.sin(angle)) for angle in latitudes]
        self.turned(paint, profile, at, sides)

    def rod(self, paint: str, path: Sequence[Point], radius: float, sides: int = 6) -> None:
        for start, end in pairwise(Vector(point) for point in path):
            aim = (end - start).to_track_quat("Z", "Y")
            ring = [aim @ Vector((x, y, 0)) for x, y in circle(radius, sides)]
            rings = [[centre + offset for offset in ring] for centre in (start, end)]
            self._skin(paint, rings, smooth=False)

    def mesh(self) -> Any:
        mesh: Any = bpy.data.meshes.new(self._name)
        mesh.from_pydata(self._points, [], self._faces)
        slots = list(dict.fromkeys(self._paints))
        for paint in slots:
            mesh.materials.append(material(paint))
        mesh.polygons.foreach_set("material_index", [slots.index(name) for name in self._paints])
        _face_outwards(mesh)
        mesh.set_sharp_from_angle(angle=SHARPEST_SMOOTH_EDGE)
        mesh.polygons.foreach_set("use_smooth", self._smooth)
        return mesh

    def _skin(self, paint: str, rings: Sequence[Sequence[Point]], smooth: bool) -> None:
        """A closed surface over rings that all have the same number of points."""
        sides = len(rings[0])
        points = [point for ring in rings for point in ring]
        last_ring = len(points) - sides
        faces = [list(range(sides)), list(range(last_ring, len(points)))]
        for ring in range(0, last_ring, sides):
            for side in range(sides):
                here, beside = ring + side, ring + (side + 1) % sides
                faces.append([here, beside, beside + sides, here + sides])
        self.faces(paint, points, faces, smooth)


def box(name: str, paint: str, x: Span, y: Span, z: Span) -> Any:
    """The mesh of one box."""
    model = Model(name)
    model.box(paint, x, y, z)
    return model.mesh()


def _face_outwards(mesh: Any) -> None:
    editable: Any = bmesh.new()
    editable.from_mesh(mesh)
    bmesh.ops.recalc_face_normals(editable, faces=editable.faces[:])
    editable.to_mesh(mesh)
    editable.free()
