"""What changes with time, by Blender's own account, so that nothing else need be watched."""

from dataclasses import dataclass, field
from typing import Any

import bpy

from ...core.world.messages import OffbookError

CACHED = {"CLOTH", "SOFT_BODY"}
REMEMBERING = {"DYNAMIC_PAINT", "FLUID"}


@dataclass(frozen=True, eq=False)
class Animated:
    """Objects that may change. Many do not: a key may hold one value."""

    moved: set[Any] = field(default_factory=set)
    reshaped: set[Any] = field(default_factory=set)
    simulated_from: int | None = None
    """If there is physics, which must be played frame by frame: from which."""

    def __contains__(self, obj: Any) -> bool:
        return obj in self.moved or obj in self.reshaped


def find_animated(scene: Any, depsgraph: Any, frame: int, objects: list[Any]) -> Animated:
    """Evaluate a frame again, and see what Blender updates. Physics counts on some objects only."""
    moved, reshaped = set[Any](), set[Any]()

    def note(_: Any, updated: Any) -> None:
        for update in updated.updates if updated == depsgraph else ():
            if isinstance(update.id, bpy.types.Object):
                if update.is_updated_transform:
                    moved.add(update.id.original)
                if update.is_updated_geometry:
                    reshaped.add(update.id.original)

    handlers: Any = bpy.app.handlers.frame_change_post
    handlers.append(note)
    try:
        scene.frame_set(frame)
    finally:
        handlers.remove(note)
    starts = [start for obj in reshaped.intersection(objects) for start in _starts(obj, frame)]
    world = scene.rigidbody_world
    if world and world.enabled and any(obj.rigid_body for obj in moved):
        starts.append(world.point_cache.frame_start)
    return Animated(moved, reshaped, min(starts, default=None))


def check_rigs_play(objects: list[Any]) -> None:
    """A mesh is read as it is being edited, but an armature has no pose in Edit Mode."""
    for obj in objects:
        for rig in (obj.parent, obj.find_armature() if obj.modifiers else None):
            if rig and rig.type == "ARMATURE" and rig.data.is_editmode:
                raise OffbookError(
                    f'"{rig.name}" is in Edit Mode, where it does not move "{obj.name}". '
                    "Press Tab to leave Edit Mode.",
                    rig.name,
                )


def _starts(obj: Any, otherwise: int) -> list[int]:
    """The first frame of each of an object's simulations."""
    starts = []
    for modifier in obj.modifiers:
        if modifier.type in CACHED:
            starts.append(modifier.point_cache.frame_start)
        elif modifier.type == "PARTICLE_SYSTEM":
            settings = modifier.particle_system.settings
            starts += [int(settings.frame_start)] * (settings.type == "EMITTER")
        elif modifier.type in REMEMBERING or (modifier.type == "NODES" and modifier.bakes):
            starts.append(otherwise)
    return starts
