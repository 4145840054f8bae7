"""Adds NLA strips, and names them."""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any

from ... import actions
from ...rigs.keying import fill_curve
from .tracks import INFLUENCE, TIME, Strip, Track

LONGEST_NAME = 56  # bytes, which leaves room for a number in Blender's 63


def add_strips(nla_track: Any, name: str, action: Any, track: Track) -> None:
    """To an empty track, and all under one name, which Blender numbers."""
    for strip in track.strips:
        # It is made just clear of the one before, and then moved up to it.
        made = nla_track.strips.new(name, math.ceil(strip.first) + 1, action)
        made.name = name
        actions.assign(made, action)
        made.use_sync_length = False
        made.extrapolation, made.blend_type = strip.extrapolation, track.blend
        place_strip(made, strip.first, strip.last, track.clip_frames)
        _key_controls(made, strip, track.loops)


def place_strip(strip: Any, first: float, last: float, clip_frames: float = 0.0) -> None:
    """With no clip's length, it plays its action in the timeline's own frames."""
    start, end = (0, clip_frames) if clip_frames else (first, last)
    # Each end is clamped by the other, so whichever way they move, one must be set twice.
    strip.action_frame_end, strip.action_frame_start = end, start
    strip.action_frame_end = end
    if clip_frames:
        strip.scale = (last - first) / clip_frames
    strip.frame_start_ui = first
    strip.frame_start, strip.frame_end = first, last  # exactly, or a frame might fall between two


def strip_names(tracks: list[Track], taken: set[str]) -> list[list[str]]:
    """For each track. No two of an object's may be alike, and the higher gets the plainer."""
    names, taken = [list[str]() for _ in tracks], set(taken)
    for track, own in zip(reversed(tracks), reversed(names), strict=True):
        for strip in track.strips:
            choices = _names_for(strip.name, track.label, own)
            own.append(next(name for name in choices if name not in taken))
            taken.add(own[-1])
    return names


def _names_for(name: str, label: str, on_its_track: list[str]) -> Iterator[str]:
    yield (plain := _shortened(name))
    if name != label and plain not in on_its_track:
        yield (plain := _shortened(f"{name} ({label})"))
    yield from (f"{plain} {number}" for number in count(2))


def _shortened(name: str) -> str:
    return name.encode()[:LONGEST_NAME].decode(errors="ignore")


def _key_controls(made: Any, strip: Strip, loops: bool) -> None:
    paths = {curve.path for curve in strip.controls}
    made.use_animated_influence, made.use_animated_time = INFLUENCE in paths, TIME in paths
    made.use_animated_time_cyclic = loops
    for control in strip.controls:
        curve = made.fcurves.find(control.path)
        curve.keyframe_points.clear()
        fill_curve(curve, control)
