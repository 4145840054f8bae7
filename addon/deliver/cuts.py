"""The director's cut list, as OpenTimelineIO."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.world.messages import OffbookError
from ..bake.filming.listing import Entry, adopt_marker_changes, shot_name, stored_entries
from ..scene.timeline import clock_of, rendered_shot


def write_cuts(scene: Any, path: Path) -> None:
    """One video track, on which each clip's source range is its frames of the timeline."""
    entries = stored_entries(scene)
    if not entries:
        raise OffbookError("There are no shots yet. Press Film in the sidebar first.")
    adopt_marker_changes(scene, entries)
    entries = [replace(entry, shot=rendered_shot(scene, entry.shot)) for entry in entries]
    fps = clock_of(scene).fps
    clips = [_clip(shot_name(index), entry, fps) for index, entry in enumerate(entries)]
    track = _item("Track.1", "Shots", kind="Video", children=clips)
    timeline = _item(
        "Timeline.1",
        scene.name,
        global_start_time=_time(entries[0].shot.first, fps),
        tracks=_item("Stack.1", "Tracks", children=[track]),
    )
    path.write_text(json.dumps(timeline, indent=2), encoding="utf-8")


def _clip(name: str, entry: Entry, fps: float) -> dict[str, Any]:
    shot = entry.shot
    span = {
        "OTIO_SCHEMA": "TimeRange.1",
        "start_time": _time(shot.first, fps),
        "duration": _time(len(shot.frames), fps),
    }
    about = {
        "camera": entry.camera and entry.camera.name,
        "subject": shot.subject,
        "other": shot.other,
        "size": shot.size.name,
        "reason": shot.reason,
    }
    media = _item("MissingReference.1", name)
    return _item(
        "Clip.1", name, source_range=span, media_reference=media, metadata={"offbook": about}
    )


def _item(schema: str, name: str, **fields: Any) -> dict[str, Any]:
    return {"OTIO_SCHEMA": schema, "name": name, "metadata": {}, **fields}


def _time(frames: int, fps: float) -> dict[str, Any]:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": fps, "value": float(frames)}
