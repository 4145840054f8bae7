"""Evaluates tracks as Blender's NLA will, on many frames at once."""

import numpy as np

from ....core.perform.rotations import compose
from ....core.world.arrays import Floats, Ints, unit
from ...rigs.motion import QUATERNION
from ...rigs.parts import Channel
from .tracks import INFLUENCE, TIME, Track


def evaluated(tracks: list[Track], frames: Floats) -> dict[str, Floats]:
    """By path, a row for each frame. Only transforms count."""
    pose: dict[str, Floats] = {}
    for track in tracks:
        shown, times, shares = _timing(track, frames)
        for path, curves in track.keys.by_path.items():
            if (rest := Channel(0, path).identity()) is None:
                continue
            if path not in pose:
                pose[path] = np.tile(rest, (len(frames), 1))
            below, own = pose[path][shown], np.tile(rest, (len(shown), 1))
            for curve in curves:
                own[:, curve.column] = np.interp(times, curve.frames, curve.values)
            if track.blend == "REPLACE":
                pose[path][shown] = below + (own - below) * shares[:, None]
            elif path.endswith(QUATERNION):
                pose[path][shown] = compose(below, unit(own))
            else:
                pose[path][shown] = below + own
    return pose


def _timing(track: Track, frames: Floats) -> tuple[Ints, Floats, Floats]:
    """On which of the frames it shows, with its action's time and its influence there."""
    values = {TIME: frames.copy(), INFLUENCE: np.zeros(len(frames))}
    for strip in track.strips:
        within = (frames >= strip.first) & (frames <= strip.last)
        values[INFLUENCE][within] = 1
        for curve in strip.controls:
            values[curve.path][within] = np.interp(frames[within], curve.frames, curve.values)
    shown = np.flatnonzero(values[INFLUENCE])
    times = values[TIME][shown]
    return shown, times % track.clip_frames if track.loops else times, values[INFLUENCE][shown]
