"""Ground that is preferred, avoided or forbidden: by place, by object and by material."""

from typing import Any

import bpy
import numpy as np

from ...core.world.arrays import Floats, transform
from ...core.world.ground import Going, Zone
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.stage import STEP, Clock
from ...core.world.triangles import normals
from ..actions import fcurves, slot_of
from .geometry import Piece, in_metres, joined, mesh_triangles, own_triangles
from .roles import Roles
from .timeline import Timeline

PATH = "offbook.ground"
MOST_ZONES = 1000
SMALLEST_AREA = 0.01  # square metres


class GroundReader:
    """Reads the zones at the first frame, and finishes once the timeline has played."""

    def __init__(self, timeline: Timeline, clock: Clock, plays: bool, scale: float) -> None:
        self.messages: list[Message] = []
        self._timeline, self._clock, self._plays, self._scale = timeline, clock, plays, scale
        self._zones: list[tuple[str, Floats, Floats, bool]] = []

    def read(self, roles: Roles, pieces: dict[Any, list[Piece]], depsgraph: Any) -> None:
        """`pieces` must hold those of the set."""
        for obj in sorted(filter(_is_marked, roles.objects), key=lambda obj: obj.name):
            if roles.role(obj) == "PLACE":
                self._add_place(obj, own_triangles(obj, depsgraph, self._scale))
            elif roles.role(obj) == "SCENERY" and obj in pieces:
                self._add(obj, joined(pieces[obj]), is_paint=True)
        for material, triangles in _painted(roles, depsgraph, self._scale).items():
            self._add(material, triangles, is_paint=True)

    def zones(self) -> tuple[Zone, ...]:
        return tuple(
            Zone(name, triangles, np.clip(going, min(Going), max(Going)).astype(np.int8), is_paint)
            for name, triangles, going, is_paint in self._zones
        )

    def _add_place(self, obj: Any, triangles: Floats) -> None:
        normal, area = normals(triangles)
        if (np.abs(normal[:, 2]) * area).sum() >= SMALLEST_AREA:
            self._add(obj, triangles, is_paint=False)
        else:
            text = (
                f'"{obj.name}" covers no ground, so its Ground setting does nothing. '
                "Give it a face that lies over the floor."
            )
            self.messages.append(Message(Level.WARNING, text, obj.name))

    def _add(self, owner: Any, triangles: Floats, is_paint: bool) -> None:
        if len(self._zones) == MOST_ZONES:
            raise OffbookError(
                f"More than {MOST_ZONES:,} objects and materials have a Ground setting. Join "
                f'those that are alike, such as "{owner.name}", or set it on a material.',
                owner.name,
            )
        self._zones.append((owner.name, triangles, self._going(owner), is_paint))

    def _going(self, owner: Any) -> Floats:
        """Keys are read from their curve, since Blender does not animate what is disabled."""
        curve = _curve_of(owner)
        if curve and self._plays:
            frames = (self._clock.frame(step * STEP) for step in range(self._clock.steps))
            return np.array([curve.evaluate(round(frame, 5)) for frame in frames])
        return self._timeline.watch(lambda: Going[owner.offbook.ground], _is_driven(owner))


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


def _painted(roles: Roles, depsgraph: Any, scale: float) -> dict[Any, Floats]:
    """The scenery's triangles, for each material that has a setting."""
    marked = sorted(filter(_is_marked, bpy.data.materials), key=lambda each: each.name_full)
    found: dict[Any, list[Floats]] = {material: [] for material in marked}
    for instance in depsgraph.object_instances if marked else ():
        obj = instance.object
        slots = [slot.material and slot.material.original for slot in obj.material_slots]
        owner = (instance.parent if instance.is_instance else obj).original
        if obj.type != "MESH" or found.keys().isdisjoint(slots) or roles.role(owner) != "SCENERY":
            continue
        triangles = transform(in_metres(instance.matrix_world, scale), mesh_triangles(obj.data))
        index = np.empty(len(obj.data.loop_triangles), dtype=np.int32)
        obj.data.loop_triangles.foreach_get("material_index", index)
        # Where a mesh has broken points, its triangles no longer match their materials.
        for number, material in enumerate(slots if len(index) == len(triangles) else ()):
            if material in found:
                found[material].append(triangles[np.minimum(index, len(slots) - 1) == number])
    return {material: np.concatenate(parts) for material, parts in found.items() if parts}
