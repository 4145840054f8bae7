"""How Offbook knows its own strips, and what it remembers in order to clear them.

The record is kept on an action that the part plays, and not on the part. An action is always
local data, so the record survives on a library override, and it follows a duplicate.
"""

import json
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ...core.world.spelling import without_number
from .. import ownership
from .cache import RigCache
from .parts import animated, parts_of

PERFORMANCE = "offbook_performance"
"""On an action that a bake derived from the clips, or a copy of one: it is no clip itself."""
FACE = "offbook_speech"
"""On the action that plays a face on shape keys: the values that those had."""
TRACK_PREFIX = "Offbook "
FACE_TRACK, OLD_FACE_TRACK = "Offbook Face", "Offbook Speech"
"""No part of a performance. The second is from releases that keyed only an open mouth."""
RECORD = "offbook_record"
INDEX = "offbook_strips"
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
        text = json.dumps(vars(self) | {"held_action": None}, sort_keys=True)
        if action.get(RECORD) != text or action.get(_HELD_ACTION) != self.held_action:
            action[RECORD] = text
            action.pop(_HELD_ACTION, None)
            if self.held_action is not None:
                action[_HELD_ACTION] = self.held_action


@dataclass(frozen=True)
class Index:
    """The strips that a bake gave a part. It is kept beside the record."""

    labels: dict[str, str] = field(default_factory=dict)
    """By each strip's name, what its track is for."""
    layouts: dict[str, str] = field(default_factory=dict)
    """By that label, a digest of the track's strips."""

    def label_of(self, track: Any, strip: Any) -> str:
        """Earlier releases named a strip for its track, as a bake still does until it ends."""
        name = strip.name if strip.name.startswith(TRACK_PREFIX) else track.name
        return self.labels.get(strip.name) or without_number(name).removeprefix(TRACK_PREFIX)

    def store(self, action: Any) -> None:
        action[INDEX] = json.dumps(vars(self))


def is_ours(action: Any) -> bool:
    return action is not None and PERFORMANCE in action


def index_of(part: Any) -> Index:
    return _index_among(_strips_of(part))


def strips_by_track(part: Any) -> dict[Any, list[Any]]:
    """Ours, from the lowest track up.

    Those whose action was deleted count, but none that the animator made of one of our actions.
    """
    strips, found = _strips_of(part), dict[Any, list[Any]]()
    labels = _index_among(strips).labels
    is_unlisted = not any(action and RECORD in action for _, _, action in strips)
    for track, strip, _ in strips:
        is_named = strip.name in labels or strip.name.startswith(TRACK_PREFIX)
        if is_named or (is_unlisted and track.name.startswith(TRACK_PREFIX)):
            found.setdefault(track, []).append(strip)
    return found


def our_tracks(part: Any) -> list[Any]:
    return list(strips_by_track(part))


def our_strips(part: Any) -> list[Any]:
    return [strip for strips in strips_by_track(part).values() for strip in strips]


def keeper_of(part: Any) -> Any:
    """The action that holds a part's record."""
    played = (strip.action for strip in reversed(our_strips(part)))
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


def _strips_of(part: Any) -> list[tuple[Any, Any, Any]]:
    """Those that may be ours, each with its track and its action."""
    tracks = part.animation_data.nla_tracks if part.animation_data else ()
    strips = ((track, strip, strip.action) for track in tracks for strip in track.strips)
    return [each for each in strips if _may_be_ours(*each[1:])]


def _may_be_ours(strip: Any, action: Any) -> bool:
    return is_ours(action) if action else strip.name not in (FACE_TRACK, OLD_FACE_TRACK)


def _index_among(strips: list[tuple[Any, Any, Any]]) -> Index:
    """The animator may have stashed another bake's keeper, whose index does not list that strip."""
    keepers = ((strip, action) for _, strip, action in strips if action and INDEX in action)
    found = [(strip, Index(**json.loads(action[INDEX]))) for strip, action in keepers]
    listed = [index for strip, index in found if strip.name in index.labels]
    return next(iter(listed or [index for _, index in found]), Index())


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
