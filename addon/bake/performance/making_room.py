"""Sets aside clips that would hide a performance or show through it. Acting plays on over it."""

from dataclasses import replace
from typing import Any

from ... import actions, baked
from ...ownership import Transaction
from ...rigs.parts import read_property, write_property
from ...rigs.record import Record, is_ours, our_tracks
from ..motion import let_all_tracks_play
from .acting import is_clip
from .played import Played


def make_room(
    root: Any,
    part: Any,
    paths: set[str],
    earlier: Record | None,
    is_by_hand: bool,
    undo: Transaction,
) -> Record:
    """Ready a part for strips that key some paths, and return what Clear will need to undo it.

    With By Hand ranges, its action plays only in those, from a strip.
    """
    values = {path: read_numbers(part, path) for path in sorted(paths)}
    undo.callback(restore_values, part, values)
    if earlier is not None:
        record = replace(earlier, values=values | earlier.values)
    else:
        record = Record(had_animation=part.animation_data is not None, values=values)
        if not record.had_animation:
            part.animation_data_create()
            undo.callback(part.animation_data_clear)
        _mute_clips(root, part, paths, record, undo)

    animation = part.animation_data
    let_all_tracks_play(animation, undo)
    share = _share_of(animation, paths)
    is_layer = earlier is not None and animation.action_blend_type != "REPLACE"
    if share and (is_by_hand or (not is_layer and is_clip(root, part, animation, share))):
        _stash_active(animation, record, undo)
    return record


def rest_unkeyed(part: Any, index: int, played: Played) -> None:
    for channel, rest in played.unkeyed.items():
        if channel.part == index and read_numbers(part, channel.path) != rest.tolist():
            write_property(part, channel.path, rest)


def acting_tracks(part: Any, paths: set[str]) -> list[Any]:
    """The animator's tracks that play on some of the paths, from the lowest up."""
    ours = our_tracks(part)
    tracks = (each for each in part.animation_data.nla_tracks if not (each.mute or each in ours))
    return [track for track in tracks if any(_share_of(strip, paths) for strip in track.strips)]


def restore_values(part: Any, values: dict[str, list[float]]) -> None:
    for path, numbers in values.items():
        # A bone may have been renamed or deleted since.
        if read_numbers(part, path) not in ([], numbers):
            write_property(part, path, numbers)


def _mute_clips(root: Any, part: Any, paths: set[str], record: Record, undo: Transaction) -> None:
    animation = part.animation_data
    record.used_nla = animation.use_nla
    record.solo_track = next((track.name for track in animation.nla_tracks if track.is_solo), "")
    for track in acting_tracks(part, paths):
        shares = ((strip, _share_of(strip, paths)) for strip in track.strips)
        if any(share and is_clip(root, part, strip, share) for strip, share in shares):
            record.muted_tracks.append(track.name)
            undo.change(track, "mute", True)


def _stash_active(animation: Any, record: Record, undo: Transaction) -> None:
    """Blender drops an action that nothing uses, so it gets a muted track if it has none."""
    action, slot = animation.action, actions.slot_of(animation)
    needs_track = not actions.stashes_of(animation, action)
    if needs_track:
        undo.callback(animation.nla_tracks.remove, actions.stash(animation, action, slot))
    if record.held_action is None:
        record.held_action, record.held_slot = action, actions.slot_handle(slot)
        record.is_stashed = needs_track
    undo.callback(actions.assign, animation, action, slot)
    animation.action = None


def _share_of(user: Any, paths: set[str]) -> float:
    """How much of the paths an action of the animator's keys."""
    if user.action is None or is_ours(user.action) or baked.is_motion(user.action):
        return 0
    curves = actions.fcurves(user.action, actions.slot_of(user))
    return len(paths.intersection(curve.data_path for curve in curves)) / max(len(paths), 1)


def read_numbers(part: Any, path: str) -> list[float]:
    numbers = read_property(part, path)
    return [] if numbers is None else list(numbers.tolist())
