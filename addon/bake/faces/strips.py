"""The strip that plays a face on one mesh's shape keys."""

import json
from typing import Any, NamedTuple

import bpy

from ....core.world.arrays import Floats
from ....core.world.curves import corners
from ... import actions, ownership
from ...baked import STRIP
from ...ownership import Transaction
from ...rigs.record import FACE
from ..motion import fit_strip
from ..performance.strips import add_layer_strip

TRACK = "Offbook Face"
OLD_TRACK = "Offbook Speech"
"""Earlier releases keyed one shape, which opened the mouth."""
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
        if strip.name.startswith((TRACK, OLD_TRACK))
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


def write_face_strip(
    keys: Any,
    values: dict[str, Floats],
    earlier: FaceStrip | None,
    frames: Floats,
    undo: Transaction,
) -> bool:
    """Key some shapes, which must be as they were unbaked. Says if the earlier strip plays on."""
    if keys.animation_data is None:
        keys.animation_data_create()
        undo.callback(keys.animation_data_clear)
    before = earlier.strip.action if earlier else None
    action = undo.action(f"{keys.user.name} Face (Offbook)", before, "KEY")
    shapes = [keys.key_blocks[name] for name in values]
    action[FACE] = json.dumps({shape.name: shape.value for shape in shapes})
    for shape, row, kept in zip(
        shapes, values.values(), corners([*values.values()], TOLERANCE), strict=True
    ):
        undo.callback(setattr, shape, "value", shape.value)
        curve = actions.new_fcurve(action, shape.path_from_id("value"), 0, "Face")
        actions.set_keys(curve, frames[kept], row[kept])
    if earlier and action == before:
        for named in (each for each in (earlier.track, earlier.strip) if each.name == OLD_TRACK):
            undo.change(named, "name", TRACK)
        fit_strip(earlier.strip, undo)
        return True
    tracks = keys.animation_data.nla_tracks
    track = tracks.new()
    undo.callback(tracks.remove, track)
    track.name = TRACK
    add_layer_strip(track, action, frames)
    track.strips[0].blend_type = "REPLACE"
    undo.seal_part(action, STRIP, track.strips[0])
    return False
