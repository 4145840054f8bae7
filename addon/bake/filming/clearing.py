"""Takes away the cameras and lamps that a scene's film no longer needs."""

from typing import Any

import bpy

from .equipment import rename, strike
from .listing import store_entries, stored_entries
from .sealing import TAG, is_edited, is_ours
from .strips import cameras_in_strips


def clear_shots(scene: Any) -> None:
    """Take away the director's cameras, lamps and markers, and go back to the scene's camera."""
    if scene.offbook.shots or scene.offbook.dormant_shots:
        equipment = listed_in(scene)
        store_entries(scene, [], [])
        retire(scene, equipment)
        scene.camera, scene.offbook.own_camera = scene.offbook.own_camera, None


def listed_in(scene: Any) -> set[Any]:
    """What Offbook made for its shots, the resting ones too."""
    entries = stored_entries(scene) + stored_entries(scene, dormant=True)
    return {obj for entry in entries for obj in entry.equipment}


def listed_elsewhere(scene: Any) -> set[Any]:
    """A linked copy of a scene begins with the same cameras and lamps as the original."""
    return {obj for other in bpy.data.scenes if other != scene for obj in listed_in(other)}


def retire(scene: Any, equipment: set[Any]) -> None:
    """A camera that an edit or a marker of the animator's uses becomes theirs. The rest go."""
    shared = equipment & listed_elsewhere(scene)
    _leave_to_other_scenes(scene, shared)
    equipment = equipment - shared
    theirs = cameras_in_strips() | {marker.camera for marker in scene.timeline_markers}
    for camera in equipment & theirs:
        rename(camera, f"Kept {camera.name}")
        del camera[TAG]
    strike(list(equipment - theirs))


def edited_equipment(objects: list[Any]) -> list[Any]:
    """The director's cameras and lamps among some objects that have been changed by hand."""
    edited = [obj for obj in objects if is_ours(obj) and is_edited(obj)]
    scenes = {scene for obj in edited for scene in obj.users_scene}
    listed = {obj for scene in scenes for obj in listed_in(scene)}
    return [obj for obj in edited if obj in listed]


def _leave_to_other_scenes(scene: Any, shared: set[Any]) -> None:
    """Let go of their collection, so that their lamps do not light this scene too."""
    root = scene.collection
    homes = {home for obj in shared for home in obj.users_collection}
    for home in filter(is_ours, homes & set(root.children)):
        for obj in set(home.objects) - shared - set(root.objects):
            root.objects.link(obj)
        root.children.unlink(home)
    for obj in shared & set(root.objects):
        root.objects.unlink(obj)
