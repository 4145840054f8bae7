"""Ground that is preferred, avoided or forbidden: by place, by object and by material."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...core.world.arrays import Floats, transform
from ...core.world.clock import STEP
from ...core.world.ground import Going, Zone
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.triangles import normals
from ..actions import fcurves, slot_of
from ..spatial.geometry import in_metres, instances_of, mesh_of, mesh_triangles, own_triangles
from .following import Follower
from .render_view import RenderView
from .roles import AREAS, Roles
from .timeline import ShapeWatch, Timeline

PATH = "offbook.ground"
MOST_ZONES = 1000
SMALLEST_AREA = 0.01  # square metres


class GroundReader:
    """Reads the zones at the first frame, and finishes once the timeline has played."""

    def __init__(self, timeline: Timeline, view: RenderView, depsgraph: Any, scale: float) -> None:
        self.messages: list[Message] = []
        self._timeline, self._view, self._depsgraph, self._scale = timeline, view, depsgraph, scale
        self._zones: list[tuple[str, ShapeWatch, Floats, bool]] = []
        self._crossings: set[str] = set()

    def read(self, roles: Roles, in_set: list[Any], follower: Follower) -> None:
        crossings = {obj for obj in roles.objects if roles.role(obj) == "CROSSING"}
        marked = sorted({*filter(_is_marked, roles.objects), *crossings}, key=lambda obj: obj.name)
        self._crossings = {obj.name for obj in crossings}
        materials = sorted(filter(_is_marked, bpy.data.materials), key=lambda each: each.name_full)
        if not (marked or materials):
            return
        floors = {obj for obj in in_set if roles.role(obj) == "SCENERY"}
        moving = set(filter(follower.changes, floors))
        faces = self._faces(floors - moving, [*floors.intersection(marked), *materials])
        for obj in marked:
            if roles.role(obj) in AREAS:
                self._add_place(obj)
            elif obj in moving:
                self._add(obj, partial(self._faces_of, obj, {obj}), True, is_paint=True)
            elif obj in faces:
                self._add(obj, partial(faces.__getitem__, obj), False, is_paint=True)
        for material in materials:
            if material in faces:
                self._add(material, partial(faces.__getitem__, material), False, is_paint=True)
            if users := {obj for obj in moving if self._may_have(obj, material)}:
                self._add(material, partial(self._faces_of, material, users), True, is_paint=True)

    def zones(self) -> tuple[Zone, ...]:
        return tuple(
            Zone(
                name,
                max(watch.shapes, key=len),
                np.clip(going, min(Going), max(Going)).astype(np.int8),
                is_paint,
                watch.track(),
                is_crossing=name in self._crossings and not is_paint,
            )
            for name, watch, going, is_paint in self._zones
            if any(map(len, watch.shapes))
        )

    def _add_place(self, obj: Any) -> None:
        shape = partial(own_triangles, obj, self._depsgraph, self._scale)
        changes = obj in self._timeline.animated
        normal, area = normals(shape())
        if changes or (np.abs(normal[:, 2]) * area).sum() >= SMALLEST_AREA:
            self._add(obj, shape, changes, is_paint=False)
        else:
            text = (
                f'"{obj.name}" covers no ground, so its Ground setting does nothing. '
                "Give it a face that lies over the floor."
            )
            self.messages.append(Message(Level.WARNING, text, obj.name))

    def _add(self, owner: Any, shape: Callable[[], Floats], changes: bool, is_paint: bool) -> None:
        if len(self._zones) == MOST_ZONES:
            raise OffbookError(
                f"More than {MOST_ZONES:,} objects and materials have a Ground setting. Join "
                f'those that are alike, such as "{owner.name}", or set it on a material.',
                owner.name,
            )
        watch = self._timeline.watch_shape(shape, changes)
        self._zones.append((owner.name, watch, self._going(owner), is_paint))

    def _going(self, owner: Any) -> Floats:
        """Keys are read from their curve, which spares playing the timeline."""
        curve, clock = _curve_of(owner), self._timeline.clock
        if curve and self._timeline.plays:
            frames = (clock.frame(step * STEP) for step in range(clock.steps))
            return np.array([curve.evaluate(round(frame, 5)) for frame in frames])
        return self._timeline.watch(lambda: Going[owner.offbook.ground], _is_driven(owner))

    def _may_have(self, obj: Any, material: Any) -> bool:
        slots = (slot for each in (obj, *self._view.within(obj)) for slot in each.material_slots)
        has_nodes = any(modifier.type == "NODES" for modifier in obj.modifiers)
        return has_nodes or any(slot.material == material for slot in slots)

    def _faces_of(self, key: Any, owners: set[Any]) -> Floats:
        return self._faces(owners, [key]).get(key, np.zeros((0, 3, 3)))

    def _faces(self, owners: set[Any], keys: list[Any]) -> dict[Any, Floats]:
        """The triangles of some objects on this frame, for each key: an object or a material."""
        found: dict[Any, list[Floats]] = {key: [] for key in keys}
        shown = set(filter(self._view.is_shown, owners))
        for owner, instance in instances_of(self._depsgraph, shown, self._view.renders):
            slots = [s.material and s.material.original for s in instance.object.material_slots]
            if found.keys().isdisjoint([owner, *slots]):
                continue
            with mesh_of(instance.object) as mesh:
                matrix = in_metres(instance.matrix_world, self._scale)
                triangles = transform(matrix, mesh_triangles(mesh))
                index = np.empty(len(mesh.loop_triangles), dtype=np.int32)
                mesh.loop_triangles.foreach_get("material_index", index)
            if owner in found:
                found[owner].append(triangles)
            # Where a mesh has broken points, its triangles no longer match their materials.
            for number, material in enumerate(slots if len(index) == len(triangles) else ()):
                if material in found:
                    found[material].append(triangles[np.minimum(index, len(slots) - 1) == number])
        return {key: np.concatenate(parts) for key, parts in found.items() if parts}


def _is_marked(owner: Any) -> bool:
    return owner.offbook.ground != "ORDINARY" or bool(_curve_of(owner)) or _is_driven(owner)


def _curve_of(owner: Any) -> Any:
    animation = owner.animation_data
    return _curve_in(animation) if animation and not _is_driven(owner) else None


def _curve_in(user: Any) -> Any:
    curves = fcurves(user.action, slot_of(user)) if user.action else ()
    return next((curve for curve in curves if curve.data_path == PATH and not curve.mute), None)


def _is_driven(owner: Any) -> bool:
    """Whether a driver or an NLA strip sets it."""
    animation = owner.animation_data
    if animation is None:
        return False
    strips = (strip for track in animation.nla_tracks for strip in track.strips)
    return bool(animation.drivers.find(PATH)) or any(map(_curve_in, strips))
