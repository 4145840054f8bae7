"""Removes performances, and tells whether one has been edited."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import bpy

from ... import actions
from ...rigs import RigCache
from ...rigs.parts import parts_of
from ...rigs.record import TAG, Record, is_ours, our_tracks, record_of
from .making_room import change, restore_values
from .strips import digest_strips

TRACK_PREFIX = "Offbook "
_RETIRED = "Replaced "


def retire(tracks: list[Any], undo: ExitStack) -> None:
    """Silence an earlier bake's tracks and free their names, until `finish_performances`."""
    for track in tracks:
        change(track, "mute", True, undo)
        for named in (track, *track.strips):
            change(named, "name", _RETIRED + named.name, undo)


def finish_performances(roots: Iterable[Any]) -> None:
    """Remove what `write_performance` replaced. Call it once, when nothing more can fail."""
    for root in roots:
        for part in parts_of(root):
            tracks = our_tracks(part)
            _remove(part, [track for track in tracks if track.name.startswith(_RETIRED)])
    _tidy_actions()


def clear_performance(root: Any) -> None:
    """Put a character back as it was before its first bake."""
    for part in parts_of(root):
        _remove(part, our_tracks(part))
    _tidy_actions()


def performance_edited(root: Any, cache: RigCache | None = None) -> bool:
    """Whether the animator has changed the strips or keys that a bake wrote."""
    for part in parts_of(root):
        if tracks := our_tracks(part):
            record = record_of(part)
            if record is None or record.digest != digest_strips(tracks, cache or RigCache()):
                return True
    return False


def _remove(part: Any, tracks: list[Any]) -> None:
    if not tracks:
        return
    record = record_of(part)
    animation = part.animation_data
    animation.use_tweak_mode = False
    for track in tracks:
        for strip in [strip for strip in track.strips if is_ours(strip.action)]:
            track.strips.remove(strip)
        if not track.strips:
            animation.nla_tracks.remove(track)
    if record is not None and not our_tracks(part):
        _restore(part, record)


def _restore(part: Any, record: Record) -> None:
    animation = part.animation_data
    restore_values(part, record.values)
    for track in animation.nla_tracks:
        if track.name in record.muted_tracks:
            track.mute = False
        if track.name == record.solo_track:
            track.is_solo = True
    animation.use_nla = record.used_nla
    if held := record.held_action:
        slot = actions.slot_by_handle(held, record.held_slot)
        if animation.action is None:
            actions.assign(animation, held, slot)
        else:
            _stash(animation, held, slot)
    if not (record.had_animation or animation.action or animation.nla_tracks or animation.drivers):
        part.animation_data_clear()
    part.update_tag()


def _stash(animation: Any, action: Any, slot: Any) -> None:
    """Keep an action whose place has been taken, since Blender drops those that nothing uses."""
    if all(strip.action != action for track in animation.nla_tracks for strip in track.strips):
        actions.stash(animation, action, slot)


def _tidy_actions() -> None:
    ours = [action for action in bpy.data.actions if is_ours(action) and not action.library]
    kept = [action for action in ours if action.users]
    if len(kept) < len(ours):
        bpy.data.batch_remove([action for action in ours if not action.users])
    for action in kept:
        if action.name != action[TAG] and action[TAG] not in bpy.data.actions:
            action.name = action[TAG]
