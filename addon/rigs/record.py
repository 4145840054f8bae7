"""How Offbook knows its own strips, and what it remembers in order to clear them.

The record is kept on an action that the part plays, and not on the part. An action is always
local data, so the record survives on a library override, and it follows a duplicate.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

TAG = "offbook_performance"
_RECORD = "offbook_record"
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
    digest: str = ""  # of what was written, to tell whether it has been edited
    held_action: Any = None  # the active action, which would have hidden the strips

    def store(self, action: Any) -> None:
        plain = replace(self, held_action=None)
        action[_RECORD] = json.dumps(asdict(plain))
        if self.held_action is not None:
            # A pointer counts as a user, so Blender keeps the action while nothing plays it.
            action[_HELD_ACTION] = self.held_action


def is_ours(action: Any) -> bool:
    return action is not None and TAG in action


def our_tracks(part: Any) -> list[Any]:
    tracks = part.animation_data.nla_tracks if part.animation_data else ()
    return [track for track in tracks if any(is_ours(strip.action) for strip in track.strips)]


def record_of(part: Any) -> Record | None:
    for track in reversed(our_tracks(part)):
        for strip in track.strips:
            if strip.action is not None and _RECORD in strip.action:
                record = Record(**json.loads(strip.action[_RECORD]))
                record.held_action = strip.action.get(_HELD_ACTION)
                return record
    return None
