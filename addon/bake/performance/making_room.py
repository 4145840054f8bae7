"""Sets aside the animator's own animation where it would hide a performance or show through it."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from ... import actions
from ...rigs.parts import read_property, write_property
from ...rigs.record import Record, is_ours
from .played import Played

WHOLE_POSE = 0.5  # of the channels: an action that keys more is a clip, and not a layer of polish


def make_room(
    part: Any, index: int, played: Played, earlier: Record | None, undo: ExitStack
) -> Record:
    """Ready a part for its strips, and return what Clear will need to put it back."""
    paths = {channel.path for channel in played.channels if channel.part == index}
    values = {path: _numbers(part, path) for path in sorted(paths)}
    undo.callback(restore_values, part, values)
    if earlier is not None:
        record = replace(earlier, values=values | earlier.values)
    else:
        record = Record(had_animation=part.animation_data is not None, values=values)
        if not record.had_animation:
            part.animation_data_create()
            undo.callback(part.animation_data_clear)
        _mute_tracks(part.animation_data, paths, record, undo)

    # What was made active after a bake is the animator's layer over it, unless it hides it.
    animation = part.animation_data
    shared = _shared_paths(animation, paths)
    hides = animation.action_blend_type == "REPLACE" and shared > WHOLE_POSE * len(paths)
    if record.held_action is None and (hides or (shared and earlier is None)):
        slot = actions.slot_of(animation)
        record.held_action, record.held_slot = animation.action, actions.slot_handle(slot)
        undo.callback(actions.assign, animation, animation.action, slot)
        animation.action = None

    for channel, rest in played.unkeyed.items():
        if channel.part == index and values[channel.path] != rest.tolist():
            write_property(part, channel.path, rest)
    return record


def restore_values(part: Any, values: dict[str, list[float]]) -> None:
    for path, numbers in values.items():
        # A bone may have been renamed or deleted since.
        if _numbers(part, path) not in ([], numbers):
            write_property(part, path, numbers)


def change(owner: Any, name: str, value: Any, undo: ExitStack) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _mute_tracks(animation: Any, paths: set[str], record: Record, undo: ExitStack) -> None:
    record.used_nla = animation.use_nla
    change(animation, "use_nla", True, undo)
    for track in animation.nla_tracks:
        if track.is_solo:
            record.solo_track = track.name
            change(track, "is_solo", False, undo)
        if not track.mute and any(_shared_paths(strip, paths) for strip in track.strips):
            record.muted_tracks.append(track.name)
            change(track, "mute", True, undo)


def _shared_paths(user: Any, paths: set[str]) -> int:
    if user.action is None or is_ours(user.action):
        return 0
    curves = actions.fcurves(user.action, actions.slot_of(user))
    return len(paths.intersection(curve.data_path for curve in curves))


def _numbers(part: Any, path: str) -> list[float]:
    numbers = read_property(part, path)
    return [] if numbers is None else list(numbers.tolist())
