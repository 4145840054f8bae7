"""What points at a datablock."""

from collections.abc import Collection, Iterator
from typing import Any

import bpy

from .. import sequences
from .record import read_record


def users_of(scene: Any, blocks: Collection[Any]) -> dict[Any, set[Any]]:
    """The datablocks that use each. To be in the scene, or in any record, is not to be used."""
    if not blocks:
        return {}
    data: Any = bpy.data
    users = data.user_map(subset=blocks)
    homes = {scene.collection, *scene.collection.children_recursive}
    found = {block: own - homes - {block} for block, own in users.items()}
    for each in bpy.data.scenes:
        # Blender counts these as used by the scene, so its real uses must be looked for.
        doubtful = found.keys() if each == scene else found.keys() & read_record(each).keys()
        for block in doubtful - set(_pointed_at_by(each, is_home=each == scene)):
            found[block].discard(each)
    return found


def _pointed_at_by(scene: Any, is_home: bool) -> Iterator[Any]:
    if not is_home:
        yield from (*scene.objects, *scene.collection.children_recursive)
    yield scene.background_set
    yield from (marker.camera for marker in scene.timeline_markers)
    yield from (value for value in scene.values() if isinstance(value, bpy.types.ID))
    if animation := scene.animation_data:
        variables = (each for curve in animation.drivers for each in curve.driver.variables)
        yield from (target.id for variable in variables for target in variable.targets)
    for name in ("scene", "scene_camera", "sound"):
        yield from (getattr(strip, name, None) for strip in sequences.all_strips(scene))
