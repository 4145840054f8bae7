"""Cut lists, as OpenTimelineIO."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...core.camera import Shot
from ...core.world.stretches import overlap
from ..bake.filming.clips import clips_of
from ..bake.filming.listing import entries_to_show, shot_name
from ..cast.timing import frame_rate_of
from ..sequences import frames_of, strips_of

Item = dict[str, Any]


def write_cuts(scene: Any, path: Path) -> None:
    """One video track, on which each clip's source range is its frames of the timeline."""
    entries, fps = entries_to_show(scene), frame_rate_of(scene)
    clips = []
    for index, entry in enumerate(entries):
        name, about = shot_name(index), _about(entry.camera, entry.shot)
        media = _item("MissingReference.1", name)
        clips.append(_clip(name, _span(entry.shot.frames, fps), media, about))
    tracks = [_item("Track.1", "Shots", kind="Video", children=clips)]
    _write(path, scene.name, _time(entries[0].shot.first, fps), tracks)


def write_edit_cuts(edit: Any, path: Path, video: str) -> None:
    """Each clip is its part of a video that lies beside the file. Each subtitle is a marker."""
    fps, first = frame_rate_of(edit), edit.frame_start

    def span(frames: range) -> Item:
        return _span(range(frames.start - first, frames.stop - first), fps)

    whole = range(first, edit.frame_end + 1)
    media = _item(
        "ExternalReference.1", video, target_url=quote(video), available_range=span(whole)
    )
    shots, reached = [], first
    for clip in clips_of(edit):
        if gap := range(clip.frames.start - reached):
            shots.append(_item("Gap.1", "", source_range=_span(gap, fps)))
        about = _about(clip.camera, clip.shot)
        about |= {"scene": clip.scene.name, "frame": clip.source.start}
        shots.append(_clip(clip.name, span(clip.frames), media, about))
        reached = clip.frames.stop
    titles = (strip for strip in strips_of(edit) if strip.type == "TEXT" and not strip.mute)
    markers = [
        _item("Marker.2", strip.text, marked_range=span(frames), color="YELLOW")
        for strip in sorted(titles, key=lambda strip: frames_of(strip).start)
        if (frames := overlap(frames_of(strip), whole))
    ]
    sound = _clip(video, span(whole), media, {})
    tracks = [
        _item("Track.1", "Shots", kind="Video", children=shots, markers=markers),
        _item("Track.1", "Sound", kind="Audio", children=[sound]),
    ]
    _write(path, edit.name, _time(0, fps), tracks)


def _write(path: Path, name: str, start: Item, tracks: list[Item]) -> None:
    stack = _item("Stack.1", "Tracks", children=tracks)
    timeline = _item("Timeline.1", name, global_start_time=start, tracks=stack)
    path.write_text(json.dumps(timeline, indent=2), encoding="utf-8")


def _about(camera: Any, shot: Shot | None) -> Item:
    about = {"camera": camera and camera.name}
    if shot:
        about |= {"subject": shot.subject, "other": shot.other}
        about |= {"size": shot.size.name, "reason": shot.reason}
    return about


def _clip(name: str, span: Item, media: Item, about: Item) -> Item:
    metadata = {"offbook": about} if about else {}
    return _item("Clip.1", name, source_range=span, media_reference=media, metadata=metadata)


def _item(schema: str, name: str, **fields: Any) -> Item:
    return {"OTIO_SCHEMA": schema, "name": name, "metadata": {}, **fields}


def _span(frames: range, fps: float) -> Item:
    start, duration = _time(frames.start, fps), _time(len(frames), fps)
    return {"OTIO_SCHEMA": "TimeRange.1", "start_time": start, "duration": duration}


def _time(frames: int, fps: float) -> Item:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": fps, "value": float(frames)}
