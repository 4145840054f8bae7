"""Gives a scene that was baked in format 1 its record, and its datablocks their seals.

Format 1 marked datablocks with tags that copies inherit, and noticed few changes. So a block is
taken for the original only where its name or the scene says so, and whatever differs on it from
a new one counts as the animator's change.
"""

import re
from collections.abc import Iterator
from typing import Any

import bpy

from ....core.world.spelling import without_number
from ... import baked
from ...baked.crowds import MODIFIER, RECORD, crowd_of, played_data
from ...baked.store import stored_take, take_fingerprint
from ...ownership import (
    CURVES,
    Kind,
    Transaction,
    adopt,
    differences,
    has_record,
    is_sealed,
    read_record,
    snapshot,
)
from ...rigs.record import keeper_of, our_strips
from ...sequences import frames_of, strips_of
from .. import scattering, sounds
from ..faces import face_strips
from ..filming import equipment
from ..filming.listing import LAMPS
from ..performance.clearing import seal_strips
from ..stories import casting, subtitles
from . import digests

_SOUND, _SCATTERED, _STAND_IN = "offbook_sound", "offbook_scattered", "offbook_stand_in"
_CROWD_DATA, _BROUGHT = "offbook_crowd_data", "offbook_came_with_stand_ins"
_COLLECTIONS = {
    _SOUND: sounds.COLLECTION,
    _SCATTERED: scattering.COLLECTION,
    _STAND_IN: casting.COLLECTION,
    digests.FILMING: equipment.COLLECTION,
}
_TAGS = {*_COLLECTIONS, _CROWD_DATA, _BROUGHT}
_UNKNOWN = {"unknown"}
"""The change to what may have been changed, where nothing was stored to compare it with."""
_WRITTEN = {
    Kind.CAMERA: "name|location|rotation_euler|animation_data|lens|angle.*|sensor_.*|clip_.*"
    "|display_size|dof.(use_dof|aperture_fstop|focus_distance)",
    Kind.LAMP: "name|location|rotation_euler|animation_data|visible_camera|hide_(render|viewport)",
    Kind.SPEAKER: "name|scale|hide_select|animation_data|constraints|sound|distance_reference",
    Kind.SCATTERED: "name|location|rotation_euler|scale|color|animation_data|material_slots"
    "|instance_.*|offbook.role",
    Kind.MEMBERS: "lock_(location|rotation|scale)|offbook.role|modifiers",
}
"""The columns that format 1 set on each kind of object and its data."""
_SHOT_NAME = re.compile(r"(Shot \d+( Key| Fill| Rim)?|Resting Shot)")


def upgrade() -> None:
    """Every scene of the file. It also seals characters that were appended from an older one."""
    local: list[Any] = [scene for scene in bpy.data.scenes if scene.library is None]
    was_baked = [each for each in local if take_fingerprint(each) or each.offbook.shots]
    waiting = [scene for scene in was_baked if not has_record(scene)]
    for scene in dict.fromkeys([*was_baked, *local]):  # a scene may only link another's objects
        _upgrade_scene(scene)
    for scene in waiting:
        for other in (each for each in waiting if each != scene):
            _share_record(other, scene)


def _share_record(scene: Any, copy: Any) -> None:
    """A linked copy of a scene has the same bake."""
    linked = {*copy.objects, *copy.collection.children_recursive}
    if not linked.isdisjoint(scene.objects):
        known = read_record(copy)
        for block, kind in read_record(scene).items():
            if block not in known and (kind == Kind.DATA or block in linked):
                adopt(copy, block, kind)


def _upgrade_scene(scene: Any) -> None:
    objects = [obj for obj in scene.objects if obj.library is None]
    moved = [obj for obj in objects if _is_old(baked.motion_of(obj))]
    parts = [obj for obj in objects if obj.animation_data and _is_old(keeper_of(obj))]
    tagged = [obj for obj in objects if _is_old(obj) and not _TAGS.isdisjoint(obj.keys())]
    if not (moved or parts or tagged):
        return
    was_upgraded = has_record(scene)
    with Transaction(scene) as undo:
        _take_over_keys(moved, parts, undo)
        _take_over_equipment(undo)
        _take_over_members([obj for obj in tagged if RECORD in obj], undo)
        _take_over_speakers([obj for obj in tagged if _SOUND in obj], undo)
        _take_over_scattered([obj for obj in tagged if _SCATTERED in obj], undo)
        _take_over_stand_ins([obj for obj in tagged if _STAND_IN in obj], undo)
        if not was_upgraded:
            _take_over_subtitles(undo)
        for collection in filter(_is_old, scene.collection.children_recursive):
            for tag in _COLLECTIONS.keys() & set(collection.keys()):
                undo.take_over(collection, Kind.COLLECTION, _COLLECTIONS[tag])
        for obj in tagged:
            for tag in _TAGS:
                obj.pop(tag, None)
        undo.commit()


def _is_old(block: Any) -> bool:
    return block is not None and block.library is None and not is_sealed(block)


def _take_over_keys(moved: list[Any], parts: list[Any], undo: Transaction) -> None:
    for obj in moved:
        for user, track in baked.motion_users(obj):
            action = user.action
            if _is_old(action):
                is_edited = digests.motion_edited(action, is_active=track is None)
                theirs = _keys(is_edited) | _renamed(action)
                undo.take_over(action, theirs=theirs, paths=baked.baked_paths(action))
            if track is not None and (user.blend_in or user.blend_out or user.use_reverse):
                undo.take_over(action, theirs=_keys(True))
    for part in parts:
        strips = our_strips(part)
        is_replayed = any(s.blend_in or s.blend_out or s.use_reverse or s.modifiers for s in strips)
        undo.take_over(
            keeper_of(part), theirs=_keys(is_replayed or digests.performance_edited(part))
        )
        for action in {strip.action for strip in strips} - {None}:
            undo.take_over(action, theirs=_renamed(action))
        seal_strips(part, undo)
    for mouth in face_strips(moved):
        if _is_old(action := mouth.strip.action):
            undo.take_over(action)
            undo.seal_part(action, baked.STRIP, mouth.strip)


def _take_over_equipment(undo: Transaction) -> None:
    settings = undo.scene.offbook
    shots = (*settings.shots, *settings.dormant_shots)
    listed = {getattr(shot, name) for shot in shots for name in ("camera", *LAMPS)}
    for obj in (obj for obj in listed if _is_old(obj) and digests.FILMING in obj):
        kind = Kind.CAMERA if obj.type == "CAMERA" else Kind.LAMP
        theirs = _unlike_new(obj, kind) | (_UNKNOWN if digests.equipment_edited(obj) else set())
        theirs |= set() if _SHOT_NAME.fullmatch(without_number(obj.name)) else {"name"}
        undo.take_over(obj, kind, theirs=theirs)
        _take_over_data(obj, undo)


def _take_over_members(objects: list[Any], undo: Transaction) -> None:
    """Of those that show one crowd, the one that still has its name, or else the plainest."""
    by_crowd: dict[Any, list[Any]] = {}
    for obj in objects:
        by_crowd.setdefault(crowd_of(obj), []).append(obj)
        for block in (each for each in played_data(obj) if _is_old(each) and _CROWD_DATA in each):
            undo.take_over(block)
            _take_over_data(block, undo)
    for crowd, shown in by_crowd.items():
        name = f"{crowd.name} Members" if crowd else ""
        obj = min(shown, key=lambda obj: (obj.name != name, any(obj.location), len(obj.name)))
        theirs = _unlike_new(obj, Kind.MEMBERS) - {"name"} | _named(obj, name or obj.name)
        theirs |= {"modifiers"} if set(obj.modifiers.keys()) - {MODIFIER} else set()
        undo.take_over(obj, Kind.MEMBERS, theirs=theirs)
        _take_over_data(obj, undo)


def _take_over_speakers(objects: list[Any], undo: Transaction) -> None:
    names = {obj.name for obj in objects}
    for number, obj in enumerate(objects):
        name = obj[_SOUND]
        if obj.name == name or (without_number(obj.name) == name and name not in names):
            owner = getattr(obj.constraints[0], "target", None) if obj.constraints else None
            purpose = name.removeprefix(owner.name if owner else "").rpartition(" Sound ")[0]
            identity = owner.offbook.identity if owner else 0
            # No bake has such numbers, since it could not update these in place.
            key = sounds.speaker_key(identity, purpose.strip().lower(), -number)
            undo.take_over(obj, Kind.SPEAKER, key, _unlike_new(obj, Kind.SPEAKER))
            if _is_old(obj.data):
                undo.take_over(obj.data)
                _take_over_data(obj.data, undo)


def _take_over_scattered(objects: list[Any], undo: Transaction) -> None:
    for obj in (obj for obj in objects if obj.name.startswith("Scattered ")):
        undo.take_over(obj, Kind.SCATTERED, theirs=_unlike_new(obj, Kind.SCATTERED))
        _take_over_data(obj, undo)


def _take_over_stand_ins(objects: list[Any], undo: Transaction) -> None:
    """Any of them may have been remodelled, so none is deleted without asking."""
    names = {obj.name for obj in objects}
    for obj in objects:
        if obj.name == without_number(obj.name) or without_number(obj.name) not in names:
            bodies = [child for child in obj.children if _BROUGHT in (child.data or ())]
            for part in (obj, *(bodies if obj.type == "ARMATURE" else ())):
                undo.take_over(part, Kind.STAND_IN, theirs=_UNKNOWN)
                _take_over_data(part, undo)


def _take_over_subtitles(undo: Transaction) -> None:
    scene, take = undo.scene, stored_take(undo.scene)
    edits = [
        each for each in bpy.data.scenes if _is_old(each) and each.get(subtitles.SHOWS) == scene
    ]
    if not (edits and take):
        return
    edit = min(edits, key=lambda each: (each.name != subtitles.name_for(scene), len(each.name)))
    paths = tuple(path for group in subtitles.SHARED for path in group)
    shared = subtitles.shared_values(scene, paths)
    theirs = {path for path, value in shared if edit.path_resolve(path) != value}
    theirs |= _named(edit, subtitles.name_for(scene))
    undo.take_over(edit, Kind.SUBTITLES, theirs=theirs - {"frame_start", "frame_end"})
    lines = subtitles.subtitles_of(scene, subtitles.said_in(take.speeches, take.clock), whole=True)
    by_start = {line.frames.start: name for name, line in lines.items()}
    for strip in list(strips_of(edit)):
        name = (
            by_start.pop(frames_of(strip).start, None)
            if strip.name.startswith("Subtitle")
            else None
        )
        if name is not None:
            words, strip.name, strip.text = strip.text, name, lines[name].words
            undo.seal_part(edit, name, strip)
            strip.text = words
        elif strip.name == subtitles.PICTURE:
            undo.seal_part(edit, strip.name, strip)
        if strip.name != subtitles.PICTURE and (name is None or strip.text != lines[name].words):
            undo.take_over(edit, Kind.SUBTITLES, theirs=_UNKNOWN)


def _take_over_data(block: Any, undo: Transaction) -> None:
    """All that it uses, however far down, and that a bake made."""
    for used in filter(_is_old, _used_by(block)):
        if not _TAGS.isdisjoint(used.keys()):
            undo.take_over(used)
        _take_over_data(used, undo)


def _used_by(block: Any) -> Iterator[Any]:
    yield from (getattr(block, name, None) for name in ("data", "sound"))
    yield from getattr(block, "materials", ())
    if animation := getattr(block, "animation_data", None):
        yield animation.action
        yield from (strip.action for track in animation.nla_tracks for strip in track.strips)


def _unlike_new(obj: Any, kind: Kind) -> set[str]:
    """The columns of an object and its data that are neither as format 1 set them, nor as new."""
    makers: Any = {Kind.CAMERA: bpy.data.cameras, Kind.SPEAKER: bpy.data.speakers}
    pairs = [(obj, bpy.data.objects.new(obj.name, obj.data))]
    pairs += [(obj.data, makers[kind].new(obj.name))] if kind in makers else []
    found = {each for own, new in pairs for each in differences(snapshot(new), snapshot(own))}
    bpy.data.batch_remove([new for _, new in pairs])
    theirs = {column for column in found if not re.fullmatch(_WRITTEN[kind], column)}
    animated = filter(None, (own.animation_data for own, _ in pairs))
    usual_tracks = int(kind == Kind.SPEAKER)
    is_layered = any(each.drivers or len(each.nla_tracks) > usual_tracks for each in animated)
    return theirs | (_UNKNOWN if is_layered else set())


def _named(block: Any, name: str) -> set[str]:
    return set() if without_number(block.name) == without_number(name) else {"name"}


def _renamed(action: Any) -> set[str]:
    return set() if without_number(action.name).endswith("(Offbook)") else {"name"}


def _keys(are_edited: bool) -> set[str]:
    return {CURVES} if are_edited else set()
