"""A character's surface as clouds of points, one for each bone or object that carries some."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ....core.world.arrays import Floats, transform
from ...spatial.geometry import Piece, in_metres, joined, world_matrix

MOST_POINTS = 600  # from one mesh
LEAST_WEIGHT = 0.3


class Anchor(NamedTuple):
    obj: Any
    bone: str = ""

    def matrix(self, scale: float) -> Floats:
        """As it is posed now, into metres."""
        own = world_matrix(self.obj)
        return in_metres(own @ self.obj.pose.bones[self.bone].matrix if self.bone else own, scale)

    def at_rest(self, scale: float) -> Floats:
        own = world_matrix(self.obj)
        if self.bone:
            own = own @ self.obj.data.bones[self.bone].matrix_local
        return in_metres(own, scale)

    def lineage(self) -> Iterator["Anchor"]:
        """Itself, and then all that carry it."""
        yield self
        if self.bone:
            bone = self.obj.data.bones[self.bone]
            while bone := bone.parent:
                yield Anchor(self.obj, bone.name)
        elif (parent := self.obj.parent) is not None:
            name = self.obj.parent_bone if self.obj.parent_type == "BONE" else ""
            yield from Anchor(parent, name if name in _bones(parent) else "").lineage()


class Poser:
    """Reads many anchors' matrices at once, which is far quicker than bone by bone."""

    def __init__(self, anchors: list[Anchor], scale: float) -> None:
        self._scale, self._count = scale, len(anchors)
        by_object: dict[Any, list[tuple[int, int]]] = {}
        for place, (obj, bone) in enumerate(anchors):
            by_object.setdefault(obj, []).append((place, obj.pose.bones.find(bone) if bone else -1))
        self._objects: list[tuple[Any, ...]] = [
            (obj, *np.array(own).T, _blank_poses(obj)) for obj, own in by_object.items()
        ]

    def matrices(self) -> Floats:
        matrices = np.empty((self._count, 4, 4))
        for obj, places, bones, poses in self._objects:
            if len(poses) > 1:
                obj.pose.bones.foreach_get("matrix", poses[:-1].ravel())
            own = in_metres(world_matrix(obj), self._scale)
            matrices[places] = own @ poses[bones].transpose(0, 2, 1)
        return matrices


def _blank_poses(obj: Any) -> Floats:
    """One for each bone, and the last for no bone."""
    count = len(obj.pose.bones) if obj.pose else 0
    return np.tile(np.eye(4, dtype=np.float32), (count + 1, 1, 1))


def clouds_of(
    parts: list[Any], pieces: dict[Any, list[Piece]], depsgraph: Any, scale: float
) -> dict[Anchor, Floats]:
    """In metres, and in the rest pose whatever the pose is now."""
    posed: dict[Anchor, list[Any]] = {}
    for part in parts:
        if part.hide_render or part not in pieces:
            continue
        armature = next(
            (m.object for m in part.modifiers if m.type == "ARMATURE" and m.object), None
        )
        skinned = _skinned(part, armature, depsgraph, scale) if armature else {}
        for anchor, points in (skinned or {Anchor(part): _rigid(pieces[part])}).items():
            posed.setdefault(anchor, []).append(points)
    clouds: dict[Any, Any] = {}
    for anchor, parts_points in posed.items():
        carrier = next((each for each in anchor.lineage() if each.bone), anchor)
        points = np.concatenate(parts_points)
        to_rest = carrier.at_rest(scale) @ np.linalg.pinv(carrier.matrix(scale))
        if len(points):
            earlier = clouds.get(carrier, np.zeros((0, 3)))
            clouds[carrier] = np.concatenate([earlier, transform(to_rest, points)])
    return clouds


def _bones(obj: Any) -> Any:
    return obj.data.bones if obj.type == "ARMATURE" else ()


def _rigid(pieces: list[Piece]) -> Floats:
    points = joined(pieces).reshape(-1, 3)
    return np.unique(points[:: len(points) // (4 * MOST_POINTS) + 1], axis=0)


def _skinned(part: Any, armature: Any, depsgraph: Any, scale: float) -> dict[Anchor, Floats]:
    if part.type != "MESH":
        return {}
    vertices = part.evaluated_get(depsgraph).data.vertices
    bones = {group.index: group.name for group in part.vertex_groups}
    deforming = {bone.name for bone in _bones(armature) if bone.use_deform}
    found: dict[str, list[Any]] = {}
    for index in range(0, len(vertices), len(vertices) // MOST_POINTS + 1):
        vertex = vertices[index]
        for each in vertex.groups:
            if each.weight >= LEAST_WEIGHT and bones.get(each.group) in deforming:
                found.setdefault(bones[each.group], []).append(vertex.co[:])
    matrix = in_metres(world_matrix(part), scale)
    return {Anchor(armature, b): transform(matrix, np.array(p)) for b, p in found.items()}
