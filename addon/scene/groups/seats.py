"""A crowd's seats: from objects and instances, from faces, or along curves."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from zlib import crc32

import numpy as np

from ....core.sim.populating import seat_finding
from ....core.sim.populating.seat_finding import Found
from ....core.world.arrays import Floats, angle_of, distances_along, transform
from ....core.world.pairs import close_pairs
from ....core.world.seats import Seats
from ...spatial.curves import local_lines
from ...spatial.geometry import (
    Piece,
    evaluated_mesh,
    in_metres,
    instances_of,
    joined,
    mesh_of,
    own_triangles,
    world_matrix,
)
from ..roles import ancestors

NO_ID = 2**31 - 1  # what Blender fills an instance's path with
TOO_CLOSE = 0.3  # metres between two seats
SAME_SHAPE = 0.1  # by which two copies may differ in size or tilt, and be looked at as one

Named = tuple[str, Found]


def front_of(obj: Any) -> float:
    """The heading of its -Y side."""
    return float(angle_of(-np.array(world_matrix(obj))[:, 1]))


class SeatReader:
    def __init__(self, depsgraph: Any, scale: float) -> None:
        self._depsgraph, self._scale = depsgraph, scale

    def seats(self, crowd: Any, objects: list[Any], watched: Floats | None) -> Seats:
        """Of two that are in one place, the first is kept."""
        settings = crowd.offbook
        spacing = max(settings.seat_spacing * self._scale, TOO_CLOSE)
        if settings.audience == "FACES":
            found = [(obj.name, self._faces(obj)) for obj in objects if obj.type == "MESH"]
        elif settings.audience == "ROWS":
            found = [each for obj in objects for each in self._rows(obj, spacing)]
        else:
            found = [*self._furniture(objects, spacing), *map(self._mark, _bare_empties(objects))]
        every = Found.joined([each for _, each in found])
        counts = [len(each.middle) for _, each in found]
        owner = np.repeat(np.arange(len(found)), counts)
        if not len(owner):
            return Seats(np.zeros((0, 3)), np.zeros(0), owner)
        fronts = {obj.name: front_of(obj) for obj in objects}
        front = np.repeat([fronts[name] for name, _ in found], counts)
        wished = seat_finding.outlook(every.middle, watched, front)
        if settings.audience == "ROWS":
            wished = every.by_majority(wished, owner)
        elif (
            settings.audience == "NONE"
        ):  # in a street, a bench with no back is used from both sides
            wished = wished + np.pi * np.arange(len(wished))
        seats = Seats(*every.facing(wished), owner, tuple(name for name, _ in found))
        doubles = np.max(close_pairs(seats.hips, TOO_CLOSE * (1 - SAME_SHAPE)), axis=0)
        return seats[np.setdiff1d(np.arange(len(seats)), doubles)]

    def _mark(self, empty: Any) -> Named:
        place = np.array([world_matrix(empty).translation]) * self._scale
        return empty.name, Found.at(place, np.array([front_of(empty)]), 1)

    def _faces(self, obj: Any) -> Found:
        with mesh_of(obj.evaluated_get(self._depsgraph)) as mesh:
            middles, normals = (_column(mesh.polygons, name, 3) for name in ("center", "normal"))
            firsts = _column(mesh.polygons, "loop_start", 1, np.int32)[:, 0]
            corners = _column(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
            points = _column(mesh.vertices, "co", 3)
        matrix = in_metres(world_matrix(obj), self._scale)
        edges = (points[corners[firsts + 1]] - points[corners[firsts]]) @ matrix[:3, :3].T
        # The cofactors turn a normal rightly even for an object that is scaled flat.
        axes = matrix[:3, :3].T
        cofactors = np.cross(np.roll(axes, -1, axis=0), np.roll(axes, -2, axis=0))
        return seat_finding.on_faces(transform(matrix, middles), normals @ cofactors, edges)

    def _rows(self, obj: Any, spacing: float) -> Iterator[Named]:
        matrix = in_metres(world_matrix(obj), self._scale)
        for local in local_lines(obj, self._depsgraph) if obj.type == "CURVE" else ():
            if len(local) > 1 and distances_along(line := transform(matrix, local))[-1] > 0:
                yield obj.name, seat_finding.along_row(line, spacing)

    def _furniture(self, objects: list[Any], spacing: float) -> Iterator[Named]:
        """Each shape is looked at once, however many copies of it there are."""
        copies: dict[object, list[tuple[str, list[Piece]]]] = defaultdict(list)
        for name, pieces in self._wholes(objects):
            copies[_shape_of(pieces)].append((name, pieces))
        for alike in copies.values():
            model = alike[0][1]
            found = seat_finding.in_furniture(joined(model), spacing)
            back, by_name = np.linalg.pinv(model[0].matrix), defaultdict(list)
            for name, pieces in alike:
                by_name[name].append(pieces[0].matrix)
            for name, matrices in by_name.items():
                yield name, found.copied(np.array(matrices) @ back)

    def _wholes(self, objects: list[Any]) -> list[tuple[str, list[Piece]]]:
        """An object with its children is one piece of furniture, and so is each instance."""
        listed, shapes, meshes = set(objects), dict[int, Floats](), dict[int, Floats]()
        tops = {obj: [obj, *(a for a in ancestors(obj) if a in listed)][-1] for obj in objects}
        wholes: dict[tuple[str, tuple[int, ...]], list[Piece]] = defaultdict(list)
        unseen = {obj for obj in objects if obj.type == "MESH"}
        for owner, instance in instances_of(self._depsgraph, listed, None):
            if (pointer := instance.object.data.as_pointer()) not in meshes:
                local = evaluated_mesh(instance.object).triangles
                meshes[pointer] = shapes.setdefault(crc32(local.tobytes()), local)
            key: tuple[str, tuple[int, ...]] = tops[owner].name, ()
            if instance.is_instance:
                key = owner.name, _path_of_its_whole(owner, instance.persistent_id[:])
            if len(meshes[pointer]):
                matrix = in_metres(instance.matrix_world, self._scale)
                wholes[key].append(Piece(owner, meshes[pointer], matrix))
            unseen.discard(owner)
        for obj in unseen:
            triangles = own_triangles(obj, self._depsgraph, self._scale)
            wholes[tops[obj].name, ()].append(Piece(obj, triangles, np.eye(4)))
        return [(key[0], wholes[key]) for key in sorted(wholes)]


def _path_of_its_whole(owner: Any, path: tuple[int, ...]) -> tuple[int, ...]:
    """An instance's path has its place in its own collection first."""
    is_part = path[1] != NO_ID or owner.instance_type == "COLLECTION"
    return path[1:] if is_part else path


def _shape_of(pieces: list[Piece]) -> object:
    """The same for copies that have only been moved, or turned about the vertical."""
    x, y, z = (row[:3] for row in pieces[0].matrix[:3].tolist())
    flat = [a * a + b * b for a, b in zip(x, y, strict=True)]
    size = max(map(abs, z)) or 1.0
    own = [round(each / SAME_SHAPE) for each in (*(f / size**2 for f in flat), np.log(size))]
    own += [round(each / size / SAME_SHAPE) for each in z]
    if len(pieces) > 1:
        relative = np.linalg.pinv(pieces[0].matrix) @ np.array([each.matrix for each in pieces])
        own += np.rint(relative / SAME_SHAPE**2).ravel().tolist()
    return *(id(each.local) for each in pieces), *own


def _bare_empties(objects: list[Any]) -> list[Any]:
    parents = {obj.parent for obj in objects}
    empties = (obj for obj in objects if obj.type == "EMPTY" and not obj.instance_collection)
    return [obj for obj in empties if obj not in parents]


def _column(items: Any, name: str, width: int, kind: type = np.float32) -> Any:
    values: Any = np.empty((len(items), width), dtype=kind)
    items.foreach_get(name, values.ravel())
    return values
