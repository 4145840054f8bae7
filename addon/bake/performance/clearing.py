"""Removes performances."""

from typing import Any

from ... import actions
from ...ownership import Transaction
from ...rigs.parts import animated, parts_of
from ...rigs.record import (
    STRIPS,
    Record,
    keeper_of,
    our_strips,
    our_tracks,
    record_of,
    strips_by_track,
)
from ...rigs.shelf import unshelve_clips
from .making_room import restore_values


def seal_strips(part: Any, undo: Transaction) -> None:
    strips = [strip for track in our_tracks(part) if not track.mute for strip in track.strips]
    undo.seal_part(keeper_of(part), STRIPS, strips)


def clear_performance(root: Any) -> None:
    """Put a character back as it was before its first bake."""
    for part in animated(parts_of(root)):
        remove_tracks(part, our_tracks(part))


def performed_actions(root: Any) -> set[Any]:
    strips = (strip for part in animated(parts_of(root)) for strip in our_strips(part))
    return {strip.action for strip in strips} - {None}


def remove_tracks(part: Any, tracks: list[Any]) -> None:
    """Of ours. With the last of them, the part is put back as it was."""
    ours, animation = strips_by_track(part), part.animation_data
    is_last = len(tracks) == len(ours)
    record = record_of(part) if is_last else None
    if tracks:
        animation.use_tweak_mode = False
    if is_last:
        unshelve_clips(part)
    for track in tracks:
        for strip in ours[track]:
            track.strips.remove(strip)
        if not track.strips:
            track.is_solo = False
            animation.nla_tracks.remove(track)
    if record is not None:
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
        _give_back(animation, held, record)
    if not (record.had_animation or animation.action or animation.nla_tracks or animation.drivers):
        part.animation_data_clear()
    part.update_tag()


def _give_back(animation: Any, action: Any, record: Record) -> None:
    """Where another action has taken its place, it stays stashed."""
    slot = actions.slot_by_handle(action, record.held_slot)
    stashes = actions.stashes_of(animation, action)
    if animation.action is None:
        actions.assign(animation, action, slot)
        for track in stashes[-1:] if record.is_stashed else ():
            animation.nla_tracks.remove(track)
    elif not stashes:
        actions.stash(animation, action, slot)
