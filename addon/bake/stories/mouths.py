"""A shape key that opens the mouth, keyed to the voice on a strip of its own."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.perform.uses import loudness
from ....core.world.arrays import Floats
from ....core.world.take import Take
from ... import actions
from ...rigs.keying import write_curve
from ...rigs.names import words
from ...scene.read import Reading
from ..performance.strips import add_layer_strip

TRACK = "Offbook Speech"
OPEN_MOUTHS = ({"jaw", "open"}, {"mouth", "open"}, {"jaw"}, {"jawopen"}, {"mouthopen"}, {"aa"})
_TAG = "offbook_speech"


def write_mouths(reading: Reading, take: Take, frames: Floats, undo: ExitStack) -> None:
    """Those that they replace stay until `remove_mouths`."""
    for row in sorted(
        {each.speaker for each in take.speeches if each.speaker < len(reading.members)}
    ):
        member = reading.members[row]
        for keys in _shape_keys_of([member.root]) if member.is_simulated else ():
            blocks = {frozenset(words(block.name)): block for block in keys.key_blocks[1:]}
            if mouth := next(
                (blocks[each] for each in map(frozenset, OPEN_MOUTHS) if each in blocks), None
            ):
                _key(keys, mouth, loudness(take, reading.stage.dressing, row), frames, undo)


def mouths_of(roots: list[Any]) -> list[tuple[Any, Any]]:
    """Each shape key block and action that bakes gave to some characters."""
    if not any(action.get(_TAG) for action in bpy.data.actions):
        return []
    animated = [keys for keys in _shape_keys_of(roots) if keys.animation_data]
    strips = [
        (k, s) for k in animated for track in k.animation_data.nla_tracks for s in track.strips
    ]
    return [(keys, strip.action) for keys, strip in strips if strip.action and _TAG in strip.action]


def remove_mouths(mouths: list[tuple[Any, Any]]) -> None:
    for keys, action in mouths:
        animation, record = keys.animation_data, action[_TAG]
        for track in list(animation.nla_tracks):
            if any(strip.action == action for strip in track.strips):
                animation.nla_tracks.remove(track)
        if record["key"] in keys.key_blocks:
            keys.key_blocks[record["key"]].value = record["value"]
        if not (animation.action or animation.nla_tracks or animation.drivers):
            keys.animation_data_clear()
        bpy.data.actions.remove(action)


def _shape_keys_of(roots: list[Any]) -> list[Any]:
    parts = [part for root in roots for part in (root, *root.children_recursive)]
    found = (part.data.shape_keys for part in parts if part.type == "MESH")
    return [keys for keys in dict.fromkeys(found) if keys and not keys.library]


def _key(keys: Any, mouth: Any, voice: Floats, frames: Floats, undo: ExitStack) -> None:
    if keys.animation_data is None:
        keys.animation_data_create()
        undo.callback(keys.animation_data_clear)
    tracks = keys.animation_data.nla_tracks
    earlier = [s.action[_TAG] for t in tracks for s in t.strips if s.action and _TAG in s.action]
    action = actions.new_action(f"{keys.user.name} Speech (Offbook)", "KEY")
    undo.callback(bpy.data.actions.remove, action)
    action[_TAG] = {"key": mouth.name, "value": earlier[0]["value"] if earlier else mouth.value}
    undo.callback(setattr, mouth, "value", mouth.value)
    write_curve(actions.new_fcurve(action, mouth.path_from_id("value"), 0, "Speech"), frames, voice)
    track = tracks.new()
    undo.callback(tracks.remove, track)
    track.name = TRACK
    add_layer_strip(track, action, frames)
    track.strips[0].blend_type = "REPLACE"
