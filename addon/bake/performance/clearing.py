"""Removes performances, and tells whether one has been edited."""

from collections.abc import Iterable
from typing import Any

from ... import actions
from ...ownership import Transaction
from ...rigs.parts import animated, parts_of
from ...rigs.record import (
    RETIRED,
    STRIPS,
    Record,
    keeper_of,
    our_strips,
    our_tracks,
    record_of,
)
from .making_room import restore_values


def retire(tracks: list[Any], undo: Transaction) -> None:
    """Silence an earlier bake's tracks and free their names, until `finish_performances`."""
    for track in tracks:
        undo.change(track, "mute", True)
        for named in (track, *our_strips(track)):
            undo.change(named, "name", RETIRED + named.name)


def seal_strips(part: Any, undo: Transaction) -> None:
    strips = [strip for track in our_tracks(part) if not track.mute for strip in track.strips]
    undo.seal_part(keeper_of(part), STRIPS, strips)


def finish_performances(roots: Iterable[Any]) -> None:
    """Remove what `write_performance` replaced. Call it once, when nothing more can fail."""
    for part in (part for root in roots for part in animated(parts_of(root))):
        tracks = {our_strips(track)[0].name: track for track in our_tracks(part)}
        retired = {name: track for name, track in tracks.items() if name.startswith(RETIRED)}
        for name, track in retired.items():
            if heir := tracks.get(name.removeprefix(RETIRED)):
                heir.name, heir.lock = track.name.removeprefix(RETIRED), track.lock
        _remove(part, list(retired.values()))


def clear_performance(root: Any) -> None:
    """Put a character back as it was before its first bake."""
    for part in animated(parts_of(root)):
        _remove(part, our_tracks(part))


def performed_actions(root: Any) -> set[Any]:
    tracks = (track for part in animated(parts_of(root)) for track in our_tracks(part))
    return {strip.action for track in tracks for strip in our_strips(track)} - {None}


def _remove(part: Any, tracks: list[Any]) -> None:
    if not tracks:
        return
    record = record_of(part)
    animation = part.animation_data
    animation.use_tweak_mode = False
    for track in tracks:
        for strip in our_strips(track):
            track.strips.remove(strip)
        if not track.strips:
            track.is_solo = False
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
