"""What points at a datablock."""

from collections.abc import Collection, Iterator
from typing import Any

import bpy


def users_of(scene: Any, blocks: Collection[Any]) -> dict[Any, set[Any]]:
    """The datablocks that use each. To be in the scene, or in any record, is not to be used."""
    if not blocks:
        return {}
    data: Any = bpy.data
    users = data.user_map(subset=blocks)
    homes = {scene.collection, *scene.collection.children_recursive}
    passed_over = homes.union(bpy.data.scenes)
    found = {block: own - passed_over - {block} for block, own in users.items()}
    for each in bpy.data.scenes:
        for block in found.keys() & set(_pointed_at_by(each, is_home=each == scene)):
            found[block].add(each)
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
    if editor := scene.sequence_editor:
        strips = editor.strips_all if hasattr(editor, "strips") else editor.sequences_all
        for name in ("scene", "scene_camera", "sound"):
            yield from (getattr(strip, name, None) for strip in strips)
