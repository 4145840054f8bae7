"""A shape key that opens the mouth, keyed to the voice on a strip of its own."""

from typing import Any, NamedTuple

import bpy

from ....core.perform.skeleton.face import JAW_OPEN, face_shapes
from ....core.perform.uses import loudness
from ....core.world.arrays import Floats
from ....core.world.take import Take
from ... import actions, ownership
from ...baked import STRIP
from ...ownership import Transaction
from ...rigs.keying import write_curve
from ...rigs.record import SPEECH
from ...scene.read import Reading
from ..motion import fit_strip
from ..performance.strips import add_layer_strip

TRACK = "Offbook Speech"


class Mouth(NamedTuple):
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


def write_mouths(reading: Reading, take: Take, frames: Floats, undo: Transaction) -> list[Mouth]:
    """One that was edited by hand stays as it is. Returns the earlier ones, for `remove_mouths`."""
    earlier = mouths_of([member.root for member in reading.members if member.is_simulated])
    edited = {mouth.keys for mouth in earlier if mouth.is_edited}
    for row in sorted(
        {each.speaker for each in take.speeches if each.speaker < len(reading.members)}
    ):
        member = reading.members[row]
        for keys in _shape_keys_of([member.root]) if member.is_simulated else ():
            name = face_shapes(keys.key_blocks.keys()[1:]).get(JAW_OPEN)
            if keys not in edited and name:
                shape = keys.key_blocks[name]
                voice = loudness(take, reading.stage.semantics, row)
                mouth = next((each for each in earlier if each.keys == keys), None)
                if _key(keys, shape, mouth, voice, frames, undo) and mouth:
                    earlier.remove(mouth)
    return [mouth for mouth in earlier if mouth.keys not in edited]


def mouths_of(roots: list[Any]) -> list[Mouth]:
    """Those that bakes gave to some characters."""
    if not any(keys.animation_data for keys in bpy.data.shape_keys):
        return []
    animated = [keys for keys in _shape_keys_of(roots) if keys.animation_data]
    tracks = [(keys, track) for keys in animated for track in keys.animation_data.nla_tracks]
    return [
        Mouth(keys, track, strip)
        for keys, track in tracks
        for strip in track.strips
        if strip.name.startswith(TRACK) and (strip.action is None or SPEECH in strip.action)
    ]


def remove_mouths(mouths: list[Mouth]) -> None:
    for keys, track, strip in mouths:
        animation, record = keys.animation_data, strip.action and strip.action[SPEECH]
        track.strips.remove(strip)
        if not track.strips:
            track.is_solo = False
            animation.nla_tracks.remove(track)
        if record and record["key"] in keys.key_blocks:
            keys.key_blocks[record["key"]].value = record["value"]
        if not (animation.action or animation.nla_tracks or animation.drivers):
            keys.animation_data_clear()


def _shape_keys_of(roots: list[Any]) -> list[Any]:
    parts = [part for root in roots for part in (root, *root.children_recursive)]
    found = (part.data.shape_keys for part in parts if part.type == "MESH")
    return [keys for keys in dict.fromkeys(found) if keys and not keys.library]


def _key(
    keys: Any, shape: Any, earlier: Mouth | None, voice: Floats, frames: Floats, undo: Transaction
) -> bool:
    """Returns whether the earlier strip goes on playing."""
    if keys.animation_data is None:
        keys.animation_data_create()
        undo.callback(keys.animation_data_clear)
    before = earlier.strip.action if earlier else None
    value = before[SPEECH]["value"] if before else shape.value
    action = undo.action(f"{keys.user.name} Speech (Offbook)", before, "KEY")
    action[SPEECH] = {"key": shape.name, "value": value}
    undo.callback(setattr, shape, "value", shape.value)
    write_curve(actions.new_fcurve(action, shape.path_from_id("value"), 0, "Speech"), frames, voice)
    if earlier and action == before:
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
