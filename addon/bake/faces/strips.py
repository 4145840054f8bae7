"""The strip that plays a face on one mesh's shape keys."""

import json
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.perform.memo import MEMO, digest_of
from ....core.world.arrays import Floats, Mask
from ....core.world.curves import corners
from ... import actions, ownership
from ...baked import STRIP
from ...ownership import Transaction
from ...rigs.keying import Curve, Keyed
from ...rigs.record import FACE, FACE_TRACK, OLD_FACE_TRACK
from ..motion import fit_strip
from ..performance.strips import add_strips
from ..performance.tracks import Schedule, Strip, Track

TOLERANCE = 0.015  # of a shape's range


class FaceStrip(NamedTuple):
    keys: Any
    track: Any
    strip: Any

    @property
    def is_edited(self) -> bool:
        action = self.strip.action
        if action is None:
            return False
        is_rekeyed = ownership.keys_changed(ownership.changes(action), or_added=True)
        is_replayed = self.track.mute or ownership.part_changes(action, STRIP, self.strip)
        return bool(is_rekeyed or is_replayed)

    @property
    def unbaked(self) -> dict[str, float]:
        """The values that the shapes it keys had, of those that are still there."""
        record = self.strip.action[FACE] if self.strip.action else "{}"
        values = json.loads(record) if isinstance(record, str) else {record["key"]: record["value"]}
        return {name: value for name, value in values.items() if name in self.keys.key_blocks}


def shaped_parts(root: Any) -> list[Any]:
    """A character's meshes that have shape keys which this file can animate."""
    meshes = (part for part in (root, *root.children_recursive) if part.type == "MESH")
    return [part for part in meshes if part.data.shape_keys and not part.data.shape_keys.library]


def strips_on(keys: Any) -> list[FaceStrip]:
    return [
        FaceStrip(keys, track, strip)
        for track in (keys.animation_data.nla_tracks if keys.animation_data else ())
        for strip in track.strips
        if strip.name.startswith((FACE_TRACK, OLD_FACE_TRACK))
        and (strip.action is None or FACE in strip.action)
    ]


def face_strips(roots: list[Any]) -> list[FaceStrip]:
    """Those that bakes gave to some characters."""
    if not any(keys.animation_data for keys in bpy.data.shape_keys):
        return []
    shaped = (part.data.shape_keys for root in roots for part in shaped_parts(root))
    return [strip for keys in dict.fromkeys(shaped) for strip in strips_on(keys)]


def remove_face_strips(faces: list[FaceStrip]) -> None:
    for face in faces:
        (keys, track, strip), values = face, face.unbaked
        animation = keys.animation_data
        track.strips.remove(strip)
        if not track.strips:
            track.is_solo = False
            animation.nla_tracks.remove(track)
        for name, value in values.items():
            keys.key_blocks[name].value = value
        if not (animation.action or animation.nla_tracks or animation.drivers):
            keys.animation_data_clear()


class FaceKeys(NamedTuple):
    """All that a face's action is to hold."""

    name: str
    curves: list[Curve]
    unbaked: dict[str, float]
    """Of the shapes that it keys."""
    strip: Strip
    digest: str


def corners_of(values: dict[str, Floats]) -> Mask:
    """By shape and step, where a key is needed."""
    return MEMO.get(("corners", digest_of(values)), lambda: corners([*values.values()], TOLERANCE))


def face_keys(
    keys: Any, values: dict[str, Floats], unbaked: dict[str, float], frames: Floats
) -> FaceKeys:
    """Each shape's begin where it first leaves the value that it has without a bake."""
    curves = []
    for (name, row), kept in zip(values.items(), corners_of(values) if values else (), strict=True):
        steps = np.flatnonzero(kept)[int(row[0] == row[1] == unbaked[name]) :]
        path = keys.key_blocks[name].path_from_id("value")
        curves.append(Curve(path, 0, frames[steps], row[steps]))
    own, strip = {name: unbaked[name] for name in values}, Schedule(frames).throughout(FACE_TRACK)
    digest = digest_of(Keyed(curves).digest, own, strip)
    return FaceKeys(f"{keys.user.name} Face (Offbook)", curves, own, strip, digest)


def write_face_strip(
    keys: Any, face: FaceKeys, earlier: FaceStrip | None, undo: Transaction
) -> bool:
    """Key some shapes, which must be as they were unbaked. Says if the earlier strip plays on."""
    if keys.animation_data is None:
        keys.animation_data_create()
        undo.callback(keys.animation_data_clear)
    before = earlier.strip.action if earlier else None
    action = undo.action(face.name, before, "KEY")
    action[FACE] = json.dumps(face.unbaked)
    for (name, value), curve in zip(face.unbaked.items(), face.curves, strict=True):
        undo.callback(setattr, keys.key_blocks[name], "value", value)
        made = actions.new_fcurve(action, curve.path, 0, "Face")
        actions.set_keys(made, curve.frames, curve.values)
    undo.filled(action, face.digest)
    if earlier and action == before:
        for named in (
            each for each in (earlier.track, earlier.strip) if each.name == OLD_FACE_TRACK
        ):
            undo.change(named, "name", FACE_TRACK)
        fit_strip(earlier.strip, face.strip.first, face.strip.last, undo)
        return True
    tracks = keys.animation_data.nla_tracks
    track = tracks.new()
    undo.callback(tracks.remove, track)
    track.name = FACE_TRACK
    add_strips(track, track.name, action, Track(FACE_TRACK, Keyed(face.curves), [face.strip]))
    undo.seal_part(action, STRIP, track.strips[0])
    return False
