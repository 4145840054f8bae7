"""Each scene's list of the datablocks that Offbook owns in it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

import bpy

PROPERTY = "offbook_owned"


class Kind(StrEnum):
    """The values are stored in files."""

    MEMBERS = "members"
    CAMERA = "camera"
    LAMP = "lamp"
    SPEAKER = "speaker"
    SCATTERED = "scattered"
    STAND_IN = "stand-in"
    SUBTITLES = "subtitles"
    COLLECTION = "collection"
    DATA = "data"
    """Whatever serves another block, and goes once nothing uses it: an action, a mesh, a sound."""


Record = dict[Any, Kind]


def has_record(scene: Any) -> bool:
    return PROPERTY in scene


def read_record(scene: Any) -> Record:
    groups = scene.get(PROPERTY, {}).items()
    return {block: Kind(kind) for kind, group in groups for block in group.values() if block}


def store_record(scene: Any, record: Record) -> None:
    groups: dict[str, dict[str, Any]] = {}
    for number, (block, kind) in enumerate(record.items()):
        groups.setdefault(kind.value, {})[str(number)] = block
    if groups:
        scene[PROPERTY] = groups
    else:
        scene.pop(PROPERTY, None)


def release_all(scene: Any) -> None:
    scene.pop(PROPERTY, None)


def adopt(scene: Any, block: Any, kind: Kind = Kind.DATA) -> None:
    if PROPERTY not in scene:
        scene[PROPERTY] = {}
    if kind.value not in scene[PROPERTY]:
        scene[PROPERTY][kind.value] = {}
    scene[PROPERTY][kind.value][f"new {block.session_uid}"] = block


def owned(scene: Any, *kinds: Kind) -> list[Any]:
    """Without those that the animator has deleted from the scene, which the record keeps alive."""
    record = scene.get(PROPERTY, {})
    listed = (block for kind in kinds for block in record.get(kind.value, {}).values())
    blocks = [block for block in listed if block]
    if not blocks or kinds == (Kind.DATA,):
        return blocks
    present = {*scene.objects, *scene.collection.children_recursive, *bpy.data.scenes}
    return [block for block in blocks if block in present]


def missing(scene: Any) -> list[Kind]:
    """The kinds of which the animator has deleted something."""
    groups = scene.get(PROPERTY, {})
    return [Kind(kind) for kind in groups if len(owned(scene, Kind(kind))) < len(groups[kind])]


def shared_with(scene: Any, objects: Iterable[Any]) -> dict[Any, Any]:
    """Those of some objects that another scene has too, each with that scene."""
    wanted = set(objects)
    others = (other for other in bpy.data.scenes if other != scene)
    return {obj: other for other in others for obj in wanted.intersection(other.objects)}
