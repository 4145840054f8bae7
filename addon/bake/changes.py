"""Tells whether the scene has changed since it was baked."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.app.handlers import persistent

from ..scene.conflicts import own_curves
from ..scene.roles import Roles
from ..scene.settings import values_of

_RECORD = "offbook_baked_from"
_SHOT, _NOTES = "the scene's settings", "the notes"
UNSEEN = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
PLACEMENT = ("location", "rotation_euler", "rotation_quaternion", "scale")
DECIMALS = 4

_known: dict[int, int] = {}
"""Each object's digest, by its session's id, until Blender says that it has changed."""


def remember_scene(scene: Any) -> None:
    _known.clear()
    _store(scene, _digests(scene))


@contextmanager
def replaying(scene: Any) -> Iterator[None]:
    """Round a write that simulates nothing, so that what it takes no account of stays changed."""
    _known.clear()
    before, changed = _stored(scene), set(_changes(scene)) - _replayed(scene)
    yield
    digests = {name: each for name, each in _stored(scene).items() if name not in changed}
    _store(scene, digests | {name: before[name] for name in changed if name in before})


def forget_scene(scene: Any) -> None:
    scene.pop(_RECORD, None)


def changed_since_bake(scene: Any) -> str:
    """The name of something that has, or nothing."""
    return next(_changes(scene), "")


def _changes(scene: Any) -> Iterator[str]:
    if _RECORD in scene:
        before, now = _stored(scene), _digests(scene)
        yield from (name for name in (*now, *before) if before.get(name) != now.get(name))


def _replayed(scene: Any) -> set[str]:
    """What Apply Notes does take account of."""
    settings = scene.offbook
    objects = {obj for note in settings.notes for obj in (note.curve, note.stand_in) if obj}
    roles = Roles(scene)
    parts = {part for obj in objects for part in obj.children_recursive}
    heroes = {obj for obj in scene.objects if settings.approved and roles.role(obj) == "HERO"}
    return {_NOTES, *(obj.name for obj in (*objects, *parts, *heroes))}


def _store(scene: Any, digests: dict[str, int]) -> None:
    scene[_RECORD] = {"names": "\n".join(digests), "digests": list(digests.values())}


def _stored(scene: Any) -> dict[str, int]:
    record = scene.get(_RECORD, {"names": "", "digests": []})
    return dict(zip(record["names"].split("\n"), record["digests"], strict=False))


def handlers() -> list[tuple[Any, Any]]:
    lists = bpy.app.handlers
    afresh = lists.load_post, lists.undo_post, lists.redo_post
    return [(lists.depsgraph_update_post, _note_updates), *((each, _forget) for each in afresh)]


@persistent  # type: ignore[untyped-decorator]
def _note_updates(_: Any, depsgraph: Any) -> None:
    for update in depsgraph.updates if _known else ():
        if isinstance(update.id, bpy.types.Action):
            _known.clear()
        _known.pop(update.id.original.session_uid, None)


@persistent  # type: ignore[untyped-decorator]
def _forget(*_: Any) -> None:
    _known.clear()


def _digests(scene: Any) -> dict[str, int]:
    values = values_of(scene.offbook)
    shot = scene.frame_start, scene.frame_end, scene.render.fps, values
    notes = (
        values.pop("notes"),
        [_describe(each.curve) for each in scene.offbook.notes if each.curve],
    )
    digests = {_NOTES: _digest(notes), _SHOT: _digest(shot)}
    texts = {scene.offbook.story}
    for obj in scene.objects:
        settings = obj.offbook
        if obj.type not in UNSEEN and settings.role != "IGNORE":
            if obj.session_uid not in _known:
                _known[obj.session_uid] = _digest(_describe(obj))
            digests[obj.name] = _known[obj.session_uid]
            texts |= {settings.table, settings.story, settings.program}
    return digests | {f'"{text.name}"': _digest(text.as_string()) for text in texts if text}


def _describe(obj: Any) -> object:
    """All that does not depend on the current frame."""
    curves = own_curves(obj)
    keyed = {curve.data_path for curve in curves}
    names = PLACEMENT + ("rotation_axis_angle",) * (obj.rotation_mode == "AXIS_ANGLE")
    placed = [getattr(obj, name)[:] for name in names if name not in keyed]
    keys = [_points(curve.keyframe_points, 2) for curve in curves]
    shape = [_points(obj.data.vertices, 3)] if obj.type == "MESH" else []
    for spline in obj.data.splines if obj.type == "CURVE" else ():
        shape += [_points(spline.bezier_points, 3), _points(spline.points, 4)]
    settings = values_of(obj.offbook)
    del settings["lock_motion"]  # locking keeps the bake, and is no reason for another
    return placed, keys, shape, len(obj.modifiers), obj.parent, settings


def _points(points: Any, width: int) -> int:
    values = np.empty(len(points) * width, dtype=np.float32)
    points.foreach_get("co", values)
    return zlib.crc32(values.tobytes())


def _digest(value: object) -> int:
    """Blender's integers are signed."""
    return zlib.crc32(repr(_plain(value)).encode()) >> 1


def _plain(value: object) -> object:
    """With nothing in it that differs between sessions."""
    if isinstance(value, dict):
        return [_plain(each) for each in value.values()]
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, set):
        return sorted(value)
    if isinstance(value, float):
        return round(value, DECIMALS)
    return value.name if isinstance(value, bpy.types.ID) else value
