"""Keeps the clips that Offbook stashed on a rig out of the NLA editor, for as long as it is baked.

The rig points at them instead, so they are saved with it and follow its copies. Tracks that an
importer or the animator made are theirs, and stay.
"""

from typing import Any, NamedTuple

from .. import actions
from ..cast.timing import RATE, TAG
from .record import Record, our_tracks

SHELF = "offbook_shelf"


class Shelved(NamedTuple):
    action: Any
    is_locked: bool


def unbaked_stack(part: Any) -> list[Any]:
    """The tracks that no bake wrote, from the lowest up, with a `Shelved` for each that is away."""
    ours = our_tracks(part)
    tracks = part.animation_data.nla_tracks if part.animation_data else ()
    stack = [track for track in tracks if track not in ours]
    for place, entry in sorted(part.get(SHELF, {}).items(), key=lambda each: int(each[0])):
        if action := entry.get("action"):
            stack.insert(int(place), Shelved(action, bool(entry["lock"])))
    return stack


def shelve_clips(part: Any, record: Record) -> None:
    if part.id_type != "OBJECT" or part.override_library:
        return
    tracks = part.animation_data.nla_tracks
    stashes = [track for track in tracks if _is_spare(track, record)]
    # No track can be added under the lowest, so it must be one that Clear removes.
    if stashes and next(track for track in tracks if track not in stashes) not in our_tracks(part):
        stashes = [track for track in stashes if track != tracks[0]]
    if not stashes:
        return
    shelf = {}
    for place, each in enumerate(unbaked_stack(part)):
        if isinstance(each, Shelved):
            shelf[str(place)] = {"action": each.action, "lock": each.is_locked}
        elif each in stashes:
            shelf[str(place)] = {"action": each.strips[0].action, "lock": each.lock}
    part[SHELF] = shelf
    for track in stashes:
        tracks.remove(track)


def unshelve_clips(part: Any) -> None:
    """Call while the bake's tracks are still there."""
    if SHELF not in part:
        return
    animation = part.animation_data or part.animation_data_create()
    below = next(iter(animation.nla_tracks), None)
    for each in unbaked_stack(part):
        if isinstance(each, Shelved):
            below = actions.stash(animation, each.action, below=below)
            below.lock = each.is_locked
        else:
            below = each
    del part[SHELF]


def _is_spare(track: Any, record: Record) -> bool:
    """Whether it is just as `actions.stash` would make it again, and is not in the record."""
    strip = track.strips[0] if track.mute and len(track.strips) == 1 else None
    action = strip and strip.action
    if not (action and (TAG in action or RATE in action)) or actions.has_several_slots(action):
        return False
    is_needed = track.name in (*record.muted_tracks, record.solo_track)
    return not (is_needed or action == record.held_action) and _is_as_stashed(track, strip)


def _is_as_stashed(track: Any, strip: Any) -> bool:
    is_named = track.name == strip.name == strip.action.name
    is_timed = strip.frame_start != 0 or strip.scale != 1 or strip.repeat != 1 or strip.use_reverse
    is_cut = (strip.action_frame_start, strip.action_frame_end) != strip.action.frame_range[:]
    is_blended = strip.blend_type != "REPLACE" or strip.blend_in or strip.blend_out
    return is_named and not (is_timed or is_cut or is_blended or strip.fcurves or strip.modifiers)
