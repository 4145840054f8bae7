"""Triangles, lines and matrices out of evaluated objects, in metres."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from mathutils.geometry import interpolate_bezier

from ...core.world.arrays import Floats, transform
from ...core.world.messages import OffbookError

MOST_TRIANGLES = 20_000_000
BEZIER_POINTS = 24
CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], dtype=float)
CUBE_SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
CUBE_TRIANGLES = CUBE[[t for a, b, c, d in CUBE_SIDES for t in ((a, b, c), (a, c, d))]]


def metres_per_unit(scene: Any) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def as_array(matrix: Any) -> Floats:
    """Of a Matrix or a list of them. NumPy reads their rows four times as fast as tuples."""
    if isinstance(matrix, list):
        return np.array([as_array(each) for each in matrix])
    return np.array([row[:] for row in matrix] if isinstance(matrix, Matrix) else matrix)


def in_metres(matrix: Any, scale: float) -> Floats:
    """A matrix into the world in Blender's units, as one into the world in metres."""
    return as_array(matrix) * np.array([scale, scale, scale, 1])[:, None]


@dataclass(frozen=True, eq=False)
class Piece:
    """One evaluated mesh: an object's own, or one that it instances."""

    source: Any
    local: Floats
    matrix: Floats

    @property
    def triangles(self) -> Floats:
        return transform(self.matrix, self.local)


def read_pieces(depsgraph: Any, scale: float, wanted: set[Any]) -> dict[Any, list[Piece]]:
    """The meshes in view, by the object of the scene that they belong to."""
    meshes: dict[int, Floats] = {}
    pieces: dict[Any, list[Piece]] = {}
    total = 0
    for instance in depsgraph.object_instances:
        owner = (instance.parent if instance.is_instance else instance.object).original
        if instance.object.type != "MESH" or owner not in wanted:
            continue
        mesh = instance.object.data
        if mesh.as_pointer() not in meshes:
            meshes[mesh.as_pointer()] = mesh_triangles(mesh)
        local = meshes[mesh.as_pointer()]
        piece = Piece(instance.object.original, local, in_metres(instance.matrix_world, scale))
        pieces.setdefault(owner, []).append(piece)
        total += len(local)
        if total > MOST_TRIANGLES:
            raise OffbookError(
                f"The set has more than {MOST_TRIANGLES:,} triangles. Set the role of dense "
                f'dressing, such as "{owner.name}", to Ignore.',
                owner.name,
            )
    return pieces


def mesh_triangles(mesh: Any) -> Floats:
    mesh.calc_loop_triangles()
    points = np.empty(len(mesh.vertices) * 3, dtype=np.float32)
    corners = np.empty(len(mesh.loop_triangles) * 3, dtype=np.int32)
    mesh.vertices.foreach_get("co", points)
    mesh.loop_triangles.foreach_get("vertices", corners)
    triangles = points.reshape(-1, 3)[corners.reshape(-1, 3)].astype(float)
    if np.isfinite(points).all():
        return triangles
    return triangles[np.isfinite(triangles).all(axis=(1, 2))]


def joined(pieces: list[Piece]) -> Floats:
    return np.concatenate([np.zeros((0, 3, 3)), *(piece.triangles for piece in pieces)])


def world_matrix(obj: Any) -> Any:
    """Blender does not keep `matrix_world` up to date for what is disabled in viewports."""
    if obj.visible_get() or obj.constraints or obj.parent_type != "OBJECT":
        return obj.matrix_world.copy()
    if obj.parent is None:
        return obj.matrix_basis.copy()
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def own_triangles(obj: Any, depsgraph: Any, scale: float) -> Floats:
    """An object's shape even when it is hidden. An empty's is the box that it is drawn in."""
    matrix = in_metres(world_matrix(obj), scale)
    if obj.type not in {"MESH", "CURVE", "FONT", "SURFACE"}:
        return transform(matrix, CUBE_TRIANGLES * obj.empty_display_size)
    evaluated = obj.evaluated_get(depsgraph)
    triangles = mesh_triangles(evaluated.to_mesh())
    evaluated.to_mesh_clear()
    return transform(matrix, triangles)


def box_of(obj: Any, scale: float) -> Floats:
    """The matrix from the cube between -1 and 1 to an object's bounds."""
    corners = CUBE * obj.empty_display_size
    if obj.type == "MESH" and len(obj.data.vertices):
        corners = np.array([vertex.co for vertex in obj.data.vertices])
    low, high = corners.min(axis=0), corners.max(axis=0)
    bounds = Matrix.LocRotScale(((low + high) / 2).tolist(), None, ((high - low) / 2).tolist())
    return in_metres(world_matrix(obj) @ bounds, scale)


def curve_line(obj: Any, scale: float) -> Floats:
    """The first spline of a curve, without its bevel. A closed one ends where it begins."""
    if not obj.data.splines:
        return np.zeros((0, 3))
    spline = obj.data.splines[0]
    if spline.type == "BEZIER":
        knots = list(spline.bezier_points)
        knots += knots[:1] * spline.use_cyclic_u
        arcs = (
            interpolate_bezier(a.co, a.handle_right, b.handle_left, b.co, BEZIER_POINTS)[1:]
            for a, b in pairwise(knots)
        )
        line = np.array([knots[0].co, *(point for arc in arcs for point in arc)])
    else:
        line = _tessellated(spline)
    if spline.use_cyclic_u and len(line):
        line = np.vstack([line[: -1 if spline.type == "BEZIER" else None], line[0]])
    return transform(in_metres(world_matrix(obj), scale), line)


def _tessellated(spline: Any) -> Floats:
    """Blender evaluates a NURBS only as part of an object, so a bare copy is made for a moment."""
    curve: Any = bpy.data.curves.new("Offbook", "CURVE")
    obj = bpy.data.objects.new("Offbook", curve)
    try:
        curve.dimensions = "3D"
        copy = curve.splines.new(spline.type)
        copy.points.add(len(spline.points) - 1)
        for point, original in zip(copy.points, spline.points, strict=True):
            point.co = original.co
        for name in ("order_u", "use_cyclic_u", "use_endpoint_u", "use_bezier_u"):
            setattr(copy, name, getattr(spline, name))
        mesh: Any = obj.to_mesh()
        return np.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3)
    finally:
        bpy.data.objects.remove(obj)
        bpy.data.curves.remove(curve)
