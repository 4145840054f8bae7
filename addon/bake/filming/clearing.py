"""Takes away the cameras and lamps that a scene's film no longer needs."""

from typing import Any

from ... import ownership
from ...ownership import Kind, Transaction
from .listing import equipment_in, our_markers, shot_name, store_entries


def clear_shots(scene: Any, undo: Transaction) -> set[Any]:
    """Take away the director's cameras, lamps and markers. Returns those that it leaves."""
    settings, equipment = scene.offbook, equipment_in(scene)
    if settings.shots or settings.dormant_shots:
        store_entries(scene, [], [])
        settings.continuity = ""
        scene.camera, settings.own_camera = settings.own_camera, None
    return retire(scene, equipment, undo)


def kept_shots(scene: Any) -> list[str]:
    """What there is to say of the shots that the animator means to keep."""
    settings = scene.offbook
    locked = [k for k, shot in enumerate(settings.shots) if shot.locked and not shot.by_marker]
    texts = [f"{shot_name(index)} is locked." for index in locked]
    texts += ["A shot outside the frame range is locked."] * bool(settings.dormant_shots)
    named = (marker.name for k, marker in our_markers(scene).items() if marker.name != shot_name(k))
    return texts + [f'The marker "{name}" was named by hand.' for name in named]


def note_own_camera(scene: Any) -> None:
    """One that the animator has made active since the last filming, before a marker ousts it."""
    shots = scene.offbook.shots
    in_film = {*equipment_in(scene), *(shot.camera for shot in shots), None}
    if shots and scene.camera not in in_film:
        scene.offbook.own_camera = scene.camera


def retire(scene: Any, equipment: set[Any], undo: Transaction) -> set[Any]:
    """What an edit, a marker or another scene uses stays, and is returned. The rest go."""
    shared = set(ownership.shared_with(scene, equipment))
    _leave_to_other_scenes(scene, shared)
    users = ownership.users_of(scene, equipment - shared)
    used = {obj for obj in users if users[obj]}
    for obj in used:
        if "name" not in ownership.changes(obj):
            obj.name = obj.data.name = f"Kept {obj.name}"
    for obj in used | shared:
        undo.release(obj)
    undo.discard(equipment)
    return used | shared


def _leave_to_other_scenes(scene: Any, shared: set[Any]) -> None:
    """Let go of their collection, so that their lamps do not light this scene too."""
    root = scene.collection
    homes = {home for obj in shared for home in obj.users_collection}
    for home in homes.intersection(root.children, ownership.owned(scene, Kind.COLLECTION)):
        for obj in set(home.objects) - shared - set(root.objects):
            root.objects.link(obj)
        root.children.unlink(home)
    for obj in shared & set(root.objects):
        root.objects.unlink(obj)
