"""Triangles, lines and matrices out of evaluated objects, in metres."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.world.arrays import Floats, transform
from ...core.world.deformation import Mesh
from ...core.world.messages import OffbookError
from ...core.world.triangles import CUBE, CUBE_TRIANGLES
from .curves import local_line

MOST_TRIANGLES = 20_000_000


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


Filter = Callable[[Any, Any], bool]
"""Of an owner and one of its instances."""


def instances_of(
    depsgraph: Any, owners: set[Any], keeps: Filter | None
) -> Iterator[tuple[Any, Any]]:
    """The meshes in view, each after the object of the scene that it belongs to."""
    for instance in depsgraph.object_instances:
        owner = (instance.parent if instance.is_instance else instance.object).original
        is_wanted = owner in owners and instance.object.type == "MESH"
        if is_wanted and (keeps is None or keeps(owner, instance)):
            yield owner, instance


def read_pieces(
    depsgraph: Any, scale: float, wanted: set[Any], keeps: Filter | None = None
) -> dict[Any, list[Piece]]:
    """By the object of the scene that they belong to."""
    meshes: dict[int, Floats] = {}
    pieces: dict[Any, list[Piece]] = {}
    total = 0
    for owner, instance in instances_of(depsgraph, wanted, keeps):
        mesh = instance.object.data
        if mesh.as_pointer() not in meshes:
            meshes[mesh.as_pointer()] = evaluated_mesh(instance.object).triangles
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


@contextmanager
def mesh_of(evaluated: Any) -> Iterator[Any]:
    """An evaluated object's mesh. In Edit Mode its own is empty, and a copy has the edits."""
    if evaluated.type == "MESH" and not evaluated.data.is_editmode:
        yield evaluated.data
        return
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()


def evaluated_mesh(evaluated: Any) -> Mesh:
    with mesh_of(evaluated) as mesh:
        return _arrays_of(mesh)


def mesh_triangles(mesh: Any) -> Floats:
    return _arrays_of(mesh).triangles


def _arrays_of(mesh: Any) -> Mesh:
    """Triangles with a broken point are left out."""
    mesh.calc_loop_triangles()
    points = np.empty((len(mesh.vertices), 3), dtype=np.float32)
    corners = np.empty((len(mesh.loop_triangles), 3), dtype=np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", corners.ravel())
    if np.isfinite(points).all():
        return Mesh(points, corners)
    is_whole = np.isfinite(points.sum(axis=1))
    return Mesh(np.where(is_whole[:, None], points, 0), corners[is_whole[corners].all(axis=1)])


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
    return transform(matrix, evaluated_mesh(obj.evaluated_get(depsgraph)).triangles)


def box_of(obj: Any, depsgraph: Any, scale: float) -> Floats:
    """The matrix from the cube between -1 and 1 to an object's bounds."""
    corners = CUBE * obj.empty_display_size
    if obj.type == "MESH" and len(points := evaluated_mesh(obj.evaluated_get(depsgraph)).points):
        corners = points.astype(float)
    low, high = corners.min(axis=0), corners.max(axis=0)
    bounds = Matrix.LocRotScale(((low + high) / 2).tolist(), None, ((high - low) / 2).tolist())
    return in_metres(world_matrix(obj) @ bounds, scale)


def curve_line(obj: Any, scale: float, depsgraph: Any = None) -> Floats:
    line = local_line(obj, depsgraph or bpy.context.evaluated_depsgraph_get())
    return transform(in_metres(world_matrix(obj), scale), line)
