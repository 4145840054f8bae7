"""The picture of an edit, read from its strips as the animator has left them."""

from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np

from ....core.camera import Shot
from ....core.world.messages import OffbookError
from ....core.world.stretches import middle, overlap
from ...sequences import content_start, frames_of, scene_strips
from .listing import entries_to_show


class Clip(NamedTuple):
    name: str
    scene: Any
    camera: Any
    """None leaves it to the scene's markers."""
    channel: int
    frames: range
    """Of the edit."""
    source: range
    """The same, as its scene counts them."""
    shot: Shot | None
    """The director's shot in the middle of it."""


def clips_of(edit: Any) -> list[Clip]:
    """In order. Where strips overlap the highest is seen, and there may be gaps."""
    strips = sorted(scene_strips(edit), key=lambda strip: strip.channel)
    whole = range(edit.frame_start, edit.frame_end + 1)
    seen = np.full(len(whole), -1)
    for place, strip in enumerate(strips):
        if frames := overlap(frames_of(strip), whole):
            seen[frames.start - whole.start : frames.stop - whole.start] = place
    if (seen < 0).all():
        raise OffbookError(f'"{edit.name}" shows no shots. Press Join Scenes to make an edit.')
    shots = {scene: _shots_of(scene) for scene in {strip.scene for strip in strips}}
    starts = [0, *(np.flatnonzero(np.diff(seen)) + 1).tolist()]
    return [
        _clip(strips[seen[start]], whole[start:stop], shots)
        for start, stop in zip(starts, [*starts[1:], len(whole)], strict=True)
        if seen[start] >= 0
    ]


def _shots_of(scene: Any) -> list[Shot]:
    return [entry.shot for entry in entries_to_show(scene)] if scene.offbook.shots else []


def _clip(strip: Any, frames: range, shots: dict[Any, list[Shot]]) -> Clip:
    scene, own = strip.scene, shots[strip.scene]
    if not (strip.scene_camera or scene.camera):
        raise OffbookError(f'"{strip.name}" has no camera. Film "{scene.name}", and join it again.')
    shift = scene.frame_start - round(content_start(strip))
    source = range(frames.start + shift, frames.stop + shift)
    place = bisect_right(own, middle(source), key=lambda shot: shot.first) - 1
    shot = own[place] if place >= 0 else None
    return Clip(strip.name, scene, strip.scene_camera, strip.channel, frames, source, shot)
