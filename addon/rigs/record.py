"""How Offbook knows its own strips, and what it remembers in order to clear them.

The record is kept on an action that the part plays, and not on the part. An action is always
local data, so the record survives on a library override, and it follows a duplicate.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from .. import ownership
from .cache import RigCache
from .parts import animated, parts_of

PERFORMANCE = "offbook_performance"
"""On an action that a bake derived from the clips, or a copy of one: it is no clip itself."""
FACE = "offbook_speech"
"""On the action that plays a face on shape keys: the values that those had."""
TRACK_PREFIX = "Offbook "
RETIRED = "Replaced "
RECORD = "offbook_record"
STRIPS = "strips"
"""Their label in the seal of the action that keeps the record."""
_HELD_ACTION = "offbook_held_action"


@dataclass
class Record:
    """One part as it was before its first bake."""

    had_animation: bool = True
    used_nla: bool = True
    held_slot: int = 0
    muted_tracks: list[str] = field(default_factory=list)
    solo_track: str = ""
    values: dict[str, list[float]] = field(default_factory=dict)
    held_action: Any = None  # the active action, which would have hidden the strips
    is_stashed: bool = False  # whether the bake gave that action a track

    def store(self, action: Any) -> None:
        plain = replace(self, held_action=None)
        action[RECORD] = json.dumps(asdict(plain))
        action.pop(_HELD_ACTION, None)
        if self.held_action is not None:
            action[_HELD_ACTION] = self.held_action


def is_ours(action: Any) -> bool:
    return action is not None and PERFORMANCE in action


def our_strips(track: Any) -> list[Any]:
    """Those whose action was deleted too, but none that the animator made of one of our actions."""
    prefixes = TRACK_PREFIX, RETIRED + TRACK_PREFIX
    named = (strip for strip in track.strips if strip.name.startswith(prefixes))
    return [strip for strip in named if strip.action is None or is_ours(strip.action)]


def our_tracks(part: Any) -> list[Any]:
    tracks = part.animation_data.nla_tracks if part.animation_data else ()
    return [track for track in tracks if our_strips(track)]


def retired_action(part: Any, label: str) -> Any:
    """What a strip plays that the bake now being written replaces."""
    name = RETIRED + TRACK_PREFIX + label
    strips = (strip for track in our_tracks(part) for strip in track.strips)
    return next((strip.action for strip in strips if strip.name == name), None)


def keeper_of(part: Any) -> Any:
    """The action that holds a part's record."""
    played = (strip.action for track in reversed(our_tracks(part)) for strip in our_strips(track))
    return next((action for action in played if action and RECORD in action), None)


def record_of(part: Any) -> Record | None:
    action = keeper_of(part)
    if action is None:
        return None
    stored = json.loads(action[RECORD])
    known = {name: stored[name] for name in vars(Record()) if name in stored}
    return replace(Record(**known), held_action=action.get(_HELD_ACTION))


def performance_edited(root: Any, cache: RigCache | None = None) -> bool:
    """Whether the animator has changed the strips or keys that a bake wrote."""
    played = (part for part in animated(parts_of(root)) if our_tracks(part))
    return any(_is_edited(part, cache or RigCache()) for part in played)


def _is_edited(part: Any, cache: RigCache) -> bool:
    tracks, keeper = our_tracks(part), keeper_of(part)
    strips = [strip for track in tracks for strip in track.strips]
    played = {strip.action for strip in strips}
    for action in played - {None}:
        changed = cache.get(("changes", action), partial(ownership.changes, action))
        if ownership.keys_changed(changed, or_added=True):
            return True
    if None in played:  # an action was deleted, which only another bake can mend
        return False
    is_muted = any(track.mute for track in tracks)
    return keeper is None or is_muted or bool(ownership.part_changes(keeper, STRIPS, strips))
