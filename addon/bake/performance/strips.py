"""NLA strips that span the shot."""

from typing import Any

import numpy as np

from ....core.world.arrays import TINY, Floats
from ... import actions
from ...rigs.keying import write_curve


def influences(weights: Floats) -> Floats:
    """For strips that each replace a share of those below, what gives these weights."""
    so_far = np.cumsum(weights, axis=1)
    # The lowest strip in use must be whole until the one above it is, between keys too.
    padded = np.pad(weights > 0, ((1, 1), (0, 0)))
    nearly_in_use = padded[:-2] | padded[2:]
    return np.where(so_far > 0, weights / np.maximum(so_far, TINY), nearly_in_use)


def add_clip_strip(
    track: Any, action: Any, length: float, frames: Floats, phases: Floats, influence: Floats
) -> None:
    """Play an action, `length` frames long, at keyed phases and with a keyed influence."""
    strip = _add_strip(track, action, frames)
    strip.action_frame_start, strip.action_frame_end = 0, length
    strip.frame_start_ui = frames[0]
    strip.scale = _span(frames) / length
    strip.use_animated_influence = strip.use_animated_time = True
    strip.use_animated_time_cyclic = bool(phases.min() < 0 or phases.max() > 1)
    times = (phases - np.floor(phases.min())) * length
    # Time matters only while the strip shows, and a straight line elsewhere needs no keys.
    shows = np.convolve(influence > 0, np.ones(3))[1:-1] > 0
    times = np.interp(frames, frames[shows], times[shows])
    for path, values in (("influence", influence), ("strip_time", times)):
        curve = strip.fcurves.find(path)
        curve.keyframe_points.clear()
        write_curve(curve, frames, values)


def add_layer_strip(track: Any, action: Any, frames: Floats) -> None:
    """Add an action, keyed in the timeline's own frames, to what the strips below give."""
    strip = _add_strip(track, action, frames)
    strip.action_frame_end = frames[0] + _span(frames)
    strip.action_frame_start = frames[0]
    # Each end is clamped by the other, so whichever way they move, one must be set twice.
    strip.action_frame_end = frames[0] + _span(frames)
    strip.frame_start_ui = frames[0]
    strip.blend_type = "COMBINE"


def add_blended_strip(track: Any, action: Any, frames: Floats, influence: Floats) -> None:
    """The same, in place of a keyed share of what they give."""
    add_layer_strip(track, action, frames)
    strip = track.strips[0]
    strip.blend_type, strip.use_animated_influence = "REPLACE", True
    curve = strip.fcurves.find("influence")
    curve.keyframe_points.clear()
    write_curve(curve, frames, influence)


def _add_strip(track: Any, action: Any, frames: Floats) -> Any:
    strip = track.strips.new(track.name, int(frames[0]), action)
    strip.name = track.name
    actions.assign(strip, action)
    strip.use_sync_length = False
    strip.extrapolation = "HOLD"
    return strip


def _span(frames: Floats) -> float:
    return max(float(frames[-1] - frames[0]), 1.0)
